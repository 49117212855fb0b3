#include "frontend/tuner/script/directives.h"

#include "frontend/errors.h"

#include <map>

namespace sylvite::tuner {
namespace {

using Names = std::vector<std::string>;

std::string loop_name(int dim, const char* part = "") {
  return format("{}{}", dim, part);
}

/// The name of one of the nest's loops that exists, or of what encloses them all.
std::string name_of_level(const Nest& nest, size_t level) {
  if (level >= nest.loops.size()) return outermost;
  const Loop& loop = nest.loops[level];
  if (loop.tier == Tier::Blocks) return loop_name(loop.dim);
  if (nest.merges_tiles) return loop_name(nest.loops.back().dim, "task");
  const bool is_split = std::ranges::find(nest.loops, loop.dim, &Loop::dim)->exists;
  return loop_name(loop.dim, is_split ? "o" : "");
}

class StageWriter {
public:
  StageWriter(const Setting& setting, const Production& production, Script& script)
      : setting_(setting), production_(production), step_(setting.graph.steps[production.stage]),
        nest_(production.nest), script_(script), order_(default_order()) {}

  void write() {
    if (nest_.merged_dim >= 0) {
      merge({loop_name(nest_.merged_dim), loop_name(nest_.merged_into)},
            loop_name(nest_.merged_into));
    }
    for (const int d : {nest_.reduction_dim, nest_.vector_dim}) split_block(d);
    for (const Dims kind : {step_.free, step_.ordered}) {
      for (const Loop& loop : nest_.loops) {
        if (loop.tier == Tier::Blocks && has(kind, loop.dim) && !is_vector(loop.dim))
          split_block(loop.dim);
      }
    }

    Names wanted = vectorized_;
    wanted.insert(wanted.end(), unrolled_.begin(), unrolled_.end());
    Names tiles;
    for (const Loop& loop : nest_.loops) {
      if (loop.tier == Tier::Tiles) tiles.push_back(split_tile(loop));
      if (loop.exists)
        wanted.push_back(loop.tier == Tier::Tiles ? tiles.back() : loop_name(loop.dim));
    }
    if (wanted != order_) add("reorder", order_ = wanted);

    const std::string outer = name_of_level(nest_, nest_.loops.size() - 1);
    if (nest_.merges_tiles) merge(tiles, outer);
    if (nest_.reduction_dim >= 0 && !vectorized_.empty()) add("atomic", {});
    for (const std::string& name : vectorized_) add("vectorize", {name});
    for (const std::string& name : unrolled_) add("unroll", {name});
    if (nest_.is_parallel) add("parallel", {outer});
    partition();
  }

private:
  void add(const char* method, const Names& operands) {
    script_.push_back({step_.node, step_.index, method, operands});
  }

  Names default_order() const {
    Names variables = setting_.graph.nodes[step_.node].function->args;
    for (int d = step_.rank; d < step_.dim_count; ++d) {
      variables.push_back(step_.definition->domain->dimensions[d - step_.rank].name);
    }
    Names order;
    for (const pipeline::Loop& loop : step_.definition->tree.schedule.loops) {
      const auto found = std::ranges::find(variables, loop.name);
      if (found != variables.end()) order.push_back(std::to_string(found - variables.begin()));
    }
    return order;
  }

  bool is_vector(int dim) const { return dim == nest_.vector_dim || dim == nest_.reduction_dim; }

  bool is_guarded(int dim) const { return has(nest_.guarded, dim); }

  void split(const std::string& old, const std::string& outer, const std::string& inner,
             double factor, const char* tail, bool is_aligned = false) {
    Names operands{old, outer, inner, format("{:.0f}", factor), tail};
    if (is_aligned) operands.insert(operands.end() - 1, "0");
    add(is_aligned ? "split_aligned" : "split", operands);
    const auto place = std::ranges::find(order_, old);
    *place = outer;
    order_.insert(place, inner);
  }

  void merge(Names loops, const std::string& merged) {
    for (size_t i = 1; i < loops.size(); ++i) std::erase(order_, loops[i]);
    *std::ranges::find(order_, loops[0]) = merged;
    loops.push_back(merged);
    add("merge_loops", loops);
  }

