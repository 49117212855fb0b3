if(NOT SYLVITE_PYTHON)
  return()
endif()

set(pytest ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider)
add_test(NAME python COMMAND ${pytest} --ignore test_wheel.py
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)

# With this build's compilers, flags and caches, the wheel's build finds most of its work done.
add_test(NAME python_wheel COMMAND ${pytest} test_wheel.py
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(environment CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER}
    CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    SYLVITE_PROOF_CACHE=${SYLVITE_PROOF_CACHE})
set_tests_properties(python_wheel PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 3600)
