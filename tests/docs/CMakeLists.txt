if(NOT SYLVITE_PYTHON)
  return()
endif()

add_test(NAME docs COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(docs PROPERTIES RESOURCE_LOCK install_manifest
  ENVIRONMENT "SYLVITE_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
