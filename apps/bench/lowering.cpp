// Times the lowering of one pipeline. This same file is built against Sylvite and against Halide.
//
//   bench_lowering pyramid|chain|graph SIZE
//
// It prints the least processor seconds that lowering took, and the process's peak memory in bytes.
#include "Halide.h"

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include <sys/resource.h>

using namespace Halide;

namespace {

const Var x("x"), y("y"), xi("xi"), yi("yi");

Func downsample(const Func& fine, std::vector<Func>& stages) {
  Func rows, coarse;
  rows(x, y) = fine(x, 2 * y - 1) + 3 * (fine(x, 2 * y) + fine(x, 2 * y + 1)) + fine(x, 2 * y + 2);
  coarse(x, y) =
      (rows(2 * x - 1, y) + 3 * (rows(2 * x, y) + rows(2 * x + 1, y)) + rows(2 * x + 2, y)) / 64;
  rows.compute_at(coarse, y).vectorize(x, 8);
  stages.push_back(coarse);
  return coarse;
}

Func upsample(const Func& coarse) {
  Func rows, fine;
  rows(x, y) = 0.25F * coarse(x / 2 - 1 + 2 * (x % 2), y) + 0.75F * coarse(x / 2, y);
  fine(x, y) = 0.25F * rows(x, y / 2 - 1 + 2 * (y % 2)) + 0.75F * rows(x, y / 2);
  return fine;
}

/// Takes an image apart into a Laplacian pyramid, boosts each level and puts it together again.
Func pyramid(const ImageParam& input, int levels) {
  std::vector<Func> stages;
  std::vector<Func> gaussian{BoundaryConditions::repeat_edge(input)};
  for (int level = 1; level < levels; ++level)
    gaussian.push_back(downsample(gaussian.back(), stages));

  Func image = gaussian.back();
  for (int level = levels - 2; level >= 0; --level) {
    Func finer;
    const Expr detail = gaussian[level](x, y) - upsample(gaussian[level + 1])(x, y);
    finer(x, y) = upsample(image)(x, y) + clamp(1.5F * detail, -0.25F, 0.25F);
    stages.push_back(image = finer);
  }
  for (Func& stage : stages) stage.compute_root().vectorize(x, 8).parallel(y, 8);
  return image;
}

/// Stencils in a row. Every fourth is tiled and stored whole, with the rest computed in its tiles.
Func chain(const ImageParam& input, int length) {
  Func last = BoundaryConditions::repeat_edge(input);
  std::vector<Func> producers;
  for (int stage = 1; stage <= length; ++stage) {
    Func next;
    next(x, y) = (last(x - 1, y) + last(x + 1, y) + last(x, y - 1) + last(x, y + 1)) / 4;
    last = next;
    if (stage % 4 != 0 && stage != length) {
      producers.push_back(next);
      continue;
    }
    next.compute_root().tile(x, y, xi, yi, 64, 32).vectorize(xi, 8).parallel(y);
    for (Func& producer : producers) producer.compute_at(next, x).vectorize(x, 8);
    producers.clear();
  }
  return last;
}

/// One expression in which each level uses both values of the last: as a tree, 2^depth nodes.
Func graph(const ImageParam& input, int depth) {
  Expr a = input(x, y), b = input(x + 1, y);
  for (int level = 0; level < depth; ++level) {
    const Expr next = a * b + static_cast<float>(level);
    b = min(a, b) - next;
    a = next;
  }
  Func result;
  result(x, y) = a + b;
  return result.vectorize(x, 8);
}

double processor_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

} // namespace

int main(int argc, char** argv) {
  const std::map<std::string, Func (*)(const ImageParam&, int)> pipelines{
      {"pyramid", pyramid}, {"chain", chain}, {"graph", graph}};
  if (argc != 3 || !pipelines.contains(argv[1]) || std::atoi(argv[2]) < 2) {
    std::fputs("usage: bench_lowering pyramid|chain|graph SIZE, with a SIZE of 2 or more\n",
               stderr);
    return 2;
  }

  // Each round defines the pipeline again, so that nothing is remembered from the last.
  double best = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 10 && (round < 2 || processor_seconds() < 1); ++round) {
    const ImageParam input(Float(32), 2, "input");
    Func output = pipelines.at(argv[1])(input, std::atoi(argv[2]));
    const double start = processor_seconds();
    output.compile_to_module({input}, "benchmark", get_host_target());
    best = std::min(best, processor_seconds() - start);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.6f %ld\n", best, usage.ru_maxrss * 1024);
}
