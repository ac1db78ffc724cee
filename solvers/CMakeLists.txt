fogbench_add_layer(solvers)
target_link_libraries(fogbench_solvers PUBLIC fogbench_domains
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          ${CMAKE_DL_LIBS})
fogbench_publish(fogbench_solvers)
