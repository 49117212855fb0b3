sylvite_test(gguf sylvite_ggml_peer)
target_compile_definitions(test_gguf PRIVATE SYLVITE_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(test_gguf multiply_gguf)
