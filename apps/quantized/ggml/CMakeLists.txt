# A project of its own, which build.sh runs: ggml's CPU back end at its best for this processor.
cmake_minimum_required(VERSION 3.25)
project(Peer LANGUAGES C CXX)

set(BUILD_SHARED_LIBS OFF CACHE BOOL "")
set(GGML_NATIVE ON CACHE BOOL "")
set(GGML_CPU_REPACK ON CACHE BOOL "")
# llama.cpp turns these mat-mul kernels on.
set(GGML_LLAMAFILE ON CACHE BOOL "")
# Its own threads poll for work, and can be paused while ours are timed.
set(GGML_OPENMP OFF CACHE BOOL "")
add_subdirectory(${GGML_SOURCE} ggml)
