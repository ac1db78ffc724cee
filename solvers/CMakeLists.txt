fogbench_add_layer(solvers)
target_link_libraries(fogbench_solvers PUBLIC fogbench_domains PRIVATE Eigen3::Eigen)
