find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(fuzz ${sources})
# Unoptimised copies of inline functions would take the place of the compiler's own.
target_compile_options(fuzz PRIVATE -O1)
target_include_directories(fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tests)
set_target_properties(fuzz PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(fuzz PRIVATE sylvite_frontend CLI11::CLI11)
add_test(NAME fuzz COMMAND fuzz --count 30)
add_test(NAME fuzz_quick COMMAND fuzz --quick --seed 1000 --count 150)
add_test(NAME fuzz_reductions COMMAND fuzz --reductions --quick --count 200)
add_test(NAME fuzz_autotuner COMMAND fuzz --autotuner --quick --count 40)
