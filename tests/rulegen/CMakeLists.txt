sylvite_test(rulegen)
add_dependencies(test_rulegen rulegen sylvite_tool)
target_compile_definitions(test_rulegen PRIVATE SYLVITE_SOURCE="${PROJECT_SOURCE_DIR}"
                                                SYLVITE_BIN="$<TARGET_FILE_DIR:rulegen>")
