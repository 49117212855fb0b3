sylvite_test(runtime sylvite_codegen)
