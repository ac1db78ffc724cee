fogbench_add_layer(domains)
target_link_libraries(fogbench_domains PUBLIC fogbench_kernels PRIVATE Eigen3::Eigen)
