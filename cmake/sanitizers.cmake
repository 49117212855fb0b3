# Instruments the whole build for `./dev sanitize`. It needs clang.

set(SYLVITE_SANITIZER "" CACHE STRING "`address`, for ASan with UBSan, or `thread`, for TSan")

if(SYLVITE_SANITIZER STREQUAL address)
  # The check of function types reads a tag before the callee, which generated code does not have.
  set(checks -fsanitize=address,undefined -fno-sanitize=function)
  # Instrumented code is slow to optimise, so only the layers where tests spend their time are.
  set(hot sylvite_core sylvite_algebra sylvite_verifier sylvite_rulegen)
  set(level "$<IF:$<IN_LIST:$<TARGET_PROPERTY:NAME>,${hot}>,-O1,-O0>")
  add_compile_options(${checks} "${level}" -gline-tables-only -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(${checks})
elseif(SYLVITE_SANITIZER STREQUAL thread)
  # Its few tests take far less time than optimising the library would.
  add_compile_options(-fsanitize=thread -O0 -gline-tables-only)
  add_link_options(-fsanitize=thread)
elseif(SYLVITE_SANITIZER)
  message(FATAL_ERROR "SYLVITE_SANITIZER is `${SYLVITE_SANITIZER}`, not `address` or `thread`")
endif()
