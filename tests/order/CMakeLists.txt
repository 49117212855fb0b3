sylvite_test(order sylvite_rulegen)
