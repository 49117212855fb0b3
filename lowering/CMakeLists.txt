# Each pass is a file here. The folders hold what the passes are made of.
file(GLOB parts CONFIGURE_DEPENDS stages/*.cpp plan/*.cpp loops/*.cpp vectors/*.cpp)
sylvite_layer(lowering USES pipeline SOURCES ${parts})
