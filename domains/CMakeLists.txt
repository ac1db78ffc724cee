find_package(pugixml REQUIRED)

fogbench_add_layer(domains)
# The solvers read policy files with the same XML helper.
target_link_libraries(fogbench_domains PUBLIC fogbench_kernels pugixml::pugixml
                                       PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
fogbench_optimise_lanes(fogbench_domains)
fogbench_publish(fogbench_domains)
