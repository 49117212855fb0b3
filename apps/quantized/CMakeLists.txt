add_library(sylvite_quantized STATIC algorithm.cpp format.cpp kernel.cpp layout.cpp schedule.cpp)
target_include_directories(sylvite_quantized PUBLIC ..)
target_link_libraries(sylvite_quantized PUBLIC Sylvite::Sylvite fmt::fmt)

find_package(CLI11 REQUIRED)
add_executable(estimate_quantized estimate.cpp)
target_compile_options(estimate_quantized PRIVATE -O0)
target_link_libraries(estimate_quantized PRIVATE sylvite_quantized CLI11::CLI11)

# The other programs need the ggml that ggml/build.sh makes. Any other may be slow, and flatter us.
find_package(ggml CONFIG QUIET GLOBAL PATHS ${PROJECT_BINARY_DIR}/ggml/install NO_DEFAULT_PATH)
if(NOT ggml_FOUND)
  return()
endif()

add_library(sylvite_ggml_peer STATIC ggml/peer.cpp)
target_link_libraries(sylvite_ggml_peer PUBLIC sylvite_quantized ggml::ggml CLI11::CLI11)

add_executable(multiply_gguf ggml/multiply_gguf.cpp ggml/model_file.cpp)
target_compile_options(multiply_gguf PRIVATE -O1)
target_link_libraries(multiply_gguf PRIVATE sylvite_ggml_peer)

add_executable(bench_quantized ggml/bench.cpp ggml/read_bytes.cpp)
target_compile_options(bench_quantized PRIVATE -O1)
target_link_libraries(bench_quantized PRIVATE sylvite_ggml_peer)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set_source_files_properties(ggml/read_bytes.cpp PROPERTIES COMPILE_OPTIONS "-O3;-mcpu=native")
else()
  set_source_files_properties(ggml/read_bytes.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
endif()
