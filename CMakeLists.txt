cmake_minimum_required(VERSION 3.25)
project(Sylvite VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "A compiler for image and tensor pipelines")

option(SYLVITE_BUILD_TESTS "Build the tests and the apps" ${PROJECT_IS_TOP_LEVEL})
option(SYLVITE_INSTALL "Add the rules that install Sylvite" ${PROJECT_IS_TOP_LEVEL})
option(SYLVITE_PYTHON "Build the Python module, which needs nanobind" OFF)

include(cmake/SylviteLibraries.cmake)
include(cmake/runtime_targets.cmake)

# In a project that is built for another processor, it is the generators' build that compiles us.
_sylvite_stand_in_for_compiler(is_foreign)
if(is_foreign AND PROJECT_IS_TOP_LEVEL)
  message(FATAL_ERROR "Sylvite cannot be cross-compiled, since its build runs rulegen")
elseif(is_foreign)
  return()
endif()

include(cmake/layers.cmake)
include(cmake/rules.cmake)
include(cmake/sanitizers.cmake)

find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)

add_subdirectory(ir/core)
add_subdirectory(verifier)
add_subdirectory(rulegen)
add_subdirectory(ir/algebra)
add_subdirectory(ir/pipeline)
add_subdirectory(lowering)
add_subdirectory(codegen)
add_subdirectory(frontend)
add_subdirectory(frontend/driver)
add_subdirectory(frontend/tool)
if(SYLVITE_PYTHON)
  add_subdirectory(frontend/python)
endif()

include(cmake/install.cmake)

if(SYLVITE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(apps)
  add_subdirectory(tests)
endif()
