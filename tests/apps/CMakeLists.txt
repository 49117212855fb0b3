sylvite_test(apps sylvite_apps)
target_compile_definitions(test_apps PRIVATE PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                           ABI_FOLDER="${PROJECT_SOURCE_DIR}/ir/pipeline/include")
add_dependencies(test_apps demo demosaic)
