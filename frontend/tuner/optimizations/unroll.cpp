// Unrolls loops into a block, whose copies share their loads and keep their sums in registers.
#include "frontend/tuner/optimizations/optimization.h"

namespace sylvite::tuner {
namespace {

class Unroll : public LoopOptimization {
  std::vector<Loops> choices(const Subject& subject) const override {
    std::vector<Loops> all;
    for (const int d : subject.dims(subject.step.free | subject.step.ordered)) {
      const double extent = subject.extent(d);
      std::vector<int> factors{1, 2};
      if (d != subject.loops.vector_dim) factors.insert(factors.end(), {4, 8});
      if (extent > 2 && extent <= 9) factors.push_back(static_cast<int>(extent));
      if (subject.work->periods[d] > 2) factors.push_back(subject.work->periods[d]);
      for (const int factor : factors) {
        if (factor <= extent && factor != subject.loops.unroll[d])
          all.emplace_back(subject.loops).unroll[d] = factor;
      }
    }
    if (has_reduction(subject)) add_register_tiles(subject, all);
    return all;
  }

  /// The definition is one, or encloses one.
  static bool has_reduction(const Subject& subject) {
    const Graph& graph = subject.candidate.graph();
    return subject.step.ordered != 0 ||
           std::ranges::any_of(subject.candidate.arrangement().guests[subject.stage],
                               [&](int guest) { return graph.nodes[guest].stage_count > 1; });
  }

  /// Several vectors by several points along another loop. Neither gains much without the other.
  static void add_register_tiles(const Subject& subject, std::vector<Loops>& all) {
    const int along = subject.loops.vector_dim;
    Loops loops = subject.loops;
    for (const int d : subject.dims(subject.step.free)) loops.unroll[d] = 1;
    for (int vectors = 1; vectors <= (along < 0 ? 1 : 4); ++vectors) {
      if (along >= 0) loops.unroll[along] = vectors;
      all.push_back(loops);
      for (const int d : subject.dims(subject.step.free & ~dim_bit(along))) {
        for (const int rows : {2, 3, 4, 5, 6, 7, 8, 12}) {
          if (rows > subject.extent(d) || vectors * rows > subject.candidate.machine().registers)
            break;
          all.emplace_back(loops).unroll[d] = rows;
        }
      }
    }
  }
};

const Unroll instance;

} // namespace

const Optimization& unroll = instance;

} // namespace sylvite::tuner
