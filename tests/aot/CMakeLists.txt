sylvite_test(aot sylvite fmt::fmt)
target_compile_definitions(test_aot PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           SYLVITE_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
