# The targets for programs that call generated code, and do not link the compiler.

find_package(Threads REQUIRED)

set(public_headers ir/core/include ir/pipeline/include codegen/include frontend/include)

add_library(sylvite_runtime INTERFACE)
foreach(folder IN LISTS public_headers ITEMS frontend/halide)
  target_include_directories(sylvite_runtime INTERFACE
                             $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}>)
endforeach()
target_link_libraries(sylvite_runtime INTERFACE Threads::Threads m)
add_library(Sylvite::Runtime ALIAS sylvite_runtime)

# halide_image_io.h is all in its header, so it is the user's program that calls these.
find_package(JPEG QUIET)
find_package(PNG QUIET)
add_library(sylvite_image_io INTERFACE)
target_link_libraries(sylvite_image_io INTERFACE sylvite_runtime JPEG::JPEG PNG::PNG)
add_library(Sylvite::ImageIO ALIAS sylvite_image_io)
