find_package(GTest REQUIRED)
find_package(Python3 REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

function(fogbench_add_tests program)
  add_executable(${program} ${ARGN})
  target_include_directories(${program} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${program} PRIVATE GTest::gmock_main rapidcheck Eigen3::Eigen)
  fogbench_compile_by_folder(${program})
  fogbench_link_registries(${program})
  fogbench_optimise(${program} 1 0)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(FILTER sources EXCLUDE REGEX "^bench/cli/")
fogbench_add_tests(fogbench-tests ${sources})
target_link_libraries(fogbench-tests PRIVATE fogbench_bench)
gtest_discover_tests(fogbench-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# The concurrency tests alone, so that the ThreadSanitizer build compiles little else.
list(FILTER sources INCLUDE REGEX "concurrency_test\\.cpp$")
if(FOGBENCH_SANITIZE STREQUAL "thread")
  fogbench_add_tests(fogbench-concurrency-tests ${sources})
endif()

# The command line is tested from outside. Its twin also has a solver that fails on request.
add_executable(fogbench-faulty bench/cli/faulty_solver.cpp)
target_link_libraries(fogbench-faulty PRIVATE fogbench_cli)
fogbench_link_registries(fogbench-faulty)
add_dependencies(fogbench-faulty fogbench)  # For the programs that it looks for beside itself.

fogbench_add_plugin(broken bench/cli/broken_plugin.cpp)

file(GLOB scripts CONFIGURE_DEPENDS bench/cli/*_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME cli.${name} COMMAND Python3::Interpreter -B -m unittest --verbose ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/bench/cli)
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT FOGBENCH_BUILD=${PROJECT_BINARY_DIR})
endforeach()
