sylvite_test(target sylvite_codegen)
