# The applications that are compiled ahead of time. Each folder has a generator.cpp and a main.cpp,
# which become the library <name>_pipeline and the program <name>.

set(applications bilateral_grid blur camera conv_layer equalize harris iir_blur local_laplacian
    nl_means resize resnet50 sgemm stencil_chain unsharp)

# Most of the time that a generator takes to compile goes on Halide.h, so they are one unit.
list(TRANSFORM applications APPEND /generator.cpp OUTPUT_VARIABLE generator_sources)
add_library(app_algorithms OBJECT ${generator_sources})
set_target_properties(app_algorithms PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(app_algorithms PRIVATE -O0)
target_include_directories(app_algorithms PUBLIC .)
target_link_libraries(app_algorithms PUBLIC Sylvite::Halide)

add_executable(app_generators $<TARGET_OBJECTS:app_algorithms>)
target_link_libraries(app_generators PRIVATE Sylvite::Generator)
sylvite_add_runtime(app_runtime FROM app_generators)

add_library(app_program STATIC common/program.cpp)
target_compile_options(app_program PUBLIC -O1)
target_include_directories(app_program PUBLIC .)
target_link_libraries(app_program PUBLIC Sylvite::Runtime PRIVATE CLI11::CLI11 Sylvite::ImageIO)

add_library(app_pipelines INTERFACE)
foreach(app IN LISTS applications)
  sylvite_add_library(${app}_pipeline FROM app_generators GENERATOR ${app} FUNCTION_NAME ${app}
                      USE_RUNTIME app_runtime)
  # Its header is generated, so it is not held to the style of our sources.
  set_property(TARGET ${app}_pipeline APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
               ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(app_pipelines INTERFACE ${app}_pipeline)
  add_executable(${app} ${app}/main.cpp)
  target_link_libraries(${app} PRIVATE app_program ${app}_pipeline)
endforeach()
target_link_libraries(resnet50 PRIVATE resize_pipeline)
add_custom_target(app_programs DEPENDS ${applications})

add_executable(bench_compile bench/compile.cpp)
target_link_libraries(bench_compile PRIVATE app_algorithms)
add_executable(bench_execute bench/execute.cpp)
target_include_directories(bench_execute PRIVATE .)
target_link_libraries(bench_execute PRIVATE Sylvite::Runtime ${CMAKE_DL_LIBS})
