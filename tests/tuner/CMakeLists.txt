sylvite_test(tuner sylvite_halide)
target_compile_definitions(test_tuner PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
