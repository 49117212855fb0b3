# A generator must run on the machine that builds. So a cross build configures the same project
# again for that machine, in a folder of its own, and builds only the generators there.

include_guard(GLOBAL)
cmake_policy(VERSION 3.25)

# The `arch-bits-os` that CMake compiles for.
function(_sylvite_cmake_target result)
  string(TOLOWER "${CMAKE_SYSTEM_PROCESSOR}" arch)
  string(REGEX REPLACE "^(x86_64|amd64|i.86)$" x86 arch "${arch}")
  string(REGEX REPLACE "^(aarch64|arm.*)$" arm arch "${arch}")
  string(TOLOWER "${CMAKE_SYSTEM_NAME}" os)
  string(REPLACE darwin osx os "${os}")
  math(EXPR bits "8 * ${CMAKE_SIZEOF_VOID_P}")
  set(${result} ${arch}-${bits}-${os} PARENT_SCOPE)
endfunction()

# Whether programs are built for another processor, and so cannot link the compiler. If so, it gives
# the compiler's targets empty stand-ins, so that the declarations of generators are still valid.
function(_sylvite_stand_in_for_compiler is_foreign)
  set(${is_foreign} FALSE PARENT_SCOPE)
  if(CMAKE_CROSSCOMPILING AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
    set(${is_foreign} TRUE PARENT_SCOPE)
    foreach(name Sylvite::Sylvite Sylvite::Halide Sylvite::Generator)
      if(NOT TARGET ${name})
        add_library(${name} INTERFACE IMPORTED GLOBAL)
      endif()
    endforeach()
  endif()
endfunction()

# Writes the project's own options as an initial cache, since they may change what a generator does.
# CMake's variables and all paths are left out: they describe the other machine.
function(_sylvite_write_options file)
  get_cmake_property(names CACHE_VARIABLES)
  list(FILTER names EXCLUDE REGEX "^CMAKE_|_DIR$|_ROOT$")
  set(script "")
  foreach(name IN LISTS names)
    get_property(type CACHE ${name} PROPERTY TYPE)
    if(type MATCHES "BOOL|STRING|UNINITIALIZED")
      string(APPEND script "set(${name} [==[$CACHE{${name}}]==] CACHE STRING \"\" FORCE)\n")
    endif()
  endforeach()
  file(WRITE ${file}.new "${script}")
  file(COPY_FILE ${file}.new ${file} ONLY_IF_DIFFERENT)
endfunction()

function(_sylvite_configure_host_build folder)
  set(Sylvite_HOST_OPTIONS "" CACHE STRING "CMake options for the build of the generators")
  _sylvite_write_options(${folder}/options.cmake)
  set(options -G ${CMAKE_GENERATOR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
              -C ${folder}/options.cmake -DSYLVITE_HOST_PROGRAMS=${folder}/programs)
  if(Sylvite_SOURCE_DIR)
    list(APPEND options -DFETCHCONTENT_SOURCE_DIR_SYLVITE=${Sylvite_SOURCE_DIR})
  else()
    list(APPEND options -DSylvite_DIR=${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  endif()
  if(Halide_DIR)
    list(APPEND options -DHalide_DIR=${Halide_DIR})
  endif()
  set(target_settings CC CXX CFLAGS CXXFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE)
  list(TRANSFORM target_settings PREPEND --unset=)
  add_custom_command(
    OUTPUT ${folder}/configured
    COMMAND ${CMAKE_COMMAND} -E env ${target_settings} ${CMAKE_COMMAND} -S ${CMAKE_SOURCE_DIR}
            -B ${folder} --no-warn-unused-cli ${options} ${Sylvite_HOST_OPTIONS}
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}/configured
    DEPENDS ${folder}/options.cmake
    COMMENT "Configuring the generators for this machine"
    VERBATIM)
  add_custom_target(sylvite_host_build DEPENDS ${folder}/configured)
endfunction()

# Sets `needs` to the generator as built for this machine, and the target that builds it.
function(_sylvite_build_for_host needs name)
  set(folder ${CMAKE_BINARY_DIR}/sylvite-host)
  get_property(previous GLOBAL PROPERTY SYLVITE_LAST_HOST_STEP)
  if(NOT previous)
    _sylvite_configure_host_build(${folder})
    set(previous sylvite_host_build)
  endif()
  set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  add_custom_target(${name}.host
    COMMAND ${CMAKE_COMMAND} --build ${folder} --target ${name}.host
    BYPRODUCTS ${folder}/programs/${name}
    VERBATIM)
  # Two builds must not run in one folder at once.
  add_dependencies(${name}.host ${previous})
  set_property(GLOBAL PROPERTY SYLVITE_LAST_HOST_STEP ${name}.host)
  set(${needs} ${folder}/programs/${name} ${name}.host PARENT_SCOPE)
endfunction()

# The other side of the above: it puts the generator where the cross build expects it.
function(_sylvite_offer_to_cross_build name)
  if(SYLVITE_HOST_PROGRAMS)
    add_custom_command(
      OUTPUT ${SYLVITE_HOST_PROGRAMS}/${name}
      COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${name}> ${SYLVITE_HOST_PROGRAMS}/${name}
      DEPENDS ${ARGN}
      VERBATIM)
    add_custom_target(${name}.host DEPENDS ${SYLVITE_HOST_PROGRAMS}/${name})
  endif()
endfunction()
