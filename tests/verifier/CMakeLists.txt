sylvite_test(verifier sylvite_rulegen PkgConfig::Z3)
target_compile_definitions(test_verifier PRIVATE SYLVITE_SOURCE="${PROJECT_SOURCE_DIR}")

# It evaluates millions of expressions.
set_source_files_properties(mutation_test.cpp PROPERTIES COMPILE_OPTIONS -O1)
