# The release of Halide whose API this is. A project that asks for an earlier one is served too.
set(PACKAGE_VERSION 21.0.0)
if(PACKAGE_FIND_VERSION VERSION_LESS_EQUAL PACKAGE_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
