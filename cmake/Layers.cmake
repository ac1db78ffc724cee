# fogbench_add_layer(NAME [EXCLUDE REGEX]) makes the library fogbench_NAME from every source below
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

  foreach(source IN LISTS sources)
    file(STRINGS ${source} eigen_includes REGEX "^#include (<Eigen/|.*eigen[^/]*\\.hpp)")
    if(eigen_includes)
      fogbench_uses_eigen(${source})
    endif()
  endforeach()

  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root}/fogbench)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/fogbench/${name} SYMBOLIC)

  add_library(fogbench_${name} STATIC ${sources})
  target_include_directories(fogbench_${name} PUBLIC $<BUILD_INTERFACE:${include_root}>)
  target_link_libraries(fogbench_${name} PUBLIC fogbench_flags)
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
