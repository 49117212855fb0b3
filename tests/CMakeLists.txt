find_package(doctest REQUIRED)

add_library(sylvite_test_main OBJECT main.cpp)
target_link_libraries(sylvite_test_main PUBLIC doctest::doctest)
target_compile_definitions(sylvite_test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# sylvite_test(<name> <library>...): one doctest program, test_<name>, of this folder's .cpp files.
# Tests are not optimised, since compiling them takes longer than running them.
function(sylvite_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_compile_options(test_${name} PRIVATE -O0)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE sylvite_test_main ${ARGN})
  set_target_properties(test_${name} PROPERTIES ENABLE_EXPORTS ON)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt ir/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
