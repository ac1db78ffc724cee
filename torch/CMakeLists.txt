# The networks, as a module that fogbench loads when it first needs one. Nothing else links LibTorch.

# LibTorch's own package file sets global flags and needs those of its dependencies.
find_path(FOGBENCH_TORCH_INCLUDE torch/csrc/api/include/torch/types.h)
find_library(FOGBENCH_TORCH_CPU torch_cpu)
find_library(FOGBENCH_TORCH_C10 c10)
if(NOT FOGBENCH_TORCH_INCLUDE OR NOT FOGBENCH_TORCH_CPU OR NOT FOGBENCH_TORCH_C10)
  message(FATAL_ERROR "FOGBENCH_TORCH needs LibTorch; 'scripts/setup torch' installs it")
endif()

add_library(fogbench-torch MODULE networks.cpp)
set_target_properties(fogbench-torch PROPERTIES PREFIX ""
                                                LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Clang cannot read LibTorch 1.13's headers as C++20.
set_property(TARGET fogbench-torch PROPERTY CXX_STANDARD 17)
# The arithmetic is all inside LibTorch, whose headers are slow to optimise.
target_compile_options(fogbench-torch PRIVATE -O1)
target_include_directories(fogbench-torch PRIVATE ${PROJECT_BINARY_DIR}/include/solvers)
target_include_directories(fogbench-torch SYSTEM PRIVATE ${FOGBENCH_TORCH_INCLUDE}
                           ${FOGBENCH_TORCH_INCLUDE}/torch/csrc/api/include)
target_link_libraries(fogbench-torch PRIVATE ${FOGBENCH_TORCH_CPU} ${FOGBENCH_TORCH_C10})
add_dependencies(fogbench fogbench-torch)
# fogbench looks for it beside itself.
install(TARGETS fogbench-torch DESTINATION ${CMAKE_INSTALL_BINDIR})
