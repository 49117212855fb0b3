# What other projects use: the Sylvite:: targets, and the installed tree. Nothing in that tree names
# its prefix, so it can be moved.

include(CMakePackageConfigHelpers)

set_target_properties(sylvite PROPERTIES EXPORT_NAME Sylvite)
target_include_directories(sylvite INTERFACE $<INSTALL_INTERFACE:include>)
# <sylvite/image_io.h> is all in its header, so it is the user's program that calls these.
target_link_libraries(sylvite INTERFACE JPEG::JPEG PNG::PNG Threads::Threads)
add_library(Sylvite::Sylvite ALIAS sylvite)

# Halide's headers have a folder of their own, so that they cannot hide an installed Halide's.
set_target_properties(sylvite_halide PROPERTIES EXPORT_NAME Halide)
target_include_directories(sylvite_halide INTERFACE $<INSTALL_INTERFACE:include/sylvite-halide>)
add_library(Sylvite::Halide ALIAS sylvite_halide)

set_target_properties(rulegen sylvite_tool PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS rulegen sylvite_tool RUNTIME DESTINATION bin)
install(TARGETS sylvite sylvite_halide EXPORT SylviteTargets LIBRARY DESTINATION lib)
install(DIRECTORY ir/core/include/ ir/pipeline/include/ codegen/include/ frontend/include/
        DESTINATION include)
install(DIRECTORY frontend/halide/ DESTINATION include/sylvite-halide)
install(DIRECTORY rules DESTINATION share/sylvite)
install(FILES LICENSE DESTINATION share/doc/sylvite)

set(package ${PROJECT_BINARY_DIR}/package)
foreach(name sylvite sylvite-halide)
  configure_file(cmake/${name}.pc.in ${package}/${name}.pc @ONLY)
  install(FILES ${package}/${name}.pc DESTINATION lib/pkgconfig)
endforeach()

write_basic_package_version_file(${package}/SylviteConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
install(EXPORT SylviteTargets NAMESPACE Sylvite:: DESTINATION lib/cmake/Sylvite)
install(FILES cmake/SylviteConfig.cmake ${package}/SylviteConfigVersion.cmake
        DESTINATION lib/cmake/Sylvite)
