# Proves the rules as part of the build.

set(SYLVITE_PROOF_CACHE ${PROJECT_BINARY_DIR}/proofs CACHE PATH
    "The folder that records which rules have passed. The environment variable overrides it.")
if(DEFINED ENV{SYLVITE_PROOF_CACHE})
  set(SYLVITE_PROOF_CACHE $ENV{SYLVITE_PROOF_CACHE})
endif()

# sylvite_check_rules(<variable> <file>...)
#
# Sets the variable to a file that is made only if every rule of the files passes `rulegen check`.
# A command in the same folder that emits their matchers must depend on it.
function(sylvite_check_rules variable)
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${variable}.proved)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND rulegen check --cache ${SYLVITE_PROOF_CACHE} ${ARGN}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS rulegen ${ARGN}
    COMMENT "Proving the rules"
    VERBATIM)
  set(${variable} ${stamp} PARENT_SCOPE)
endfunction()
