find_package(ZLIB REQUIRED)
sylvite_test(serialization Sylvite::Halide ZLIB::ZLIB)
target_compile_definitions(test_serialization PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
