# The Python package, which is put together in build/python/sylvite.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/sylvite)
file(MAKE_DIRECTORY ${package})
file(GLOB scripts CONFIGURE_DEPENDS sylvite/*.py sylvite/py.typed)
foreach(script IN LISTS scripts)
  cmake_path(GET script FILENAME name)
  file(CREATE_LINK ${script} ${package}/${name} SYMBOLIC)
endforeach()

# Like a layer, it sees its own headers; of the others it sees only the public ones.
set(exported ${PROJECT_BINARY_DIR}/layers/python)
file(MAKE_DIRECTORY ${exported}/frontend)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${exported}/frontend/python SYMBOLIC)

file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
nanobind_add_module(sylvite_core_module NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(sylvite_core_module PRIVATE ${exported})
target_link_libraries(sylvite_core_module PRIVATE sylvite)
set_source_files_properties(module.cpp PROPERTIES COMPILE_DEFINITIONS
                            SYLVITE_VERSION="${PROJECT_VERSION}")
set_target_properties(sylvite_core_module PROPERTIES OUTPUT_NAME _core
                      LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)

nanobind_add_stub(sylvite_python MODULE sylvite._core OUTPUT ${package}/_core.pyi INCLUDE_PRIVATE
                  PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt
                  PYTHON_PATH ${PROJECT_BINARY_DIR}/python DEPENDS sylvite_core_module)

# In a wheel, the package's folder is also the prefix of the whole installed tree.
if(SKBUILD)
  install(TARGETS sylvite_core_module LIBRARY DESTINATION .)
  install(FILES ${scripts} ${package}/_core.pyi DESTINATION .)
endif()
