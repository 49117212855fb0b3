sylvite_layer(lowering USES pipeline)
