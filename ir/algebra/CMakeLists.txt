sylvite_layer(algebra USES core)
