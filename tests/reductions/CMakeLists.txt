sylvite_test(reductions sylvite_halide)
set_tests_properties(reductions PROPERTIES ENVIRONMENT SYLVITE_DEBUG=validate)
target_sources(test_reductions PRIVATE ../schedules/support.cpp)
