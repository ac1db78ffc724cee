# What find_package(fogbench) reads.

if(CMAKE_VERSION VERSION_LESS 4.4)
  set(fogbench_FOUND FALSE)
  set(fogbench_NOT_FOUND_MESSAGE "fogbench needs CMake 4.4 or later")
  return()
endif()

include(CMakeFindDependencyMacro)
foreach(fogbench_dependency Boost fmt hwy pugixml TBB Threads)
  find_dependency(${fogbench_dependency})
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Linking.cmake)
