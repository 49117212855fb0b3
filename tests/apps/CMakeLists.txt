sylvite_test(apps sylvite_apps app_pipelines)
# The plain references of the larger apps would take minutes.
set_source_files_properties(edge_aware_test.cpp networks_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_compile_definitions(test_apps PRIVATE PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                           ABI_FOLDER="${PROJECT_SOURCE_DIR}/ir/pipeline/include")
add_dependencies(test_apps demo demosaic app_programs)
