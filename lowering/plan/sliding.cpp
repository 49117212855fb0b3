#include "lowering/plan/sliding.h"

#include "ir/algebra/substitute.h"
#include "lowering/provenance.h"

#include <algorithm>
#include <set>

namespace sylvite::lowering {
namespace {

using ir::Direction;

constexpr Obstacle depends_on_data{"its region depends on data", ""};
constexpr Obstacle shares_loop{"`compute_with` shares that loop with another stage",
                               "compute it at a loop that is not shared"};
constexpr Obstacle moves_diagonally{
    "more than one of its dimensions moves with that loop",
    "compute it at a loop over one dimension, or use `hoist_storage` just to share the memory"};
constexpr Obstacle is_scattered_along{"an update may write anywhere along the dimension that moves",
                                      "give that dimension a pure Var in every update"};
constexpr Obstacle may_turn_back{"its region could not be shown to move in one direction", ""};
constexpr Obstacle cannot_keep_overlap{
    "the overlap would have to last along a dimension that is folded, or that an update scatters "
    "over",
    "store it inside that loop"};
constexpr Obstacle may_lack_overlap{
    "the loops or guards in between differ from one iteration to the next",
    "compute it at that loop itself"};

bool uses(const Interval& interval, const Symbol* variable) {
  return ir::uses(interval.min, variable) || ir::uses(interval.max, variable);
}

/// A loop slides the window if only one dimension moves with it, and that one never moves back.
/// Then the iteration before, with the same values of all inner loops, has left the overlap.
class Slider {
public:
  Slider(Context& context, Regions& regions, Instance& instance)
      : builder_(context.builder), tracker_(context.tracker), regions_(regions),
        instance_(instance), expand_(builder_) {
    for (Site* site = &instance.site; site != &instance.storage->site; site = site->parent) {
      sites_.push_back(site);
      // Instances that share storage could overwrite each other's windows between their nests.
      if (site->condition && instance.storage->instances.size() > 1) break;
    }
  }

  void run() {
    const Box& window = regions_.needed(instance_, instance_.site, Points::Window);
    for (auto site = sites_.rbegin(); site != sites_.rend(); ++site) {
      for (const Stmt& stmt : (*site)->bindings) {
        const auto* let = stmt.as<ir::Let>();
        if (let && !let->symbol->is_buffer()) expand_.bind(let->symbol, expanded(let->value));
      }
    }
    for (const Interval& range : window) {
      window_.push_back(expanded(range));
      if (!range_reads_memory(window_.back())) continue;
      if (instance_.site.variable) give_up(instance_.site, depends_on_data);
      return;
    }

    Box region = window;
    std::vector<Direction> slides(window.size(), Direction::Constant);
    bool slid = false;
    // In the early iterations of a loop, only a window that slides along it has valid inputs.
    const size_t count = instance_.site.warm_from ? 1 : sites_.size();
    for (size_t i = 0; i < count; ++i) {
      if (sites_[i]->is_shared()) {
        give_up(*sites_[i], shares_loop);
        break;
      }
      slid |= slide_along(i, region, slides);
    }
    for (size_t d = 0; d < window_.size(); ++d) {
      instance_.foldable.push_back(!pinned_.contains(d) && moves_inside(sites_.size(), window_[d]));
    }
    if (!slid) return;
    // What an outer loop leaves for later lies on both sides of a window that moves inside it.
    for (const size_t d : pinned_) slides[d] = Direction::Unknown;
    instance_.region = region;
    instance_.slides = slides;
  }

private:
  bool give_up(const Site& site, const Obstacle& obstacle) {
    if (!instance_.unslid.second) instance_.unslid = {&site, &obstacle};
    return false;
  }

  static bool range_reads_memory(const Interval& range) {
    return range.min.has(ir::ReadsMemory) || range.max.has(ir::ReadsMemory);
  }

  Expr expanded(Expr e) { return expand_(regions_.without_promises()(e)); }
  Interval expanded(const Interval& range) { return {expanded(range.min), expanded(range.max)}; }

  bool is_pure_throughout(int dimension) const {
    const auto& stages = instance_.func.stages;
    return std::all_of(stages.begin(), stages.end(),
                       [&](const Stage& stage) { return stage.pure_variable(dimension); });
  }

