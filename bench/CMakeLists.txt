find_package(CLI11 REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)

fogbench_add_layer(bench WHOLE EXCLUDE "^(cli|micro|mpi|startup)/")
target_link_libraries(fogbench_bench PUBLIC fogbench_solvers nlohmann_json::nlohmann_json
                                     PRIVATE simdjson::simdjson tomlplusplus::tomlplusplus)

# The commit goes into one tiny file, rewritten only when it changes, so nothing else recompiles.
set(commit_source ${CMAKE_CURRENT_BINARY_DIR}/commit.cpp)
add_custom_target(fogbench_commit BYPRODUCTS ${commit_source}
  COMMAND ${CMAKE_COMMAND} -D SOURCE_DIR=${PROJECT_SOURCE_DIR} -D OUTPUT=${commit_source}
          -P ${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake
  COMMENT "Noting the commit")
target_sources(fogbench_bench PRIVATE ${commit_source})
set_property(SOURCE study/provenance.cpp PROPERTY COMPILE_DEFINITIONS
  FOGBENCH_VERSION="${PROJECT_VERSION}" FOGBENCH_ARCH="${FOGBENCH_ARCH}"
  FOGBENCH_BUILD_TYPE="$<CONFIG>" FOGBENCH_SANITIZE="${FOGBENCH_SANITIZE}"
  FOGBENCH_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

add_subdirectory(startup)

file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*.cpp)
add_library(fogbench_cli OBJECT ${commands})
target_link_libraries(fogbench_cli PUBLIC fogbench_bench PRIVATE CLI11::CLI11)
fogbench_compile_by_folder(fogbench_cli)

# Their JSON and flags are slow to optimise. -O0 would not do, as the linker keeps the first copy of
# each inline function for the whole program.
fogbench_optimise(fogbench_cli 1 0)
fogbench_optimise(fogbench_bench 1 0)

add_executable(fogbench)
target_link_libraries(fogbench PRIVATE fogbench_cli)
fogbench_link_registries(fogbench)
set_property(TARGET fogbench PROPERTY ENABLE_EXPORTS ON)  # Plug-ins call into it.
fogbench_publish(fogbench)

set(MPI_CXX_SKIP_MPICXX ON)
if(FOGBENCH_MPI)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(FOGBENCH_MPI AND MPI_CXX_FOUND)
  add_executable(fogbench-mpi mpi/relay.cpp)
  target_compile_features(fogbench-mpi PRIVATE cxx_std_23)
  target_link_libraries(fogbench-mpi PRIVATE MPI::MPI_CXX)
  add_dependencies(fogbench fogbench-mpi)
  install(TARGETS fogbench-mpi)
else()
  message(STATUS "fogbench: building without MPI")
endif()

if(FOGBENCH_MICRO)
  find_package(benchmark REQUIRED)
  file(GLOB microbenchmarks CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} micro/*.cpp)
  add_executable(fogbench-micro ${microbenchmarks})
  target_link_libraries(fogbench-micro PRIVATE fogbench_bench benchmark::benchmark)
  fogbench_compile_by_folder(fogbench-micro)
  fogbench_link_registries(fogbench-micro)
  install(TARGETS fogbench-micro)
  # What scripts/run builds.
  add_custom_target(programs DEPENDS fogbench fogbench-micro)
endif()

# fogbench looks for its plotting script beside itself.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts/plot ${PROJECT_BINARY_DIR}/fogbench-plot SYMBOLIC)
