find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

sylvite_layer(codegen USES lowering)
target_include_directories(sylvite_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(sylvite_codegen PRIVATE LLVM)
