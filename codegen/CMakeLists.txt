sylvite_layer(codegen USES lowering)
