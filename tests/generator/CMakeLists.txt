add_library(generator_samples OBJECT samples/samples.cpp)
target_compile_options(generator_samples PRIVATE -O0)
target_link_libraries(generator_samples PUBLIC Sylvite::Halide)
sylvite_add_generator(sample_generators LINK_LIBRARIES generator_samples)

sylvite_add_library(sample_blur FROM sample_generators GENERATOR blur PARAMS radius=2)
sylvite_add_library(tuned_blur FROM sample_generators GENERATOR blur AUTOSCHEDULER Sylvite
                    PARAMS autoscheduler.budget_seconds=0 autoscheduler.parallelism=4
                    SCHEDULE tuned_schedule)
sylvite_add_runtime(sample_runtime FROM sample_generators)
sylvite_add_library(sample_pyramid FROM sample_generators GENERATOR pyramid NAMESPACE samples
                    USE_RUNTIME sample_runtime)

sylvite_test(generator generator_samples sample_blur tuned_blur sample_pyramid)
target_compile_definitions(test_generator PRIVATE SYLVITE_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