  bool moves_inside(size_t loop, const Interval& range) const {
    return std::any_of(
        sites_.begin(), sites_.begin() + static_cast<ptrdiff_t>(loop),
        [&](const Site* site) { return site->variable && uses(range, site->variable); });
  }

  /// The one dimension that moves with the loop. If none does, any that can be emptied will do.
  std::optional<int> find_dimension(const Symbol* variable) const {
    std::optional<int> moving;
    std::optional<int> pure;
    for (int d = 0; d < std::ssize(window_); ++d) {
      if (is_pure_throughout(d)) pure = d;
      if (!uses(window_[d], variable)) continue;
      if (moving || pure != d) return std::nullopt;
      moving = d;
    }
    return moving ? moving : pure;
  }

  /// What is computed for a tail that runs past a consumer's region may be junk, and if that region
  /// moves, a later iteration would take it for the real thing.
  bool has_moving_tail(const Nest& consumer, const Symbol* variable) {
    const Box required = consumer.loops.intervals(-1, Points::Required);
    const Box read = consumer.loops.intervals(-1, Points::Read);
    for (size_t i = 0; i < read.size(); ++i) {
      if (read[i] != required[i] && uses(expanded(required[i]), variable)) return true;
    }
    return false;
  }

  /// When the `previous` visit to the site did not happen.
  /// Null if that cannot be said.
  Expr starts_afresh(size_t loop, ir::Substitution& previous, bool keeps_inner_loops) {
    const Symbol* const variable = sites_[loop]->variable;
    const bool waits = loop > 0 && sites_[loop]->warm_from;
    Expr afresh = builder_.le(builder_.variable(variable),
                              waits ? sites_[loop]->warm_from : sites_[loop]->range.min);
    MarkRemover without_likely(builder_, Op::Likely);
    for (size_t i = 0; i <= loop; ++i) {
      const Site& site = *sites_[i];
      const Interval range = expanded(site.range);
      if (i < loop && site.variable && (uses(range, variable) || range_reads_memory(range)))
        return {};
      const Nest& owner = *site.owners.front();
      const bool may_be_skipped = owner.instance.is_needed_here != owner.instance.is_needed;
      if (i < loop && owner.level_of(site) == 0 &&
          (may_be_skipped || has_moving_tail(owner, variable)))
        return {};
      for (const Guard& guard : owner.guards) {
        if (guard.level != owner.level_of(site)) continue;
        const Expr condition = expanded(without_likely(guard.condition));
        const Direction way = ir::direction(builder_, condition, variable);
        if (keeps_inner_loops && (way == Direction::Constant || way == Direction::Falling))
          continue;
        afresh = builder_.either(afresh, builder_.negate(previous(condition)));
      }
    }
    return afresh;
  }

  /// Keeps the early iterations to the first proper window, and asks for enough of them to fill it
  /// even if the window moves only every other iteration.
  void warm_up(Interval& part, const Interval& window, bool rises) {
    constexpr int64_t longest_warm_up = 256;
    Site& site = instance_.site;
    ir::Substitution at_start(builder_);
    at_start.bind(site.variable, expanded(site.warm_from));
    part = ir::intersection(builder_, part,
                            rises ? Interval{at_start(window.min), {}}
                                  : Interval{{}, at_start(window.max)});
    const std::optional<int64_t> rows = upper_bound_at(tracker_, extent_of(builder_, window), site);
    site.warm_up_needed =
        std::max(site.warm_up_needed, 2 * std::min(rows.value_or(0), longest_warm_up));
  }

  Direction find_direction(const Interval& window, const Symbol* variable) const {
    const Direction min = ir::direction(builder_, window.min, variable);
    const Direction max = ir::direction(builder_, window.max, variable);
    if (min == Direction::Constant && max == Direction::Constant) return Direction::Rising;
    if (min == Direction::Constant || max == Direction::Constant || min == max) {
      return min == Direction::Constant ? max : min;
    }
    return Direction::Unknown;
  }

