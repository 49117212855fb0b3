sylvite_layer(frontend USES codegen SOURCES CMakeLists.txt)
