file(GLOB parts CONFIGURE_DEPENDS aot/*.cpp reductions/*.cpp)
sylvite_layer(frontend USES codegen SOURCES ${parts})

# The library that programs link. It holds every layer, and shows only their public headers.
add_library(sylvite SHARED)
foreach(layer core algebra pipeline lowering codegen frontend)
  target_sources(sylvite PRIVATE $<TARGET_OBJECTS:sylvite_${layer}>)
endforeach()
target_link_libraries(sylvite PRIVATE sylvite_codegen)
target_link_options(sylvite PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)
target_compile_features(sylvite INTERFACE cxx_std_20)
foreach(layer ir/core ir/pipeline codegen frontend)
  target_include_directories(sylvite INTERFACE
                             $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${layer}/include>)
endforeach()

# The same, under Halide's names.
add_library(sylvite_halide INTERFACE)
target_link_libraries(sylvite_halide INTERFACE sylvite)
target_include_directories(sylvite_halide INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/halide>)
