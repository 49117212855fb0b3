sylvite_test(tuner sylvite_halide)
