fogbench_add_layer(solvers)
target_link_libraries(fogbench_solvers PUBLIC fogbench_domains
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          ${CMAKE_DL_LIBS})
# As for the domains, but plain loops over arrays are vectorised too.
fogbench_optimise(fogbench_solvers 2 1)
target_compile_options(fogbench_solvers PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
fogbench_publish(fogbench_solvers)
