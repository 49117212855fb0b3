sylvite_test(tails sylvite)
