sylvite_test(codegen sylvite_codegen)
