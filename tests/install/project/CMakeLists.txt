# A project that uses an installed Sylvite.
cmake_minimum_required(VERSION 3.25)
project(Outside CXX)

find_package(Sylvite 0.1 REQUIRED)

add_executable(with_sylvite_h with_sylvite_h.cpp)
target_link_libraries(with_sylvite_h PRIVATE Sylvite::Sylvite)

add_executable(with_halide_h with_halide_h.cpp)
target_link_libraries(with_halide_h PRIVATE Sylvite::Halide)
