# Read by find_package(Halide) when Halide_DIR is this folder. It offers Sylvite under the names of
# Halide's package, and lies where it cannot hide an installed Halide from a search.

include(CMakeFindDependencyMacro)
find_dependency(Sylvite PATHS ${CMAKE_CURRENT_LIST_DIR}/.. NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

function(_sylvite_offer_as halide_name name)
  if(TARGET Sylvite::${name} AND NOT TARGET Halide::${halide_name})
    add_library(Halide::${halide_name} ALIAS Sylvite::${name})
  endif()
endfunction()
_sylvite_offer_as(Halide Halide)
_sylvite_offer_as(Generator Generator)
_sylvite_offer_as(Runtime Runtime)
_sylvite_offer_as(Tools Runtime)
_sylvite_offer_as(ImageIO ImageIO)
_sylvite_offer_as(RunGenMain Driver)

_sylvite_cmake_target(Halide_CMAKE_TARGET)
set(Halide_HOST_TARGET host)
if(NOT Halide_TARGET AND CMAKE_CROSSCOMPILING)
  set(Halide_TARGET ${Halide_CMAKE_TARGET})
elseif(NOT Halide_TARGET)
  set(Halide_TARGET host)
endif()

# These are macros, so that the variables which they set are their caller's.

macro(add_halide_generator name)
  # The first three options serve cross builds, which need no help here.
  cmake_parse_arguments(_sylvite "" "PACKAGE_NAME;PACKAGE_NAMESPACE;EXPORT_FILE" "" ${ARGN})
  sylvite_add_generator(${name} ${_sylvite_UNPARSED_ARGUMENTS})
endmacro()

macro(add_halide_library)
  set(Sylvite_TARGET ${Halide_TARGET})
  sylvite_add_library(${ARGV})
endmacro()

macro(add_halide_runtime)
  set(Sylvite_TARGET ${Halide_TARGET})
  sylvite_add_runtime(${ARGV})
endmacro()
