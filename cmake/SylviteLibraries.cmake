# The functions that run generators as part of a build. docs/generators.md describes them.

include_guard(GLOBAL)
cmake_policy(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/SylviteCrossBuilds.cmake)

set(Sylvite_TARGET "" CACHE STRING
    "The targets of a library that names none. By default `host`, or `cmake` in a cross build.")

# sylvite_add_generator(<name> [SOURCES] <file>... [LINK_LIBRARIES <library>...])
function(sylvite_add_generator name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK_LIBRARIES")
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE Sylvite::Generator ${arg_LINK_LIBRARIES})
  _sylvite_prepare_generator(${name})
endfunction()

# sylvite_add_library(<name> FROM <generator program, or its sources>...
#                     [GENERATOR <name>] [FUNCTION_NAME <name>] [NAMESPACE <namespace>]
#                     [PARAMS <name=value>...] [TARGETS <target>...] [FEATURES <feature>...]
#                     [FEATURES[<arch-bits-os>] <feature>...] [USE_RUNTIME <library>]
#                     [AUTOSCHEDULER <name>] [DEPENDS <file or target>...]
#                     [HEADER <variable>] [<kind of file, such as STMT> <variable>]...)
function(sylvite_add_library name)
  # Each further kind of file and its extension. Those of the first list are written for each target.
  set(per_target ASSEMBLY=.s BITCODE=.bc LLVM_ASSEMBLY=.ll STMT=.stmt STMT_HTML=.stmt.html
                 HLPIPE=.hlpipe REMARKS=.remarks SCHEDULE=.schedule.h)
  set(extras ${per_target} FUNCTION_INFO_HEADER=.function_info.h PYTHON_EXTENSION=.py.cpp
             REGISTRATION=.registration.cpp)
  list(TRANSFORM extras REPLACE "=.*" "" OUTPUT_VARIABLE kinds)
  string(REGEX MATCHALL "FEATURES\\[[-a-z0-9]*\\]" feature_keywords "${ARGN}")
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "GENERATOR;FUNCTION_NAME;NAMESPACE;USE_RUNTIME;AUTOSCHEDULER;HEADER;${kinds}"
    "FROM;PARAMS;TARGETS;FEATURES;DEPENDS;${feature_keywords}")
  _sylvite_refuse_unparsed()
  if(NOT arg_FROM)
    message(FATAL_ERROR "sylvite_add_library(${name}) needs FROM, with a generator or its sources")
  endif()
  foreach(option GENERATOR FUNCTION_NAME)
    if(NOT arg_${option})
      set(arg_${option} ${name})
    endif()
  endforeach()
  if(arg_NAMESPACE)
    string(PREPEND arg_FUNCTION_NAME ${arg_NAMESPACE}::)
    list(APPEND arg_FEATURES c_plus_plus_name_mangling)
  endif()
  if(arg_USE_RUNTIME)
    list(APPEND arg_FEATURES no_runtime)
  endif()
  if(arg_AUTOSCHEDULER)
    string(REGEX REPLACE ".*::" "" autoscheduler ${arg_AUTOSCHEDULER})
    list(APPEND arg_PARAMS autoscheduler=${autoscheduler})
  endif()

  _sylvite_targets(targets)
  set(base ${CMAKE_CURRENT_BINARY_DIR}/${name})
  _sylvite_file_stems(stems object_stems ${base} "${targets}")
  list(TRANSFORM object_stems APPEND .o OUTPUT_VARIABLE objects)

  set(emit c_header,object)
  set(outputs ${base}.h ${objects})
  foreach(extra kind IN ZIP_LISTS extras kinds)
    if(arg_${kind})
      set(files ${base})
      if(extra IN_LIST per_target)
        set(files ${stems})
      endif()
      string(REGEX REPLACE ".*=" "" extension ${extra})
      list(TRANSFORM files APPEND ${extension})
      list(APPEND outputs ${files})
      string(TOLOWER ${emit},${kind} emit)
      set(${arg_${kind}} ${files} PARENT_SCOPE)
    endif()
  endforeach()
  if(arg_HEADER)
    set(${arg_HEADER} ${base}.h PARENT_SCOPE)
  endif()

  _sylvite_find_generator(program prerequisites ${name}.generator ${arg_FROM})
  list(JOIN targets , target_list)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND ${program} -g ${arg_GENERATOR} -f ${arg_FUNCTION_NAME} -n ${name} -e ${emit}
            -o ${CMAKE_CURRENT_BINARY_DIR} target=${target_list} ${arg_PARAMS}
    DEPENDS ${prerequisites} ${arg_DEPENDS}
    COMMENT "Generating ${name} for ${target_list}"
    VERBATIM)
  _sylvite_library_of(${name} ${base}.h ${objects})
  target_include_directories(${name} INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
  if(arg_USE_RUNTIME)
    target_link_libraries(${name} INTERFACE ${arg_USE_RUNTIME})
  else()
    add_library(${name}.runtime ALIAS ${name})
  endif()
endfunction()

# sylvite_add_runtime(<name> [FROM <any generator program>] [TARGETS <target>...])
function(sylvite_add_runtime name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FROM" "TARGETS")
  _sylvite_refuse_unparsed()
  if(NOT arg_FROM)
    set(arg_FROM ${CMAKE_CURRENT_BINARY_DIR}/${name}.generator.cpp)
    file(CONFIGURE OUTPUT ${arg_FROM} CONTENT "// A runtime needs no generator.\n")
  endif()
  _sylvite_targets(targets)
  list(JOIN targets , target_list)
  _sylvite_find_generator(program prerequisites ${name}.generator ${arg_FROM})
  add_custom_command(
    OUTPUT ${name}.o
    COMMAND ${program} -r ${name} -e object -o ${CMAKE_CURRENT_BINARY_DIR} target=${target_list}
    DEPENDS ${prerequisites}
    VERBATIM)
  _sylvite_library_of(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
endfunction()

function(_sylvite_refuse_unparsed)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    list(JOIN arg_UNPARSED_ARGUMENTS " " words)
    message(FATAL_ERROR "`${words}` is not an option that Sylvite supports, in making `${name}`")
  endif()
endfunction()

function(_sylvite_library_of name)
  add_library(${name} STATIC ${ARGN})
  # CMake needs to be told a language. With C, a C program does not get the C++ library.
  if(CMAKE_C_COMPILER_LOADED)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  else()
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
  target_link_libraries(${name} INTERFACE Sylvite::Runtime)
endfunction()

# The caller's arg_TARGETS, each with its features.
function(_sylvite_targets result)
  set(targets ${arg_TARGETS})
  if(NOT targets)
    set(targets ${Sylvite_TARGET})
  endif()
  if(NOT targets AND CMAKE_CROSSCOMPILING)
    set(targets cmake)
  elseif(NOT targets)
    set(targets host)
  endif()
  string(REPLACE , ";" targets "${targets}")

  _sylvite_cmake_target(cmake_target)
  list(TRANSFORM targets REPLACE "^cmake" ${cmake_target})
  set(complete)
  foreach(target IN LISTS targets)
    string(REGEX REPLACE "^host" ${cmake_target} triple ${target})
    string(REGEX MATCH "^[^-]+-[^-]+-[^-]+" triple ${triple})
    set(specific "arg_FEATURES[${triple}]")
    string(JOIN - target ${target} ${arg_FEATURES} ${${specific}})
    list(APPEND complete ${target})
  endforeach()
  set(${result} ${complete} PARENT_SCOPE)
endfunction()

# The paths, with no extension, of the files of each target and of all the objects.
function(_sylvite_file_stems each_target objects base targets)
  set(stems ${base})
  set(shared)
  if(targets MATCHES ";")
    list(TRANSFORM targets PREPEND ${base}- OUTPUT_VARIABLE stems)
    set(shared ${base}_wrapper)
    if(NOT targets MATCHES "-no_runtime")
      list(APPEND shared ${base}_runtime)
    endif()
  endif()
  set(${each_target} ${stems} PARENT_SCOPE)
  set(${objects} ${stems} ${shared} PARENT_SCOPE)
endfunction()

# Sets what to run, and what to run it again after. Sources become a program named `new_name`.
function(_sylvite_find_generator program prerequisites new_name from)
  if(from MATCHES "\\.(cpp|cc|cxx)$" AND NOT TARGET ${from})
    sylvite_add_generator(${new_name} SOURCES ${from} ${ARGN})
    set(from ${new_name})
  elseif(ARGN OR NOT (TARGET ${from} OR (IS_ABSOLUTE ${from} AND EXISTS ${from})))
    message(FATAL_ERROR "FROM takes a target that is already defined, C++ sources, or the full "
                        "path of a program, and `${from}` is none of those")
  endif()

  set(needs ${from})
  if(TARGET ${from})
    get_target_property(original ${from} ALIASED_TARGET)
    if(original)
      set(from ${original})
    endif()
    get_target_property(is_imported ${from} IMPORTED)
    if(is_imported)
      set(from $<TARGET_FILE:${from}>)
      list(APPEND needs ${from})
    else()
      _sylvite_prepare_generator(${from})
      get_target_property(needs ${from} SYLVITE_PREREQUISITES)
      list(GET needs 0 from)
    endif()
  endif()
  set(${program} ${from} PARENT_SCOPE)
  set(${prerequisites} ${needs} PARENT_SCOPE)
endfunction()

# Records in SYLVITE_PREREQUISITES the program to run, and then whatever else it needs.
function(_sylvite_prepare_generator name)
  get_target_property(known ${name} SYLVITE_PREREQUISITES)
  if(known)
    return()
  endif()
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES Sylvite::Generator)
  if(CMAKE_CROSSCOMPILING)
    _sylvite_build_for_host(needs ${name})
  else()
    set(needs ${name} $<TARGET_FILE:Sylvite::Sylvite>)
    _sylvite_offer_to_cross_build(${name} ${needs})
  endif()
  set_property(TARGET ${name} PROPERTY SYLVITE_PREREQUISITES ${needs})
endfunction()
