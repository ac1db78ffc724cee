# Language level, warnings, target CPU and sanitizers, as the interface target fogbench_flags.

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "fogbench needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is GCC "
                      "${CMAKE_CXX_COMPILER_VERSION}. Name a newer one in CXX and delete the build "
                      "folder, or run 'scripts/setup --conda'.")
endif()

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# A project that builds on fogbench may have chosen no build type, which would mean no optimisation.
set(fogbench_optimised "$<$<CONFIG:>:-O3;-DNDEBUG>")
add_compile_options("${fogbench_optimised}")
# Libraries outside the system's folders, such as conda's, are still found after an install.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(FOGBENCH_CCACHE ccache)
if(FOGBENCH_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
      ${FOGBENCH_CCACHE})
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${FOGBENCH_WERROR}>:-Werror>)

set(fogbench_march ${FOGBENCH_ARCH})
if(FOGBENCH_ARCH STREQUAL "portable")
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(fogbench_march x86-64-v2)
  else()
    set(fogbench_march armv8-a)
  endif()
endif()

add_library(fogbench_flags INTERFACE)
fogbench_publish(fogbench_flags)
target_compile_features(fogbench_flags INTERFACE cxx_std_23)
target_compile_options(fogbench_flags INTERFACE -march=${fogbench_march} -fno-math-errno)
# Without these, Highway 1.0 falls back to SSSE3 on the x86-64-v* levels and fails on the newest
# Intel ones.
target_compile_definitions(fogbench_flags INTERFACE HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)

# "native" reads the same on every CPU. With its meaning among the flags, neither the build folder
# nor a ccache on a shared disk can hand one machine's objects to another.
if(fogbench_march STREQUAL "native")
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=native -dM -E -x c++ /dev/null
                  OUTPUT_VARIABLE fogbench_cpu_macros)
  string(MD5 fogbench_cpu "${fogbench_cpu_macros}")
  target_compile_definitions(fogbench_flags INTERFACE FOGBENCH_CPU_${fogbench_cpu})
endif()

if(FOGBENCH_SANITIZE)
  add_compile_options(-fsanitize=${FOGBENCH_SANITIZE} -fno-sanitize-recover=all -g1)
  add_link_options(-fsanitize=${FOGBENCH_SANITIZE})
  # The linker keeps the first copy of an inline function, and the tests' copies are not optimised.
  string(REPLACE "<OBJECTS> -o <TARGET> <LINK_LIBRARIES>"
                 "-Wl,--start-group <LINK_LIBRARIES> <OBJECTS> -Wl,--end-group -o <TARGET>"
                 CMAKE_CXX_LINK_EXECUTABLE "${CMAKE_CXX_LINK_EXECUTABLE}")
endif()

# Optimises a target at `level` in place of -O3, or under sanitizers at `sanitized_level`.
function(fogbench_optimise target level sanitized_level)
  if(FOGBENCH_SANITIZE)
    target_compile_options(${target} PRIVATE -O${sanitized_level})
  else()
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O${level}>)
  endif()
endfunction()
