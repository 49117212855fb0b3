find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_executable(sylvite_tool ${sources})
set_target_properties(sylvite_tool PROPERTIES OUTPUT_NAME sylvite)
target_link_libraries(sylvite_tool PRIVATE sylvite_codegen sylvite_verifier CLI11::CLI11)
# It takes only the lists of rules from the code generator, and so need not load LLVM.
target_link_options(sylvite_tool PRIVATE LINKER:--as-needed)

# Optimising the option parser takes far longer than it could ever save.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
