# What 'cmake --install' puts beside the published targets, and the Debian package of it all.

include(CMakePackageConfigHelpers)

set(share ${CMAKE_INSTALL_DATADIR}/fogbench)
install(DIRECTORY kernels domains solvers DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/fogbench
        FILES_MATCHING PATTERN *.hpp)
install(DIRECTORY bench/studies examples DESTINATION ${share} USE_SOURCE_PERMISSIONS
        PATTERN build EXCLUDE PATTERN results EXCLUDE)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/fogbench)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/fogbench)

# fogbench looks for its plotting script beside itself. The link is relative, so an install can move.
install(PROGRAMS scripts/plot DESTINATION ${share}/scripts)
install(FILES scripts/environment.sh DESTINATION ${share}/scripts)
install(DIRECTORY scripts/fogbench_plots DESTINATION ${share}/scripts PATTERN __pycache__ EXCLUDE)
file(RELATIVE_PATH plot /${CMAKE_INSTALL_BINDIR} /${share}/scripts/plot)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/to-install)
file(CREATE_LINK ${plot} ${PROJECT_BINARY_DIR}/to-install/fogbench-plot SYMBOLIC)
install(DIRECTORY ${PROJECT_BINARY_DIR}/to-install/ DESTINATION ${CMAKE_INSTALL_BINDIR})

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/fogbench)
write_basic_package_version_file(fogbench-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT fogbench NAMESPACE fogbench:: FILE Targets.cmake DESTINATION ${config})
install(FILES cmake/fogbench-config.cmake cmake/Linking.cmake
              ${PROJECT_BINARY_DIR}/fogbench-config-version.cmake DESTINATION ${config})

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The fogbench authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Benchmarks for POMDP planning on multicore CPUs")
set(CPACK_PACKAGE_DESCRIPTION "Planners, particle filters, domains, and a harness that compares them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3, python3-matplotlib")
# What plug-ins are built with, besides GCC 16 and CMake 4.4.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "make, libboost-dev, libfmt-dev, libhwy-dev, libpugixml-dev, libtbb-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openmpi-bin)
set(CPACK_FOGBENCH_ARCH ${FOGBENCH_ARCH})
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/RequirePortable.cmake)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
