sylvite_layer(core)
target_link_libraries(sylvite_core PUBLIC fmt::fmt Threads::Threads)
