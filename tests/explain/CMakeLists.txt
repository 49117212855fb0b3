sylvite_test(explain sylvite)
target_compile_definitions(test_explain PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
