add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR})

# Never built. It gives lint and editors the flags of the outside programs.
file(GLOB programs CONFIGURE_DEPENDS project/*.cpp)
add_library(outside_programs OBJECT EXCLUDE_FROM_ALL ${programs})
target_link_libraries(outside_programs PRIVATE Sylvite::Halide)
