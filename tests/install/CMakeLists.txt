set(script ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh)
foreach(way install cross_build cpack fetch_content)
  add_test(NAME ${way} COMMAND ${script} ${way} ${PROJECT_BINARY_DIR})
endforeach()
# Each of these writes a list of the installed files in the build folder.
set_tests_properties(install cross_build cpack PROPERTIES RESOURCE_LOCK install_manifest)
set_tests_properties(fetch_content PROPERTIES TIMEOUT 3600)

# Never built. It gives lint and editors the flags of the outside programs.
file(GLOB programs CONFIGURE_DEPENDS project/*.cpp)
add_library(outside_programs OBJECT EXCLUDE_FROM_ALL ${programs})
target_link_libraries(outside_programs PRIVATE Sylvite::Halide)
