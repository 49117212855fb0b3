# The code generator compiles the `lift` and `select` sets. This layer has all the others.
set(sets simplify cancel solve bounds alignment monotonicity inequalities laws)
set(topics
    laws reduction_laws division_laws widening_laws rounding_laws sums division min_max comparisons
    logic conditionals casts bits vectors inequalities bounds bounds_of_data alignment monotonicity
    solve cancel)
list(TRANSFORM topics REPLACE ".+" ${PROJECT_SOURCE_DIR}/rules/\\0.rules OUTPUT_VARIABLE rules)
list(TRANSFORM sets REPLACE ".+" ${CMAKE_CURRENT_BINARY_DIR}/generated/\\0.cpp OUTPUT_VARIABLE matchers)

sylvite_check_rules(verified ${rules})
add_custom_command(
  OUTPUT ${matchers}
  COMMAND rulegen emit ${rules} -o ${CMAKE_CURRENT_BINARY_DIR}/generated
  DEPENDS rulegen ${rules} ${verified}
  COMMENT "Writing the matchers"
  VERBATIM)

sylvite_layer(algebra USES core SOURCES ${matchers})
