sylvite_test(aot sylvite fmt::fmt PNG::PNG JPEG::JPEG)
target_compile_definitions(test_aot PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                           SYLVITE_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
add_dependencies(test_aot sylvite_driver)
target_compile_definitions(test_aot PRIVATE DRIVER="$<TARGET_FILE:sylvite_driver>")

set(linker g++)
if(SYLVITE_SANITIZER)
  set(linker "${CMAKE_CXX_COMPILER} -fsanitize=${SYLVITE_SANITIZER},undefined")
endif()
set_property(SOURCE driver_test.cpp PROPERTY COMPILE_DEFINITIONS DRIVER_LINKER="${linker}")
