find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

sylvite_layer(rulegen USES verifier)
target_link_libraries(sylvite_rulegen PRIVATE nlohmann_json::nlohmann_json)

file(GLOB tool_sources CONFIGURE_DEPENDS tool/*.cpp tool/*.h)
add_executable(rulegen ${tool_sources})
target_link_libraries(rulegen PRIVATE sylvite_rulegen CLI11::CLI11)

# Optimising these header-only libraries takes far longer than it could ever save.
set_source_files_properties(report_json.cpp tool/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
