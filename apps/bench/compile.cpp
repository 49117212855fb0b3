// Times the compilation of one generator. This same file is built against Sylvite and against
// Halide.
//
//   bench_compile GENERATOR TARGET [OBJECT]
//
// Without an object file to write, it only lowers. It prints the least seconds that this took, by
// the wall clock and on the processors, and the process's peak memory in bytes.
#include "Halide.h"
#include "bench/stopwatch.h"

#include <cstdio>
#include <string>

#include <sys/resource.h>

using namespace Halide;

int main(int argc, char** argv) try {
  if (argc != 3 && argc != 4) {
    std::fputs("usage: bench_compile GENERATOR TARGET [OBJECT]\n", stderr);
    return 2;
  }
  const std::string name = argv[1];
  const Target target(argv[2]);

  // Each round defines the pipeline again, so that nothing is remembered from the last.
  apps::Stopwatch watch;
  while (watch.total() < 0.1) {
    const auto generator = Internal::GeneratorRegistry::create(name, GeneratorContext(target));
    Pipeline pipeline = generator->build_pipeline();
    const std::vector<Argument> arguments = pipeline.infer_arguments();
    watch.time([&] {
      const Module module = pipeline.compile_to_module(arguments, name, target);
      if (argc == 4) module.compile({{OutputFileType::object, argv[3]}});
    });
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%s %ld\n", watch.least().c_str(), usage.ru_maxrss * 1024);
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
