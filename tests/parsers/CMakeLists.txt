# A libFuzzer program for each parser, as fuzz_<name>. Only `./dev sanitize` and `./dev fuzz` build
# them. Elsewhere the targets give lint and editors their flags.
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

add_library(fuzz_entry OBJECT EXCLUDE_FROM_ALL entry.cpp)
target_include_directories(fuzz_entry PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(fuzz_entry PUBLIC SYLVITE_SOURCE="${PROJECT_SOURCE_DIR}")
target_link_libraries(fuzz_entry PUBLIC sylvite_core)
target_link_options(fuzz_entry INTERFACE -fsanitize=fuzzer)

# sylvite_parser_fuzzer(<name> [SOURCES <file>...] [USES <library>...])
function(sylvite_parser_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp ${arg_SOURCES})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_entry ${arg_USES})
endfunction()

# CI runs this one, and has no time to build the prover beside the parser.
set(rule_parser format.cpp instantiate.cpp parse_rules.cpp spacing.cpp)
list(TRANSFORM rule_parser PREPEND ${PROJECT_SOURCE_DIR}/rulegen/)
sylvite_parser_fuzzer(rules SOURCES token_mutator.cpp ${rule_parser})
target_include_directories(fuzz_rules PRIVATE
                           $<TARGET_PROPERTY:sylvite_rulegen,INTERFACE_INCLUDE_DIRECTORIES>)

sylvite_parser_fuzzer(ir SOURCES token_mutator.cpp)
sylvite_parser_fuzzer(target USES sylvite)
sylvite_parser_fuzzer(pipeline SOURCES ../serialization/samples.cpp document_mutator.cpp
                      USES sylvite nlohmann_json::nlohmann_json ZLIB::ZLIB)
sylvite_parser_fuzzer(schedule SOURCES document_mutator.cpp
                      USES sylvite nlohmann_json::nlohmann_json)

# libFuzzer is guided by the coverage of the parsers, and not of what runs after them.
if(SYLVITE_SANITIZER STREQUAL address)
  set(guided -fsanitize=fuzzer-no-link -O1)
  target_compile_options(sylvite_core PRIVATE ${guided})
  target_compile_options(fuzz_rules PRIVATE ${guided})
  set(parsers codegen/target_string.cpp frontend/serialization/*.cpp frontend/tuner/script/*.cpp)
  list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB parsers ${parsers})
  set_property(SOURCE ${parsers} TARGET_DIRECTORY sylvite_codegen sylvite_frontend
               PROPERTY COMPILE_OPTIONS ${guided})
endif()
