sylvite_test(limits sylvite_halide PNG::PNG JPEG::JPEG)
