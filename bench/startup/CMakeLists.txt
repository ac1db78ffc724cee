# What every program and plug-in compiles for itself, with its own flags: the check of the CPU and
# the stamp.

set(stamp_source ${CMAKE_CURRENT_BINARY_DIR}/stamp.cpp)
set(write_stamp ${CMAKE_COMMAND} -D SOURCE_DIR=${PROJECT_SOURCE_DIR} -D VERSION=${PROJECT_VERSION}
                -D OUTPUT=${stamp_source} -P ${PROJECT_SOURCE_DIR}/cmake/WriteStamp.cmake)
execute_process(COMMAND ${write_stamp} COMMAND_ERROR_IS_FATAL ANY)
add_custom_target(fogbench_stamp BYPRODUCTS ${stamp_source} COMMAND ${write_stamp}
                  COMMENT "Hashing the headers")
configure_file(stamp.hpp stamp.hpp COPYONLY)

set(installed ${CMAKE_INSTALL_DATADIR}/fogbench/startup)
install(FILES cpu_check.cpp stamp.hpp ${stamp_source} DESTINATION ${installed})
set(cpu_check $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/cpu_check.cpp>
              $<INSTALL_INTERFACE:${installed}/cpu_check.cpp>)
set(stamp $<BUILD_INTERFACE:${stamp_source}> $<INSTALL_INTERFACE:${installed}/stamp.cpp>)

# Linked through this, the layers are listed once, after all that use them. A whole archive that
# was listed twice would define everything twice.
add_library(fogbench_registries INTERFACE)
target_link_libraries(fogbench_registries INTERFACE fogbench_solvers)
target_sources(fogbench_registries INTERFACE ${cpu_check} ${stamp})
add_dependencies(fogbench_registries fogbench_stamp)
fogbench_publish(fogbench_registries)

# A plug-in gets the layers' headers, and finds their code in the program that loads it.
add_library(fogbench_plugin INTERFACE)
target_include_directories(fogbench_plugin INTERFACE
  $<BUILD_INTERFACE:$<TARGET_PROPERTY:fogbench_solvers,INTERFACE_INCLUDE_DIRECTORIES>>)
target_link_libraries(fogbench_plugin INTERFACE fogbench_flags hwy::hwy Boost::headers fmt::fmt)
target_compile_options(fogbench_plugin INTERFACE -fno-semantic-interposition
                                                 "${fogbench_optimised}")
target_sources(fogbench_plugin INTERFACE ${cpu_check} ${stamp})
fogbench_publish(fogbench_plugin)
