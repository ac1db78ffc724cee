# fogbench_add_layer(NAME [WHOLE] [EXCLUDE REGEX]) makes the library fogbench_NAME from every source below
# the current folder, so a new domain or solver is one file and no list.
#
# Each layer's headers are reached through an include folder of its own. A layer that includes
# one it does not link to therefore fails to compile.
function(fogbench_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" EXCLUDE "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  if(layer_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX ${layer_EXCLUDE})
  endif()

  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root}/fogbench)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/fogbench/${name} SYMBOLIC)

  add_library(fogbench_${name} STATIC ${sources})
  target_include_directories(fogbench_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)
  target_link_libraries(fogbench_${name} PUBLIC fogbench_flags)
  fogbench_compile_by_folder(fogbench_${name} ${layer_UNPARSED_ARGUMENTS})
endfunction()

# Compiles each of the target's folders, with those below it, as one unit; with WHOLE, all of them.
# Most of a small file's time goes on the standard headers and their templates, which a unit pays
# for once. So names that are private to a file must be unique in its unit.
# -DCMAKE_UNITY_BUILD=OFF compiles each file alone.
function(fogbench_compile_by_folder target)
  cmake_parse_arguments(PARSE_ARGV 1 unit WHOLE "" "")
  if(DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                                             UNITY_BUILD_RELOCATABLE ON)
  # GCC takes the sources of such a unit for headers, where this would be a fault.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    set(folder "")
    if(NOT unit_WHOLE)
      string(REGEX MATCH "^[^/]+/" folder ${source})
    endif()
    string(MAKE_C_IDENTIFIER "${target}/${folder}" group)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${group})
  endforeach()
endfunction()

# Installs fogbench_NAME, and names it fogbench::NAME here as find_package does.
function(fogbench_publish target)
  string(REGEX REPLACE "^fogbench_" "" name ${target})
  if(target STREQUAL "fogbench")
    add_executable(fogbench::${name} ALIAS ${target})
  else()
    add_library(fogbench::${name} ALIAS ${target})
  endif()
  set_property(TARGET ${target} PROPERTY EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT fogbench INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
endfunction()
