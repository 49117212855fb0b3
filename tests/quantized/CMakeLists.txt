sylvite_test(quantized sylvite_quantized)
target_compile_definitions(test_quantized PRIVATE
                           ABI_FOLDER="${PROJECT_SOURCE_DIR}/ir/pipeline/include")

if(TARGET multiply_gguf)
  add_subdirectory(gguf)
endif()
