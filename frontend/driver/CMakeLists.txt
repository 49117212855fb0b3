# A `main` that runs and times the libraries whose registrations are linked with it. It needs no
# part of the compiler, and it has a runtime for libraries that come without one.
find_package(CLI11 REQUIRED)

set(runtime ${PROJECT_BINARY_DIR}/codegen/generated/runtime.${CMAKE_SYSTEM_PROCESSOR}.o)
set_source_files_properties(${runtime} PROPERTIES GENERATED ON)
file(GLOB sources CONFIGURE_DEPENDS *.cpp *.h)
add_library(sylvite_driver STATIC ${sources} ${runtime})
add_dependencies(sylvite_driver sylvite_codegen)
set_target_properties(sylvite_driver PROPERTIES CXX_EXTENSIONS OFF)
foreach(layer ir/core ir/pipeline codegen frontend)
  target_include_directories(sylvite_driver PRIVATE ${PROJECT_SOURCE_DIR}/${layer}/include)
endforeach()
target_link_libraries(sylvite_driver PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>
                                             $<BUILD_INTERFACE:fmt::fmt-header-only>)
target_link_libraries(sylvite_driver PUBLIC JPEG::JPEG PNG::PNG Threads::Threads)
