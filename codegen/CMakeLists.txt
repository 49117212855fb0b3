find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
set(beside_llvm PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(SYLVITE_CLANG clang++ ${beside_llvm})
find_program(SYLVITE_LLVM_LINK llvm-link ${beside_llvm})
find_program(SYLVITE_OPT opt ${beside_llvm})

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# The runtime is part of the library, for JIT code. For object files it is also compiled to bitcode
# for each architecture, with its C symbols.
file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
set(abi_folder ${PROJECT_SOURCE_DIR}/ir/pipeline/include)
foreach(arch x86_64 aarch64)
  set(parts)
  foreach(source IN LISTS runtime_sources)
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
    OUTPUT ${whole}.cpp
    COMMAND ${SYLVITE_LLVM_LINK} ${parts} -o ${whole}.bc
    COMMAND ${SYLVITE_OPT} -passes=internalize,default<Os>
            -internalize-public-api-list=halide_*,sylvite_* ${whole}.bc -o ${whole}.bc
    COMMAND ${CMAKE_COMMAND} -DINPUT=${whole}.bc -DNAME=${arch}_runtime -DOUTPUT=${whole}.cpp
            -P ${CMAKE_CURRENT_SOURCE_DIR}/runtime/embed.cmake
    DEPENDS ${parts} runtime/embed.cmake
    VERBATIM)
  list(APPEND embedded_runtimes ${whole}.cpp)
endforeach()
list(FILTER runtime_sources EXCLUDE REGEX "object_symbols\\.cpp$")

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

sylvite_layer(codegen USES lowering SOURCES ${runtime_sources} ${embedded_runtimes} ${matchers})
target_include_directories(sylvite_codegen SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(sylvite_codegen PRIVATE LLVM ${CMAKE_DL_LIBS})
