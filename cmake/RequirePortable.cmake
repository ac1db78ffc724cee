# CPack reads this before it makes a package.
if(CPACK_FOGBENCH_ARCH STREQUAL "native")
  message(FATAL_ERROR "This build is for this machine's CPU alone. "
                      "Configure a package's build with -DFOGBENCH_ARCH=portable.")
endif()
