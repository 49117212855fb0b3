sylvite_test(apps sylvite_apps app_pipelines)
# The plain references of the larger apps would take minutes.
set_source_files_properties(edge_aware_test.cpp networks_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_compile_definitions(test_apps PRIVATE SYLVITE_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                           ABI_FOLDER="${PROJECT_SOURCE_DIR}/ir/pipeline/include")
add_dependencies(test_apps demo demosaic app_programs)

# The table is printed only if no claim is false, and it must have claims on every topic.
add_test(NAME audit COMMAND app_generators -g camera -e stmt -o . target=host)
set_tests_properties(audit PROPERTIES ENVIRONMENT SYLVITE_DEBUG=audit
                     PASS_REGULAR_EXPRESSION "# audit of camera" FAIL_REGULAR_EXPRESSION "[a-z] +0 +0")
