# It has its own copy of the runtime, so that CI can run it under TSan without building the compiler.
sylvite_test(runtime)
file(GLOB runtime CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/codegen/runtime/*.cpp)
add_library(runtime_alone OBJECT ${runtime} ${PROJECT_SOURCE_DIR}/codegen/jit_runtime.cpp)
set_source_files_properties(${runtime} PROPERTIES COMPILE_OPTIONS -ffreestanding)
target_include_directories(runtime_alone PUBLIC
                           $<TARGET_PROPERTY:sylvite_codegen,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(test_runtime PRIVATE runtime_alone Threads::Threads)
