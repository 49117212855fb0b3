sylvite_layer(rulegen USES verifier)
