sylvite_test(buffer sylvite_frontend)
