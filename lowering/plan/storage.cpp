#include "lowering/plan/storage.h"

#include "ir/algebra/cancel.h"
#include "lowering/plan/skipping.h"
#include "lowering/provenance.h"
#include "lowering/stack_reserve.h"
#include "lowering/stages/parameters.h"
#include "lowering/statements.h"

#include <sylvite/abi.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

namespace sylvite::lowering {
namespace {

constexpr int64_t largest_automatic_fold = 1024;
constexpr int64_t long_row = 256;
constexpr int row_alignment = 32;
constexpr int least_padded_steps = 4;
constexpr int64_t always_on_stack = 256;
constexpr int64_t largest_automatic_on_stack = int64_t{64} << 10;
constexpr int64_t stack_budget = int64_t{1} << 20;

constexpr Obstacle meets_extern_stage{
    "an extern stage reads or writes it",
    "use `fold_storage`, if no call's region wraps round the fold"};
constexpr Obstacle holds_vectors{"it is innermost in memory, and vectors would wrap round a ring",
                                 "slide it along an outer dimension, or use `fold_storage`"};
constexpr Obstacle has_overrun{"a tail or an update writes outside the window",
                               "split that dimension with `TailStrategy::GuardWithIf`"};
constexpr Obstacle has_no_bound{"its window has no constant bound",
                                "state one with `fold_storage`, or give the Params a range"};
constexpr Obstacle is_too_long{"its window is too long to fold unasked", "use `fold_storage`"};

bool is_vectorized(const Nest* nest) {
  return std::any_of(nest->sites.begin(), nest->sites.end(),
                     [](const Site* site) { return site->loop->kind == ir::LoopKind::Vectorized; });
}

bool is_extern(const Nest* nest) {
  return nest->stage.func->is_extern();
}

/// Whether one vector runs from a row into the next, as in a merged loop.
bool spans_rows(const Nest* nest) {
  std::set<int> levels;
  for (size_t variable = 0; variable < nest->stage.variables.size(); ++variable) {
    const int level = nest->loops.level_of(variable);
    const bool is_vector = nest->sites[level]->loop->kind == ir::LoopKind::Vectorized;
    if (is_vector && !levels.insert(level).second) return true;
  }
  return false;
}

bool any_user(const Instance& instance, bool (*test)(const Nest*)) {
  const auto any = [&](const std::vector<Nest*>& nests) {
    return std::any_of(nests.begin(), nests.end(), test);
  };
  return any(instance.consumers) || std::any_of(instance.nests.begin(), instance.nests.end(), any);
}

bool has_reduction(const Nest* nest) {
  return std::ranges::any_of(nest->sites,
                             [](const Site* site) { return site->loop->is_reduction; });
}

/// Whether the remainder of a folded coordinate is taken just once for each long row, so that it
/// need not be as cheap as that of a power of two.
bool seldom_wraps(const Storage& storage, int dimension) {
  const int row = storage.func.schedule().storage_order.front();
  return row < dimension && storage.layout.shape[row].extent.facts().max >= long_row &&
         std::ranges::none_of(
             storage.instances,
             [](const Instance* instance) { return any_user(*instance, has_reduction); });
}

Expr rounded_up(Builder& builder, Expr extent, Expr step) {
  return builder.mul(builder.div(builder.add(builder.add(extent, step), -1), step), step);
}

/// How many elements of its narrowest component fill `row_alignment`.
int64_t row_step(const Storage& storage) {
  int bytes = row_alignment;
  for (const Symbol* buffer : storage.buffers) bytes = std::min(bytes, buffer->type.bytes());
  return row_alignment / bytes;
}

/// Long rows that are written in vectors start at aligned addresses, unless the user has laid them
/// out or merged them.
bool pads_rows(const Storage& storage, int dimension, Expr extent) {
  const Func& func = storage.func;
  const Instance& instance = *storage.instances.front();
  if (func.dimensions < 2 || func.schedule().storage_order.front() != dimension ||
      func.schedule().dimensions[dimension].storage_extent || storage.layout.folds[dimension] ||
      extent.facts().max < least_padded_steps * row_step(storage) ||
      any_user(instance, is_extern) || any_user(instance, spans_rows)) {
    return false;
  }
  return std::ranges::any_of(instance.nests.front(), [&](const Nest* nest) {
    const pipeline::Loop* loop = nest->sites[nest->loops.level_of(dimension)]->loop;
    return loop->kind == ir::LoopKind::Vectorized;
  });
}

} // namespace

StoragePlanner::StoragePlanner(Context& context, Regions& regions)
    : context_(context), builder_(context.builder), regions_(regions) {}

void StoragePlanner::lay_out(Storage& storage, const Box& touched) {
  const Func& func = storage.func;
  Layout& layout = storage.layout;
  Box box;
  for (const Interval& range : touched) box.push_back(regions_.without_promises()(range));
  box = regions_.name(func, storage.site, box, ".stored");

  for (int d = 0; d < func.dimensions; ++d) {
    const Expr fold = layout.folds.emplace_back(choose_fold(storage, d));
    const Expr extent = builder_.max(extent_of(builder_, box[d]), builder_.coordinate(0));
    layout.shape.push_back({box[d].min, fold ? fold : extent});
  }

  std::vector<Expr> extents = hoisted_extents(storage);
  choose_memory(storage, extents);
  Expr stride = builder_.coordinate(1);
  for (const int d : func.schedule().storage_order) {
    const auto named = [&](const char* field, Expr e) {
      return name_if_large(builder_, *storage.allocated_at, e,
                           [&] { return fmt::format("{}.{}.{}", func.name, field, d); });
    };
    layout.shape[d].stride = named("stride", stride);
    storage.allocated_extents.push_back(named("extent", extents[d]));
    stride = builder_.mul(layout.shape[d].stride, storage.allocated_extents.back());
  }
  if (const Expr is_used = is_accessed(builder_, storage);
      !is_used.is_true() && storage.memory == ir::Memory::Heap) {
    storage.allocated_extents.push_back(
        builder_.select(is_used, builder_.coordinate(1), builder_.coordinate(0)));
  }
  if (func.has_ring_buffer()) storage.allocated_extents.push_back(extents.back());
  storage.holds_two_windows = func.schedule().async && holds_two_windows(storage);
}

bool StoragePlanner::writes_exactly(Instance& instance, int dimension) {
  const Interval written = regions_.touched_by_itself(instance, instance.site)[dimension];
  return written == instance.region[dimension];
}

bool StoragePlanner::holds_two_windows(const Storage& storage) {
  Instance& instance = *storage.instances.front();
  if (!instance.two_windows || storage.allocated_at != &storage.site) return false;
  const auto& slides = instance.slides;
  const auto is_still = [](ir::Direction way) { return way == ir::Direction::Constant; };
  const int dimension =
      static_cast<int>(std::find_if_not(slides.begin(), slides.end(), is_still) - slides.begin());
  const Expr fold = storage.layout.folds[dimension];
  if (!fold) return true;
  const std::optional<int64_t> rows =
      upper_bound_at(context_.tracker, instance.two_windows, instance.site);
  return rows && *rows <= fold.facts().min && writes_exactly(instance, dimension);
}

Expr StoragePlanner::choose_fold(Storage& storage, int dimension) {
  const Func& func = storage.func;
  const pipeline::DimensionSchedule& schedule = func.schedule().dimensions[dimension];
  if (const Expr fold = context_.parameters->coordinate(schedule.fold)) {
    for (Instance* instance : storage.instances) check_fold(*instance, dimension, fold);
    return fold;
  }

  if (schedule.storage_extent) return {};
  int64_t most_rows = 1;
  for (Instance* instance : storage.instances) {
    if (instance->foldable.empty() || !instance->foldable[dimension]) return {};
    const auto give_up = [&](const Obstacle& obstacle) {
      storage.unfolded = {dimension, &obstacle};
      return Expr();
    };
    if (const Obstacle* obstacle = obstacle_to_fold(*instance, dimension))
      return give_up(*obstacle);
    const std::optional<int64_t> rows = rows_to_keep(*instance, dimension);
    if (!rows) return give_up(has_no_bound);
    if (*rows > largest_automatic_fold) return give_up(is_too_long);
    if (*rows < 1) return {};
    most_rows = std::max(most_rows, *rows);
  }
  if (seldom_wraps(storage, dimension)) return builder_.coordinate(most_rows);
  return builder_.coordinate(std::bit_ceil(static_cast<uint64_t>(most_rows)));
}

/// Null if nothing outside the window need be kept.
const Obstacle* StoragePlanner::obstacle_to_fold(Instance& instance, int dimension) {
  if (any_user(instance, is_extern)) return &meets_extern_stage;
  const bool is_innermost = instance.func.schedule().storage_order.front() == dimension;
  if (is_innermost && any_user(instance, is_vectorized)) return &holds_vectors;
  return writes_exactly(instance, dimension) ? nullptr : &has_overrun;
}

/// A bound on the size of the window along a dimension.
std::optional<int64_t> StoragePlanner::rows_to_keep(Instance& instance, int dimension) {
  // Without sliding, each visit computes its whole region, whose bounds may be the looser ones.
  const Points points = instance.slides.empty() ? Points::Required : Points::Window;
  const Interval window = regions_.needed(instance, instance.site, points)[dimension];
  const bool runs_ahead = instance.func.schedule().async && instance.two_windows;
  return upper_bound_at(context_.tracker,
                        runs_ahead ? instance.two_windows
                                   : extent_of(builder_, regions_.without_promises()(window)),
                        instance.site);
}

void StoragePlanner::check_fold(Instance& instance, int dimension, Expr fold) {
  const Func& func = instance.func;
  const SourceLocation location = func.schedule().dimensions[dimension].storage_location;
  const std::string what = fmt::format("`{}` of `{}`", func.function->args[dimension], func.name);
  Interval live = regions_.touched_by_itself(instance, instance.site)[dimension];
  if (!instance.slides.empty()) {
    // Rows must last from where the window has got to, back to the first that is still needed.
    const Interval needed = regions_.needed(instance, instance.site, Points::Required)[dimension];
    const ir::Direction way = instance.slides[dimension];
    const Interval both = ir::hull(builder_, live, needed);
    live = {way == ir::Direction::Falling ? live.min : both.min,
            way == ir::Direction::Rising ? live.max : both.max};
  }
  const Expr extent = extent_of(builder_, regions_.without_promises()(live));
  const Expr fits =
      builder_.both(builder_.le(extent, fold), builder_.lt(builder_.coordinate(0), fold));
  check(builder_, instance.checks, fits, halide_error_code_fold_factor_too_small, location,
        {what + " is folded to ", fold, ", but ", extent, " must be stored at once",
         "\n  help: use a larger factor, or compute it at an inner loop"});
}

Expr StoragePlanner::padded_extent(Storage& storage, int dimension, Expr extent) {
  const Func& func = storage.func;
  const pipeline::DimensionSchedule& schedule = func.schedule().dimensions[dimension];
  if (const Expr bound = context_.parameters->coordinate(schedule.storage_extent)) {
    check(builder_, storage.checks, builder_.le(extent, bound),
          halide_error_code_storage_bound_too_small, schedule.storage_location,
          {fmt::format("the storage of `{}` of `{}` is bounded to ", func.function->args[dimension],
                       func.name),
           bound, ", but ", extent, " is needed"});
    extent = builder_.max(bound, builder_.coordinate(0));
  }
  if (Expr step = context_.parameters->coordinate(schedule.storage_alignment)) {
    step = builder_.max(step, builder_.coordinate(1));
    return rounded_up(builder_, extent, step);
  }
  return pads_rows(storage, dimension, extent)
             ? rounded_up(builder_, extent, builder_.coordinate(row_step(storage)))
             : extent;
}

/// The extent of each dimension and then of any ring buffer, in terms of the site that allocates.
std::vector<Expr> StoragePlanner::hoisted_extents(Storage& storage) {
  const Func& func = storage.func;
  std::vector<Expr> extents;
  for (int d = 0; d < func.dimensions; ++d) {
    Expr extent = padded_extent(storage, d, storage.layout.shape[d].extent);
    if (storage.allocated_at != &storage.site) {
      const std::optional<int64_t> constant =
          upper_bound_at(context_.tracker, extent, storage.site);
      const Expr cancelled = ir::cancel_correlated(builder_, extent);
      extent = regions_.lift(cancelled, storage.site, *storage.allocated_at).max;
      if (constant) {
        extent = builder_.min(extent ? extent : builder_.coordinate(*constant),
                              builder_.coordinate(*constant));
      }
      if (!extent) {
        ir::fail({.location = func.schedule().hoist.location,
                  .message = fmt::format("cannot hoist the storage of `{}`: the extent of `{}` has "
                                         "no bound there",
                                         func.name, func.function->args[d]),
                  .help = "state one with `bound_storage`"});
      }
      extent = builder_.max(extent, builder_.coordinate(0));
    }
    extents.push_back(extent);
  }
  if (func.has_ring_buffer()) {
    const Expr slots = context_.parameters->coordinate(func.schedule().ring_buffer);
    check(builder_, storage.checks, builder_.lt(builder_.coordinate(0), slots),
          halide_error_code_generic_error, func.function->location,
          {fmt::format("the ring buffer of `{}` has the size ", func.name), slots,
           ", which is not positive"});
    extents.push_back(builder_.max(slots, builder_.coordinate(1)));
  }
  return extents;
}

/// Small storage goes on the stack at its largest size, which also makes its strides constant.
void StoragePlanner::choose_memory(Storage& storage, std::vector<Expr>& extents) {
  const Func& func = storage.func;
  const MemoryType wanted = func.schedule().memory;
  if (wanted == MemoryType::Heap) return;

  ir::Integer bytes = 0;
  for (const Symbol* buffer : storage.buffers) bytes += buffer->type.bytes();
  std::vector<Expr> constants;
  for (const Expr extent : extents) {
    const std::optional<int64_t> bound =
        upper_bound_at(context_.tracker, extent, *storage.allocated_at);
    bytes = bound ? std::min<ir::Integer>(bytes * *bound, stack_budget + 1) : stack_budget + 1;
    if (bound) constants.push_back(builder_.coordinate(std::max<int64_t>(*bound, 0)));
  }
  const int64_t limit = wanted == MemoryType::Auto ? largest_automatic_on_stack : stack_budget;
  const bool fits =
      constants.size() == extents.size() &&
      (bytes <= always_on_stack || bytes <= std::min(limit, stack_budget - stack_bytes_));
  if (fits) {
    storage.memory = ir::Memory::Stack;
    stack_bytes_ += static_cast<int64_t>(bytes);
    extents = constants;
  } else if (wanted == MemoryType::Stack && constants.size() < extents.size()) {
    const int64_t reserved = stack_reserve * std::ssize(storage.buffers);
    if (stack_bytes_ + reserved > stack_budget) return;
    storage.memory = ir::Memory::Stack;
    stack_bytes_ += reserved;
  } else if (wanted == MemoryType::Register) {
    ir::fail({.location = func.function->location,
              .message = fmt::format("cannot store `{}` in registers: its size is not a small "
                                     "constant",
                                     func.name),
              .help = "compute it at an inner loop, or state its size with `bound_storage`"});
  }
}

} // namespace sylvite::lowering
