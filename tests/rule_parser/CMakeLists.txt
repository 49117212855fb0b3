sylvite_test(rule_parser sylvite_rulegen)
target_compile_definitions(test_rule_parser PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
