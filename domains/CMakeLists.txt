find_package(pugixml REQUIRED)

fogbench_add_layer(domains)
# The solvers read policy files with the same XML helper.
target_link_libraries(fogbench_domains PUBLIC fogbench_kernels pugixml::pugixml
                                       PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
# The hot loops are written in lanes. -O3 would clone them, for no gain in speed.
fogbench_optimise(fogbench_domains 2 1)
fogbench_publish(fogbench_domains)
