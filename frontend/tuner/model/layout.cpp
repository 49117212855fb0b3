#include "frontend/tuner/model/layout.h"

namespace sylvite::tuner {
namespace {

auto* find_node(auto& regions, int node) {
  const auto found =
      std::ranges::find_if(regions, [&](const auto& one) { return one.node == node; });
  return found == regions.end() ? nullptr : &*found;
}

/// A run carries on from one iteration to the next, unless each has more than a prefetcher follows.
void follow_streams(std::vector<Level>& levels) {
  constexpr double most_streams = 16;
  for (size_t i = 0; i < levels.size(); ++i) {
    for (Touch& touch : levels[i].touches) {
      const Touch* const inner = i > 0 ? find_node(levels[i - 1].touches, touch.node) : nullptr;
      const bool is_broken =
          inner && (inner->runs > most_streams || inner->stream < inner->bytes / inner->runs);
      touch.stream = is_broken ? inner->stream : touch.bytes / touch.runs;
    }
  }
}

/// Moves the span into the whole, as a clamp or a modulo would.
Span fitted(Span span, const Span& whole) {
  const double width = std::min(span.max - span.min, whole.max - whole.min);
  const double first = std::max(std::min(span.min, whole.max - width), whole.min);
  return {first, first + width};
}

} // namespace

int Setting::dense_dim(int func) const {
  const Node& node = graph.nodes[func];
  const int chosen = plan.loops[node.first_stage].vector_dim;
  const bool is_kept = plan.loops[node.first_stage].merged_dim >= 0 || node.must_be_root;
  return is_kept || chosen < 0 ? 0 : chosen;
}

Layout::Layout(const Setting& setting, int head) : setting_(setting), graph_(setting.graph) {
  add_func(head, graph_.nodes[head].region, 1);
}

std::vector<const Production*> Layout::add_func(int func, const Box& region, double times) {
  const Node& node = graph_.nodes[func];
  const bool is_root = setting_.plan.places[func].kind == Place::Kind::Root;
  std::vector<const Production*> added;
  for (int stage = node.first_stage; stage <= node.last_stage() && is_legal_; ++stage) {
    const Work& work = *setting_.arrangement.works[stage];
    is_legal_ = !work.is_too_large;
    Production& production = productions_.emplace_back(
        stage, times,
        Nest(graph_.steps[stage], work, setting_.plan.loops[stage], variables_of(stage, region),
             is_root, guarded_dims(stage), setting_.machine));
    fill_levels(production);
    added.push_back(&production);
  }
  return added;
}

/// A Func inside a block that is rounded up is computed for all of it, and so reads further too.
Dims Layout::guarded_dims(int stage) const {
  const Arrangement& arrangement = setting_.arrangement;
  const auto is_exact = [](const Work* work) { return work->exact != 0; };
  for (const int guest : arrangement.guests[stage]) {
    const Node& node = graph_.nodes[guest];
    const auto works = std::span(arrangement.works).subspan(node.first_stage, node.stage_count);
    if (std::ranges::any_of(works, is_exact)) return ~Dims{0};
  }
  const Dims rvars = ~(dim_bit(graph_.steps[stage].rank) - 1);
  return arrangement.works[stage]->exact | rvars;
}

Box Layout::variables_of(int stage, const Box& region) const {
  const Step& step = graph_.steps[stage];
  Box box = step.domain;
  for (int d = 0; d < step.rank; ++d) {
    if (!has(graph_.nodes[step.node].whole_dims, d)) box[d] = region[d];
  }
  return box;
}

int Layout::level_within(const Production& host, int func) const {
  const Place* const place = place_within(graph_, setting_.plan.places, func, host.stage);
  return place ? host.nest.level_of(*place) : INT32_MAX;
}

void Layout::fill_levels(Production& production) {
  const std::vector<int>& guests = setting_.arrangement.guests[production.stage];
  for (const int guest : guests) {
    const int level = level_within(production, guest);
    is_legal_ &= level >= 0 && !setting_.arrangement.readers[guest].empty();
    for (const int reader : setting_.arrangement.readers[guest]) {
      is_legal_ &= reader == production.stage ||
                   level_within(production, graph_.steps[reader].node) <= level;
    }
  }
  const int count = static_cast<int>(production.nest.loops.size());
  production.levels.resize(count + 1);
  Regions around;
  for (int level = count; level >= 0 && is_legal_; --level) {
    Regions here = regions_at(production, level);
    production.levels[level].touches.reserve(here.size());
    for (const Region& region : here) production.levels[level].touches.push_back(touch_of(region));
    for (const int guest : guests) {
      const Place& place = setting_.plan.places[guest];
      if (place.stage != production.stage || production.nest.level_of(place) != level) continue;
      if (is_legal_) add_guest(production, level, guest, here, around);
    }
    around = std::move(here);
  }
  follow_streams(production.levels);
}

void Layout::add_guest(Production& host, int level, int func, const Regions& here,
                       const Regions& around) {
  const Node& node = graph_.nodes[func];
  const std::vector<Loop>& loops = host.nest.loops;
  double times = host.times;
  for (size_t i = level; i < loops.size(); ++i) times *= loops[i].trips;
  Box region = find_node(here, func)->box;

  if (setting_.plan.places[func].slides) {
    is_legal_ = level < std::ssize(loops) && loops[level].tier == Tier::Blocks;
    if (!is_legal_) return;
    const Box& swept = find_node(around, func)->box;
    int moving = 0;
    for (int d = 0; d < node.rank; ++d) {
      if (swept[d].extent() <= region[d].extent()) continue;
      const double step = swept[d].extent() / loops[level].trips;
      is_legal_ &= d != setting_.dense_dim(func) && step < region[d].extent();
      // The first iteration computes the whole window, and each later one only what is new.
      const double rows = std::max(std::floor((swept[d].extent() - region[d].extent()) /
                                                  std::max(loops[level].trips - 1, 1.0) +
                                              0.1),
                                   1.0);
      times *= step / rows;
      region[d] = {std::floor(region[d].min), std::floor(region[d].min) + rows - 1};
      ++moving;
    }
    is_legal_ &= moving == 1;
  }
  for (const Production* guest : add_func(func, region, times)) {
    host.levels[level].guests.push_back(guest);
  }
}

Layout::Regions Layout::regions_at(const Production& production, int level) const {
  Regions regions;
  regions.reserve(4 + setting_.arrangement.guests[production.stage].size());
  const auto add_stage = [&](int stage, const Box& variables) {
    const Work& work = *setting_.arrangement.works[stage];
    for (const Load& load : work.loads)
      include(regions, load, variables, graph_.steps[stage].dim_count);
    return &work;
  };
  const Box slice = production.nest.slice(level);
  include(regions, add_stage(production.stage, slice)->store, slice,
          graph_.steps[production.stage].dim_count);
  for (const int guest : setting_.arrangement.guests[production.stage]) {
    Region* const needed = find_node(regions, guest);
    if (!needed || level_within(production, guest) > level) continue;
    const Node& node = graph_.nodes[guest];
    needed->is_inner = true;
    const Box region = needed->box = variables_of(node.first_stage, needed->box);
    for (int stage = node.first_stage; stage <= node.last_stage(); ++stage) {
      add_stage(stage, variables_of(stage, region));
    }
  }
  return regions;
}

void Layout::include(Regions& regions, const Load& load, const Box& variables, int count) const {
  const Node& node = graph_.nodes[load.source];
  Region* region = find_node(regions, load.source);
  const bool is_new = !region;
  if (is_new) region = &regions.emplace_back(load.source);
  for (size_t d = 0; d < load.coordinates.size(); ++d) {
    const Form& form = load.coordinates[d];
    const bool needs_all = form.period != 0 && node.function;
    const Span span = fitted(
        needs_all ? form.range : fitted(form.over(variables, count), form.range), node.region[d]);
    region->box[d] = is_new ? span : hull(region->box[d], span);
  }
}

Touch Layout::touch_of(const Region& region) const {
  const Node& node = graph_.nodes[region.node];
  const double points = points_in(region.box, dim_bit(node.rank) - 1);

  // A run carries on into the next dimension if it covers the whole of this one.
  double run = 1;
  if (node.shape) {
    for (int pass = 0; pass < 2; ++pass) {
      for (int d = 0; d < node.rank; ++d) {
        if ((*node.shape)[d].stride == run) run *= region.box[d].extent();
      }
    }
  } else if (setting_.plan.places[region.node].kind != Place::Kind::Root) {
    run = points;
  } else if (node.rank > 0) {
    const int dense = setting_.dense_dim(region.node);
    run = region.box[dense].extent();
    for (int d = 0, last = dense; d < node.rank; ++d) {
      if (d == dense) continue;
      if (region.box[last].extent() < node.region[last].extent()) break;
      run *= region.box[last = d].extent();
    }
  }
  return {region.node, region.is_inner, points * node.bytes, std::max(points / run, 1.0)};
}

} // namespace sylvite::tuner
