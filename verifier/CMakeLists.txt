find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET GLOBAL z3)

# The order's fingerprint covers the prover too, but editing the order costs no proof of soundness.
file(GLOB order_sources CONFIGURE_DEPENDS *order* shrinking.* weight.*)
file(GLOB soundness_sources CONFIGURE_DEPENDS *.cpp *.h)
list(REMOVE_ITEM soundness_sources ${order_sources})
foreach(meaning IN ITEMS derived_operators.h evaluate.cpp op.cpp scalar.cpp)
  list(APPEND soundness_sources ${PROJECT_SOURCE_DIR}/ir/core/${meaning})
endforeach()

set(fingerprint ${CMAKE_CURRENT_BINARY_DIR}/generated/fingerprint.cpp)
add_custom_command(
  OUTPUT ${fingerprint}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${fingerprint} -Dfingerprint=${Z3_VERSION}
          "-Dsoundness_sources=${soundness_sources}" "-Dorder_sources=${order_sources}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/fingerprint.cmake
  DEPENDS fingerprint.cmake ${soundness_sources} ${order_sources}
  VERBATIM)

sylvite_layer(verifier USES core SOURCES ${fingerprint})
target_link_libraries(sylvite_verifier PRIVATE PkgConfig::Z3)
