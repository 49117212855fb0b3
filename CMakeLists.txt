cmake_minimum_required(VERSION 3.25)
project(Sylvite VERSION 0.1.0 LANGUAGES C CXX)

option(SYLVITE_BUILD_TESTS "Build the tests and the apps" ${PROJECT_IS_TOP_LEVEL})

include(cmake/layers.cmake)
include(cmake/rules.cmake)

find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(ir/core)
add_subdirectory(verifier)
add_subdirectory(rulegen)
add_subdirectory(ir/algebra)
add_subdirectory(ir/pipeline)
add_subdirectory(lowering)
add_subdirectory(codegen)
add_subdirectory(frontend)
add_subdirectory(frontend/tool)

include(cmake/install.cmake)

if(SYLVITE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(apps)
  add_subdirectory(tests)
endif()
