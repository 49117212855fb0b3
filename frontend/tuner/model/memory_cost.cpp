// A loop whose iterations fit in a cache brings in what it touches once. Otherwise each iteration
// brings in its own.
#include "frontend/tuner/model/cost.h"

namespace sylvite::tuner {
namespace {

constexpr double line_bytes = 64;

double chance_of_eviction(double bytes, const Cache& cache) {
  return std::clamp((bytes / cache.bytes - 0.5) / 0.75, 0.0, 1.0);
}

double working_set(const Level& level) {
  double bytes = 0;
  for (const Touch& touch : level.touches) {
    bytes += std::max(touch.bytes, touch.runs * line_bytes) + touch.runs * line_bytes / 2;
  }
  return bytes;
}

/// What it brings in if it all fits. A small buffer is left in the cache by whoever used it last.
double first_touches(const Graph& graph, const Level& level, const Cache& cache) {
  double bytes = 0;
  for (const Touch& touch : level.touches) {
    if (touch.is_inner) continue;
    const Node& node = graph.nodes[touch.node];
    const double whole = node.bytes * node.points();
    const double is_cold = 0.25 + 0.75 * chance_of_eviction(2 * whole, cache);
    const double jumps = std::max(touch.bytes / std::max(touch.stream, line_bytes), touch.runs) - 1;
    bytes += is_cold * (touch.bytes + jumps * cache.run_bytes);
  }
  return bytes;
}

double bytes_brought(const Setting& setting, const Production& production, const Cache& cache) {
  const std::vector<Level>& levels = production.levels;
  const std::vector<Loop>& loops = production.nest.loops;
  // What the loops inside a level bring in, when they run once.
  double inside = first_touches(setting.graph, levels[0], cache);
  for (size_t i = 0;; ++i) {
    const double evicted = chance_of_eviction(working_set(levels[i]), cache);
    double iteration = inside;
    if (evicted > 0) {
      for (const Production* guest : levels[i].guests)
        iteration += bytes_brought(setting, *guest, cache);
    }
    const bool is_last = i == loops.size();
    const double once = first_touches(setting.graph, levels[is_last ? i : i + 1], cache);
    inside = std::lerp(once, std::max(once, iteration * (is_last ? 1 : loops[i].trips)), evicted);
    if (is_last) return inside;
  }
}

} // namespace

double memory_cycles(const Setting& setting, const Production& production, const Cache& cache) {
  return cache.miss * bytes_brought(setting, production, cache);
}

} // namespace sylvite::tuner
