// Cuts a Func at the root into tiles, for the caches and for the cores.
#include "frontend/tuner/optimizations/optimization.h"

namespace sylvite::tuner {
namespace {

class Tile : public LoopOptimization {
  std::vector<Loops> choices(const Subject& subject) const override {
    if (subject.place.kind != Place::Kind::Root) return {};
    std::vector<Loops> all;
    Loops untiled = subject.loops;
    untiled.tile = {};
    for (const int d : subject.dims(subject.step.free)) {
      const double extent = std::min(subject.extent(d), 1e9);
      const bool is_only_tile =
          std::ranges::count(subject.loops.tile, 0) + (subject.loops.tile[d] != 0) == max_dims;
      if (subject.loops.tile[d] != 0) all.emplace_back(subject.loops).tile[d] = 0;
      // Equal parts leave no small tile at the end. A size below a block stands for one block.
      const double growth = extent > 1 << 13 ? 4 : 2;
      for (double size = extent; size > 1;) {
        size = std::ceil(size / growth);
        if (d == subject.loops.vector_dim && size < 8) size = 1;
        all.emplace_back(subject.loops).tile[d] = static_cast<int>(size);
        if (!is_only_tile) all.emplace_back(untiled).tile[d] = static_cast<int>(size);
      }
    }
    return all;
  }
};

const Tile instance;

} // namespace

const Optimization& tile = instance;

} // namespace sylvite::tuner