  /// The dimensions that move inside a loop, and so cannot be folded if the window slides along it.
  /// Empty if the user has folded one of them, or an update may write anywhere along one.
  std::optional<std::vector<size_t>> dimensions_to_pin(size_t loop) const {
    std::vector<size_t> moving;
    for (size_t d = 0; d < window_.size(); ++d) {
      if (!moves_inside(loop, window_[d])) continue;
      if (instance_.func.schedule().dimensions[d].fold ||
          !is_pure_throughout(static_cast<int>(d))) {
        return std::nullopt;
      }
      moving.push_back(d);
    }
    return moving;
  }

  bool slide_along(size_t loop, Box& region, std::vector<Direction>& slides) {
    const Site& site = *sites_[loop];
    if (!site.variable) return false;
    const auto run = std::exchange(run_, std::nullopt);
    const std::optional<int> found = find_dimension(site.variable);
    if (!found) {
      const auto moves = [&](const Interval& range) { return uses(range, site.variable); };
      return give_up(site, std::ranges::count_if(window_, moves) > 1 ? moves_diagonally
                                                                     : is_scattered_along);
    }
    const int d = *found;
    const Interval& window = window_[d];
    const bool moves = uses(window, site.variable);
    const Direction way = find_direction(window, site.variable);
    if (way == Direction::Unknown) return give_up(site, may_turn_back);
    const bool rises = way == Direction::Rising;

    // The outer half of a split carries on from the last iteration of the inner half.
    const bool carries_on = moves && slides[d] != Direction::Constant;
    if (carries_on && (!run || run->second != d || slides[d] != way)) return false;
    const auto to_pin = carries_on ? std::vector<size_t>() : dimensions_to_pin(loop);
    if (!to_pin) return give_up(site, cannot_keep_overlap);

    ir::Substitution previous(builder_);
    ir::Substitution first(builder_);
    previous.bind(site.variable, builder_.add(builder_.variable(site.variable), -1));
    if (carries_on) {
      const Site& inner = *sites_[run->first];
      previous.bind(inner.variable, expanded(inner.range.max));
      first.bind(inner.variable, expanded(inner.range.min));
    }
    Expr afresh = starts_afresh(loop, previous, !carries_on);
    if (!afresh) return give_up(site, may_lack_overlap);
    const Interval before{previous(window.min), previous(window.max)};
    if (carries_on) {
      afresh = builder_.either(afresh, rises ? builder_.lt(first(window.min), before.min)
                                             : builder_.lt(before.max, first(window.max)));
    }

    // Without an overlap there is nothing to skip, unless a task or a warm-up needs the sliding.
    const Expr is_apart =
        rises ? builder_.lt(before.max, window.min) : builder_.lt(window.max, before.min);
    if (is_apart.is_true() && !instance_.func.schedule().async && !site.warm_from) return false;

    Interval& part = region[d];
    if (rises) {
      part.min =
          builder_.select(afresh, part.min, builder_.max(part.min, builder_.add(before.max, 1)));
    } else {
      part.max =
          builder_.select(afresh, part.max, builder_.min(part.max, builder_.add(before.min, -1)));
    }
    if (loop == 0 && site.warm_from) warm_up(part, window, rises);
    slides[d] =
        moves && (slides[d] == Direction::Constant || carries_on) ? way : Direction::Unknown;
    pinned_.insert(to_pin->begin(), to_pin->end());
    if (moves && !carries_on) run_ = {loop, d};
    const auto is_loop = [](const Site* one) { return one->variable != nullptr; };
    if (moves && std::count_if(sites_.begin(), sites_.end(), is_loop) == 1) {
      instance_.two_windows = extent_of(builder_, rises ? Interval{before.min, window.max}
                                                        : Interval{window.min, before.max});
    }
    return true;
  }

  Builder& builder_;
  ir::BoundsTracker& tracker_;
  Regions& regions_;
  Instance& instance_;
  std::vector<Site*> sites_; ///< From the instance's site outwards.
  ir::Substitution expand_;
  Box window_;              ///< In terms of loop variables alone.
  std::set<size_t> pinned_; ///< Dimensions that move while an overlap waits to be used.
  /// The loop just inside the one being looked at, and its dimension, if the window slides along
  /// it.
  std::optional<std::pair<size_t, int>> run_;
};

} // namespace

void slide(Context& context, Regions& regions, Instance& instance) {
  if (&instance.site != &instance.storage->site) Slider(context, regions, instance).run();
}

} // namespace sylvite::lowering
