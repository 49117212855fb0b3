# A project that knows only Halide's package. Its sources are those of the other project.
cmake_minimum_required(VERSION 3.25)
project(ForHalide C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(Halide 17 REQUIRED)

set(sources "${PROJECT_SOURCE_DIR}/../the project")
add_halide_generator(generators ${sources}/generators.cpp PACKAGE_NAME unused)
add_halide_library(brighten FROM generators PARAMS gain=2 REGISTRATION registration)
add_halide_library(same FROM generators GENERATOR brighten PARAMS gain=1
                   USE_RUNTIME brighten.runtime)
add_halide_runtime(runtime)

add_executable(caller ${sources}/caller.c)
target_link_libraries(caller PRIVATE brighten same runtime Halide::Tools)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(driver ${registration})
  target_link_libraries(driver PRIVATE brighten Halide::RunGenMain)
endif()
