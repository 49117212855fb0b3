# Compiler settings, and the function that declares one layer of the compiler.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# Inside a project that has chosen no build type, the compiler should still be quick.
add_compile_options($<$<CONFIG:>:-O2>)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-semantic-interposition)

# sylvite_layer(<name> [USES <layer>...] [SOURCES <file>...])
#
# Makes the static library sylvite_<name> of every .cpp file in this folder and any further SOURCES.
# Code includes headers by their path from the root, as in "ir/core/expr.h". The root itself is on
# no include path: each layer exports a folder that holds only a link to itself, so including a
# layer that is not in USES fails to compile. Public headers are those under the layer's include/.
function(sylvite_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;SOURCES")
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(exported ${PROJECT_BINARY_DIR}/layers/${name})
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY ${exported}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${exported}/${path} SYMBOLIC)

  file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(sylvite_${name} STATIC ${sources} ${layer_SOURCES})
  set_target_properties(sylvite_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(sylvite_${name} PUBLIC ${exported} ${CMAKE_CURRENT_SOURCE_DIR}/include)
  list(TRANSFORM layer_USES PREPEND sylvite_)
  target_link_libraries(sylvite_${name} PUBLIC ${layer_USES})
endfunction()
