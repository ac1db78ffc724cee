# The two ways to build on fogbench. They read the same in its own build, under FetchContent and
# after find_package(fogbench).

# fogbench_add_plugin(NAME SOURCE...) builds NAME.so, for fogbench's --plugin.
function(fogbench_add_plugin name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE fogbench::plugin)
  # A plug-in must share the program's registries, which hidden symbols would prevent.
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default)
  add_dependencies(${name} fogbench::fogbench)
endfunction()

# fogbench_link_registries(PROGRAM) links a program to the kernels, the domains and the solvers.
# Those register themselves and nothing names them, so it must keep every object file. It also
# gets the check that the CPU can run it.
function(fogbench_link_registries program)
  target_link_libraries(${program} PRIVATE fogbench::registries)
  set(override WHOLE_ARCHIVE)
  foreach(layer solvers domains kernels)
    get_target_property(name fogbench::${layer} NAME)
    string(APPEND override ,${name})
  endforeach()
  set_property(TARGET ${program} APPEND PROPERTY LINK_LIBRARY_OVERRIDE ${override})
endfunction()
