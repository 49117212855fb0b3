find_program(RE2C re2c REQUIRED)
add_custom_command(
  OUTPUT lexer.cpp
  COMMAND ${RE2C} -W --no-generation-date ${CMAKE_CURRENT_SOURCE_DIR}/lexer.re -o lexer.cpp
  DEPENDS lexer.re
  VERBATIM)

sylvite_layer(core SOURCES ${CMAKE_CURRENT_BINARY_DIR}/lexer.cpp)
target_link_libraries(sylvite_core PUBLIC fmt::fmt Threads::Threads)
