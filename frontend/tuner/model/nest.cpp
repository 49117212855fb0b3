#include "frontend/tuner/model/nest.h"

#include <bit>

namespace sylvite::tuner {
namespace {

double power_of_two_below(double value) {
  return std::exp2(std::floor(std::log2(value)));
}

} // namespace

int first_of(Dims dims) {
  return dims == 0 ? -1 : std::countr_zero(dims);
}

Nest::Nest(const Step& step, const Work& work, const Loops& choices, const Box& box, bool is_root,
           Dims guarded, const Machine& machine)
    : box(box), guarded(guarded) {
  choose_lanes(step, work, choices, machine);
  const double terms = reduction_dim >= 0 ? lanes[reduction_dim] : 1;
  choose_unrolling(step, choices, is_root, work.store.bytes / terms, machine);
  if (has(guarded, merged_dim)) this->guarded |= dim_bit(merged_into);
  for (int d = 0; d < step.rank; ++d) {
    const bool has_whole_periods = work.periods[d] > 1 && std::fmod(block(d), work.periods[d]) == 0;
    const bool has_whole_vectors =
        lanes[d] > 1 && work.grains[d] > 0 && std::fmod(work.grains[d], lanes[d]) == 0;
    if (d != merged_into && (has_whole_periods || has_whole_vectors)) aligned |= dim_bit(d);
  }
  add_loops(step, choices, is_root);
}

void Nest::choose_lanes(const Step& step, const Work& work, const Loops& choices,
                        const Machine& machine) {
  if (work.has_effects) return;
  if (choices.reduction_lanes > 1 && step.commutes && !step.scatters) {
    reduction_dim = first_of(step.ordered);
    double terms = box[reduction_dim].extent();
    if (choices.merged_dim == reduction_dim) {
      merged_dim = reduction_dim;
      merged_into = reduction_dim = first_of(step.ordered & ~dim_bit(merged_dim));
      lanes[merged_dim] = terms;
      terms *= box[reduction_dim].extent();
    }
    lanes[reduction_dim] = std::min<double>(choices.reduction_lanes, power_of_two_below(terms));
    if (merged_dim >= 0) lanes[reduction_dim] /= lanes[merged_dim];
  }
  if (!has(step.free, choices.vector_dim)) return;
  const int dim = choices.vector_dim;
  const int bytes = reduction_dim >= 0 ? work.store.bytes : work.narrowest;
  const double wanted = std::ldexp(machine.vector_bytes / bytes, choices.vector_scale);
  const double extent = box[dim].extent();
  const double most = power_of_two_below(has(guarded, dim) ? extent : 2 * extent - 1);
  if (std::min(wanted, most) < 2) return;
  vector_dim = dim;
  lanes[dim] = std::min(wanted, most);
  if (!has(step.free, choices.merged_dim) || choices.merged_dim == dim) return;
  merged_dim = choices.merged_dim;
  merged_into = dim;
  lanes[merged_dim] = box[merged_dim].extent();
}

void Nest::choose_unrolling(const Step& step, const Loops& choices, bool is_root, double bytes,
                            const Machine& machine) {
  const auto vectors_along = [&](int d) { return std::ceil(box[d].extent() / lanes[d]); };
  double vectors = 1;
  for (int d = 0; d < step.dim_count; ++d) vectors *= has(step.free, d) ? vectors_along(d) : 1;
  const double each = std::ceil(vector_lanes() * bytes / machine.vector_bytes);
  is_one_block = !is_root && vectors * each <= machine.registers;

  // An RVar's part of the block goes inside the RVars before it, unless they are all in the block.
  bool keeps_order = true;
  for (int d = 0; d < step.dim_count; ++d) {
    const int chosen = static_cast<int>(std::min<double>(choices.unroll[d], vectors_along(d)));
    if (has(step.free, d)) unroll[d] = is_one_block ? static_cast<int>(vectors_along(d)) : chosen;
    if (!has(step.ordered, d)) continue;
    if (keeps_order) unroll[d] = chosen;
    keeps_order &= has(step.constant, d) && unroll[d] > 1 && unroll[d] == box[d].extent();
  }
  if (merged_into >= 0) unroll[merged_into] = 1;
}

void Nest::add_loops(const Step& step, const Loops& choices, bool is_root) {
  // Loops that are expected to run once go outside, where they are in nobody's way.
  std::vector<Loop> once, tiles;
  for (const int d : choices.order) {
    if (!has(step.free, d) || d == merged_dim) continue;
    const double blocks = std::ceil(box[d].extent() / block(d));
    const double in_tile = std::ceil(choices.tile[d] / block(d));
    if (!is_root || in_tile == 0 || in_tile >= blocks) {
      (blocks > 1 ? loops : once).push_back({d, Tier::Blocks, blocks, block(d)});
      continue;
    }
    const double count = std::ceil(blocks / in_tile);
    (in_tile > 1 ? loops : once)
        .push_back({d, Tier::Blocks, blocks / count, block(d), in_tile > 1});
    tiles.push_back({d, Tier::Tiles, count, in_tile * block(d)});
  }
  auto at = loops.begin() + std::min<ptrdiff_t>(choices.reduction_depth, std::ssize(loops));
  for (int d = step.rank; d < step.dim_count; ++d) {
    if (!has(step.ordered, d) || d == merged_dim) continue;
    const bool is_whole = has(step.constant, d) && unroll[d] > 1 && unroll[d] == box[d].extent();
    const double blocks = std::ceil(box[d].extent() / block(d));
    at = loops.insert(at, {d, Tier::Blocks, blocks, block(d), !is_whole}) + 1;
  }
  for (const auto* outer : {&once, &tiles}) loops.insert(loops.end(), outer->begin(), outer->end());
  is_parallel = choices.is_parallel && !tiles.empty();
  merges_tiles = is_parallel && choices.merges_tiles && tiles.size() > 1;
  for (size_t i = 0; merges_tiles && i < tiles.size(); ++i) {
    merges_tiles = step.is_rvar(tiles[i].dim) == step.is_rvar(tiles[0].dim);
  }
}

double Nest::vector_lanes() const {
  double count = 1;
  for (const double along : lanes) count *= along;
  return std::round(count);
}

double Nest::tasks() const {
  if (!is_parallel) return 1;
  if (!merges_tiles) return loops.back().trips;
  double count = 1;
  for (const Loop& loop : loops) count *= loop.tier == Tier::Tiles ? loop.trips : 1;
  return count;
}

int Nest::level_of(const Place& place) const {
  auto loop = std::ranges::find_if(loops, [&](const Loop& one) {
    return place.dim < 0 ? one.tier == Tier::Tiles : one.dim == place.dim;
  });
  if (loop == loops.end() && place.dim >= 0) return -1;
  while (loop != loops.end() && !loop->exists) ++loop;
  return static_cast<int>(loop - loops.begin());
}

Box Nest::slice(int level) const {
  Box part = box;
  for (int i = static_cast<int>(loops.size()); i-- > level;) {
    Span& span = part[loops[i].dim];
    const double step = loops[i].step;
    const double first = span.min + std::floor((span.max - span.min) / 2 / step) * step;
    span = {first, std::min(first + std::max(step - 1, 0.0), span.max)};
  }
  return part;
}

} // namespace sylvite::tuner
