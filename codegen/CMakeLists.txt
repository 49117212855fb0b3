find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
set(beside_llvm PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(SYLVITE_CLANG clang++ ${beside_llvm})
find_program(SYLVITE_LLVM_LINK llvm-link ${beside_llvm})
find_program(SYLVITE_OPT opt ${beside_llvm})

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# Adds a source that defines the std::string_view <name> as the bytes of the files, in order.
function(sylvite_embed name)
  set(source ${generated}/${name}.cpp)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} "-DINPUTS=${ARGN}" -DNAME=${name} -DOUTPUT=${source}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/runtime/embed.cmake
    DEPENDS ${ARGN} runtime/embed.cmake
    VERBATIM)
  set(embedded ${embedded} ${source} PARENT_SCOPE)
endfunction()

# The runtime is part of the library, for JIT code. For ahead-of-time code it is also compiled for
# each architecture, with the C symbols of runtime/object/, to bitcode and to an object.
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
file(GLOB object_sources CONFIGURE_DEPENDS runtime/object/*.cpp)
set_source_files_properties(${runtime_sources} PROPERTIES COMPILE_OPTIONS -ffreestanding)
set(abi_folder ${PROJECT_SOURCE_DIR}/ir/pipeline/include)
foreach(arch x86_64 aarch64)
  set(parts)
  foreach(source IN LISTS runtime_sources object_sources)
    cmake_path(GET source STEM name)
    set(part ${generated}/${name}.${arch}.bc)
    add_custom_command(
      OUTPUT ${part}
      COMMAND ${SYLVITE_CLANG} --target=${arch}-unknown-linux-gnu -std=c++20 -Os -fPIC
              -ffreestanding -nostdlibinc -fno-exceptions -fno-rtti -fno-ident
              -mno-outline-atomics -Wno-option-ignored -DSYLVITE_OBJECT_RUNTIME -I ${abi_folder}
              -I ${CMAKE_CURRENT_SOURCE_DIR}/include
              -MD -MF ${part}.d -emit-llvm -c ${source} -o ${part}
      DEPENDS ${source}
      DEPFILE ${part}.d
      VERBATIM)
    list(APPEND parts ${part})
  endforeach()

  set(whole ${generated}/runtime.${arch})
  add_custom_command(
    OUTPUT ${whole}.bc ${whole}.o
    COMMAND ${SYLVITE_LLVM_LINK} ${parts} -o ${whole}.bc
    COMMAND ${SYLVITE_OPT} -passes=internalize,default<Os>
            -internalize-public-api-list=halide_*,sylvite_* ${whole}.bc -o ${whole}.bc
    COMMAND ${SYLVITE_CLANG} --target=${arch}-unknown-linux-gnu -Os -fPIC -ffunction-sections
            -fdata-sections -fno-addrsig -c ${whole}.bc -o ${whole}.o
    DEPENDS ${parts}
    VERBATIM)
  sylvite_embed(${arch}_bitcode ${whole}.bc)
  sylvite_embed(${arch}_object ${whole}.o)
endforeach()

set(headers cpu_features.h metadata.h profiler.h runtime.h)
list(TRANSFORM headers PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/include/sylvite/)
sylvite_embed(runtime_headers ${abi_folder}/sylvite/abi.h ${headers})
sylvite_embed(python_extension_body ${CMAKE_CURRENT_SOURCE_DIR}/aot/python_extension.inc)

file(GLOB rules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/lift*.rules
     ${PROJECT_SOURCE_DIR}/rules/select_*.rules)
sylvite_check_rules(selection ${rules})
set(matchers ${generated}/lift.cpp ${generated}/select.cpp)
add_custom_command(
  OUTPUT ${matchers}
  COMMAND rulegen emit ${rules} -o ${generated}
  DEPENDS rulegen ${rules} ${selection}
  COMMENT "Writing the selection rules' matchers"
  VERBATIM)

file(GLOB parts CONFIGURE_DEPENDS aot/*.cpp explain/*.cpp loads/*.cpp)
sylvite_layer(codegen USES lowering SOURCES ${runtime_sources} ${parts} ${embedded} ${matchers})
target_include_directories(sylvite_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(sylvite_codegen PRIVATE LLVM ${CMAKE_DL_LIBS})
