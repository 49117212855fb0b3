sylvite_layer(frontend USES codegen)
