# Read by find_package(Sylvite). Defines Sylvite::Sylvite, and Sylvite::Halide, which adds Halide.h.

include(CMakeFindDependencyMacro)
find_dependency(JPEG)
find_dependency(PNG)
find_dependency(Threads)

include(${CMAKE_CURRENT_LIST_DIR}/SylviteTargets.cmake)
