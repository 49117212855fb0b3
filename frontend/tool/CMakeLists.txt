find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(sylvite_tool ${sources})
set_target_properties(sylvite_tool PROPERTIES OUTPUT_NAME sylvite)
target_link_libraries(sylvite_tool PRIVATE sylvite_algebra sylvite_verifier CLI11::CLI11)

# Optimising the option parser takes far longer than it could ever save.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
