# Read by find_package(Sylvite). docs/install.md lists the targets and functions that it defines.

include(CMakeFindDependencyMacro)
include(${CMAKE_CURRENT_LIST_DIR}/SylviteLibraries.cmake)

find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/SylviteRuntimeTargets.cmake)

_sylvite_stand_in_for_compiler(_sylvite_is_foreign)
if(_sylvite_is_foreign)
  # Only a program that links Sylvite::ImageIO needs these.
  find_package(JPEG QUIET)
  find_package(PNG QUIET)
else()
  find_dependency(JPEG)
  find_dependency(PNG)
  include(${CMAKE_CURRENT_LIST_DIR}/SylviteTargets.cmake)
endif()
