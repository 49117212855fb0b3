sylvite_test(core sylvite_core)
