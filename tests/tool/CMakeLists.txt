sylvite_test(tool)
add_dependencies(test_tool sylvite_tool)
target_compile_definitions(test_tool PRIVATE SYLVITE_BIN="$<TARGET_FILE_DIR:sylvite_tool>")
