# The pipelines are a library of their own, so that the tests can use them.
add_library(sylvite_apps STATIC demo/assembly.cpp demo/mat_vec.cpp demo/sharpen.cpp
                                demosaic/demosaic.cpp)
target_include_directories(sylvite_apps PUBLIC .)
target_link_libraries(sylvite_apps PUBLIC Sylvite::Sylvite)

add_executable(demo demo/main.cpp demo/plain.cpp)
target_link_libraries(demo PRIVATE sylvite_apps fmt::fmt)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set_source_files_properties(demo/plain.cpp PROPERTIES COMPILE_OPTIONS "-O3;-mcpu=native")
else()
  set_source_files_properties(demo/plain.cpp PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
endif()

find_package(CLI11 REQUIRED)
add_executable(demosaic demosaic/main.cpp)
target_compile_options(demosaic PRIVATE -O1)
target_link_libraries(demosaic PRIVATE sylvite_apps CLI11::CLI11)

add_executable(bench_lowering bench/lowering.cpp)
target_link_libraries(bench_lowering PRIVATE Sylvite::Halide)

add_executable(bench_tuned_mat_vec bench/tuned_mat_vec.cpp)
target_link_libraries(bench_tuned_mat_vec PRIVATE sylvite_apps)

add_subdirectory(quantized)

include(applications.cmake)