  void split_block(int dim) {
    if (dim < 0) return;
    const double lanes =
        nest_.lanes[dim] * (dim == nest_.merged_into ? nest_.lanes[nest_.merged_dim] : 1);
    const int copies = nest_.unroll[dim];
    const std::string whole = loop_name(dim), inner = loop_name(dim, "i");
    if (step_.is_rvar(dim) && copies > 1 && has(step_.ordered, dim) &&
        !std::ranges::find(nest_.loops, dim, &Loop::dim)->exists) {
      unrolled_.push_back(whole);
      return;
    }
    if (lanes * copies < 1.5) return;
    split(whole, whole, inner, lanes * copies, is_guarded(dim) ? "GuardWithIf" : "RoundUp",
          has(nest_.aligned, dim));
    if (lanes > 1) vectorized_.push_back(inner);
    if (copies > 1) unrolled_.push_back(lanes > 1 ? loop_name(dim, "u") : inner);
    if (lanes > 1 && copies > 1) split(inner, loop_name(dim, "u"), inner, lanes, "GuardWithIf");
  }

  std::string split_tile(const Loop& tiles) {
    std::string whole = loop_name(tiles.dim);
    const double blocks = std::round(tiles.step / nest_.block(tiles.dim));
    if (blocks <= 1) return whole;
    split(whole, loop_name(tiles.dim, "o"), whole, blocks, "GuardWithIf");
    return loop_name(tiles.dim, "o");
  }

  /// Takes the guards of a block out of the loops inside the one that they depend on.
  void partition() {
    Names loops;
    for (size_t i = 0; i < nest_.loops.size(); ++i) {
      const Loop& loop = nest_.loops[i];
      const bool is_innermost = i == 0 && production_.levels[0].guests.empty();
      if (loop.tier != Tier::Blocks || is_innermost || !is_guarded(loop.dim)) continue;
      if (nest_.block(loop.dim) <= 1) continue;
      if (loop.exists) {
        loops.push_back(loop_name(loop.dim));
      } else if (!step_.is_rvar(loop.dim)) {
        const std::string name =
            nest_.merges_tiles ? name_of_level(nest_, nest_.loops.size() - 1) : loop_name(loop.dim);
        if (std::ranges::count(loops, name) == 0) loops.push_back(name);
      }
    }
    if (!loops.empty()) add("always_partition", loops);
  }

  const Setting& setting_;
  const Production& production_;
  const Step& step_;
  const Nest& nest_;
  Script& script_;
  Names order_; ///< The loops so far, innermost first.
  Names vectorized_, unrolled_;
};

void place(const Setting& setting, int func, const std::map<int, const Nest*>& nests,
           Script& script) {
  const Node& node = setting.graph.nodes[func];
  const Place& place = setting.plan.places[func];
  if (place.kind == Place::Kind::Loop) {
    const Step& host = setting.graph.steps[place.stage];
    const Nest& nest = *nests.at(place.stage);
    const auto add = [&](const char* method, size_t level) {
      script.push_back(
          {func,
           0,
           method,
           {std::to_string(host.node), std::to_string(host.index), name_of_level(nest, level)}});
    };
    size_t level = nest.level_of(place);
    add("compute_at", level++);
    while (level < nest.loops.size() && !nest.loops[level].exists) ++level;
    if (place.slides) add("store_at", level);
  } else if (!node.shape) {
    script.push_back({func, 0, "compute_root"});
  }
  const int dense = setting.dense_dim(func);
  if (dense == 0) return;
  Names order{loop_name(dense)};
  for (int d = 0; d < dense; ++d) order.push_back(loop_name(d));
  script.push_back({func, 0, "reorder_storage", order});
}

} // namespace

Script directives_for(const Setting& setting) {
  Script script;
  for (int head = setting.graph.func_count(); head-- > 0;) {
    if (setting.arrangement.heads[head] != head) continue;
    if (setting.graph.nodes[head].function->external) {
      place(setting, head, {}, script);
      continue;
    }
    const Layout layout(setting, head);
    std::map<int, const Nest*> nests;
    for (const Production& production : layout.productions()) {
      nests[production.stage] = &production.nest;
      const Step& step = setting.graph.steps[production.stage];
      if (step.index == 0) place(setting, step.node, nests, script);
      StageWriter(setting, production, script).write();
    }
  }
  return script;
}

} // namespace sylvite::tuner
