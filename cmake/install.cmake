# What other projects use: the Sylvite:: targets, the installed tree and its packages. Nothing in
# that tree names its prefix, so it can be moved.

# <sylvite/image_io.h> is all in its header, so it is the user's program that calls these.
target_link_libraries(sylvite INTERFACE JPEG::JPEG PNG::PNG Threads::Threads)
add_library(Sylvite::Sylvite ALIAS sylvite)
add_library(Sylvite::Halide ALIAS sylvite_halide)
add_library(Sylvite::Generator ALIAS sylvite_generator)
add_library(Sylvite::Driver ALIAS sylvite_driver)

if(NOT SYLVITE_INSTALL)
  return()
endif()

# Installs a target that find_package(Sylvite) defines as Sylvite::<name>.
function(sylvite_export target name export_set)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS ${target} EXPORT ${export_set} LIBRARY DESTINATION lib ARCHIVE DESTINATION lib
          INCLUDES DESTINATION ${ARGN})
endfunction()

# Halide's headers have a folder of their own, so that they cannot hide an installed Halide's.
sylvite_export(sylvite Sylvite SylviteTargets include)
sylvite_export(sylvite_halide Halide SylviteTargets include/sylvite-halide)
sylvite_export(sylvite_generator Generator SylviteTargets)
sylvite_export(sylvite_driver Driver SylviteTargets)
sylvite_export(sylvite_runtime Runtime SylviteRuntimeTargets include include/sylvite-halide)
sylvite_export(sylvite_image_io ImageIO SylviteRuntimeTargets)

set_target_properties(rulegen sylvite_tool PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS rulegen sylvite_tool RUNTIME DESTINATION bin)
foreach(folder IN LISTS public_headers)
  install(DIRECTORY ${folder}/ DESTINATION include)
endforeach()
install(DIRECTORY frontend/halide/ DESTINATION include/sylvite-halide)
install(DIRECTORY rules DESTINATION share/sylvite)
install(FILES LICENSE DESTINATION share/doc/sylvite)

set(package ${PROJECT_BINARY_DIR}/package)
foreach(name sylvite sylvite-halide sylvite-generator sylvite-runtime sylvite-driver)
  configure_file(cmake/${name}.pc.in ${package}/${name}.pc @ONLY)
  install(FILES ${package}/${name}.pc DESTINATION lib/pkgconfig)
endforeach()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package}/SylviteConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion)
foreach(export_set SylviteTargets SylviteRuntimeTargets)
  install(EXPORT ${export_set} NAMESPACE Sylvite:: DESTINATION lib/cmake/Sylvite)
endforeach()
install(FILES cmake/SylviteConfig.cmake cmake/SylviteCrossBuilds.cmake cmake/SylviteLibraries.cmake
              ${package}/SylviteConfigVersion.cmake
        DESTINATION lib/cmake/Sylvite)
install(DIRECTORY cmake/halide DESTINATION lib/cmake/Sylvite)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_NAME sylvite)
  set(CPACK_PACKAGE_FILE_NAME sylvite-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_PACKAGE_CONTACT "The Sylvite project")
  set(CPACK_PACKAGE_VENDOR "The Sylvite project")
  set(CPACK_PACKAGE_DESCRIPTION "Its API is Halide's, and its algebra is proved with Z3.")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_IGNORE_FILES /\\.git/ ^${PROJECT_BINARY_DIR}/)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libjpeg-dev, libpng-dev")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
