sylvite_test(frontend sylvite_halide)
