cmake_minimum_required(VERSION 3.25...3.30)
project(fogbench VERSION 0.1.0 LANGUAGES CXX)

option(FOGBENCH_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FOGBENCH_WERROR "Treat warnings as errors" OFF)
set(FOGBENCH_ARCH native CACHE STRING "The CPU to build for: native, portable or a -march value")
set(FOGBENCH_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(cmake/Compiler.cmake)
include(cmake/Layers.cmake)

find_package(Boost 1.74 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(kernels)
add_subdirectory(domains)
add_subdirectory(solvers)
add_subdirectory(bench)

if(FOGBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
