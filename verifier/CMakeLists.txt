sylvite_layer(verifier USES core)
