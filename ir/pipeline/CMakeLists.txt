sylvite_layer(pipeline USES algebra)
