# A project that uses Sylvite: an installed one, or else the one at SYLVITE_URL.
cmake_minimum_required(VERSION 3.25)
project(Outside C CXX)

if(SYLVITE_URL)
  include(FetchContent)
  FetchContent_Declare(Sylvite GIT_REPOSITORY ${SYLVITE_URL} GIT_TAG main ${SYLVITE_FOLDERS})
  FetchContent_MakeAvailable(Sylvite)
else()
  find_package(Sylvite 0.1 REQUIRED)
endif()

set(GAIN 2 CACHE STRING "What `brighten` multiplies by")
option(NEGATE "Whether the generator is compiled to negate" OFF)
sylvite_add_generator(generators SOURCES generators.cpp)
target_compile_definitions(generators PRIVATE NEGATE=$<BOOL:${NEGATE}>)
sylvite_add_library(brighten FROM generators PARAMS gain=${GAIN})
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(targets cmake-arm_dot_prod cmake)
else()
  set(targets cmake-avx2 cmake)
endif()
sylvite_add_library(same FROM generators GENERATOR brighten PARAMS gain=1 TARGETS ${targets}
                    FEATURES no_bounds_query STMT statements REMARKS remarks)

add_executable(caller caller.c ${statements} ${remarks})
target_link_libraries(caller PRIVATE brighten same)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(with_sylvite_h with_sylvite_h.cpp)
  target_link_libraries(with_sylvite_h PRIVATE Sylvite::Sylvite)
  add_executable(without_compiler without_compiler.cpp)
  target_link_libraries(without_compiler PRIVATE Sylvite::ImageIO)
endif()
