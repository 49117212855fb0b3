file(GLOB parts CONFIGURE_DEPENDS aot/*.cpp expressions/*.cpp generator/*.cpp jit/*.cpp
     parameters/*.cpp reductions/*.cpp schedules/*.cpp serialization/*.cpp tuner/*.cpp tuner/*/*.cpp)
sylvite_layer(frontend USES codegen SOURCES ${parts})

# Optimising the option parser takes far longer than it could ever save. It is hidden, since a
# program may use another version of it.
find_package(CLI11 REQUIRED)
target_link_libraries(sylvite_frontend PRIVATE CLI11::CLI11)
set_source_files_properties(generator/options.cpp PROPERTIES COMPILE_OPTIONS "-O0;-fvisibility=hidden")

find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
target_link_libraries(sylvite_frontend PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)

# The library that programs link. It holds every layer, and shows only their public headers.
add_library(sylvite SHARED)
foreach(layer core algebra pipeline lowering codegen frontend)
  target_sources(sylvite PRIVATE $<TARGET_OBJECTS:sylvite_${layer}>)
endforeach()
target_link_libraries(sylvite PRIVATE sylvite_codegen ZLIB::ZLIB)
target_link_options(sylvite PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)
target_compile_features(sylvite INTERFACE cxx_std_20)
foreach(folder IN LISTS public_headers)
  target_include_directories(sylvite INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}>)
endforeach()

# The same, under Halide's names.
add_library(sylvite_halide INTERFACE)
target_link_libraries(sylvite_halide INTERFACE sylvite)
target_include_directories(sylvite_halide INTERFACE
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/halide>)

# The same, with a `main` for a program of generators.
add_library(sylvite_generator STATIC generator/main/main.cpp)
target_link_libraries(sylvite_generator PUBLIC sylvite_halide)
