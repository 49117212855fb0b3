sylvite_test(codegen sylvite_codegen sylvite_rulegen)
target_compile_definitions(test_codegen PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
