sylvite_test(algebra sylvite_algebra)
