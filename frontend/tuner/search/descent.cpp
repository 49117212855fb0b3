#include "frontend/tuner/search/descent.h"

namespace sylvite::tuner {
namespace {

/// The effort shrinks for large pipelines. It is counted, not timed, so the result is repeatable.
constexpr size_t small_pipeline = 24, large_pipeline = 120;
constexpr size_t stages_of_rewrites = 200;

bool is_better(const Candidate& one, const Candidate& other) {
  return one.cycles() < other.cycles() * (1 - 1e-6);
}

/// The definitions whose loops a Func's place bears on: its hosts or its readers, and its own.
std::vector<int> stages_near(const Candidate& before, const Candidate& after, int func) {
  const Graph& graph = after.graph();
  std::vector<int> stages;
  const auto add = [&](int stage) {
    if (after.work_of(stage) && std::ranges::count(stages, stage) == 0) stages.push_back(stage);
  };
  for (int at = func; after.plan.places[at].kind == Place::Kind::Loop;) {
    add(after.plan.places[at].stage);
    at = graph.steps[after.plan.places[at].stage].node;
  }
  const Node& node = graph.nodes[func];
  for (int stage = node.last_stage(); stage >= node.first_stage; --stage) add(stage);
  constexpr size_t most = 4;
  for (const Candidate* side : {&before, &after}) {
    for (const int reader : side->arrangement().readers[func]) {
      if (stages.size() < most) add(reader);
    }
  }
  return stages;
}

/// The loops that suited a reduction at the root may be far from those that suit it inside another
/// Func. This starts it again, with the vectors of its host.
std::optional<Candidate> in_step_with_host(Candidate candidate, int func) {
  const Graph& graph = candidate.graph();
  const Node& node = graph.nodes[func];
  const Place& place = candidate.plan.places[func];
  if (node.stage_count == 1 || place.kind != Place::Kind::Loop) return std::nullopt;
  const int along = candidate.plan.loops[place.stage].vector_dim;
  Loops fresh;
  for (const Load& load : candidate.work_of(place.stage)->loads) {
    for (int d = 0; load.source == func && along >= 0 && d < node.rank; ++d) {
      if (load.coordinates[d].slopes[along] == 1) fresh.vector_dim = static_cast<int8_t>(d);
    }
  }
  if (fresh.vector_dim < 0) return std::nullopt;
  std::fill_n(candidate.plan.loops.begin() + node.first_stage, node.stage_count, fresh);
  return candidate;
}

} // namespace

std::optional<Candidate> Descent::rated(const Candidate& from, const Optimization& optimization,
                                        int stage, int n) const {
  std::optional<Candidate> result = optimization.apply(from, stage, n);
  if (result) result->rate(machine_, &from);
  return result && std::isfinite(result->cycles()) ? std::move(result) : std::nullopt;
}

std::optional<Candidate> Descent::step(const Candidate& from, const Optimization& optimization,
                                       int stage, int n) const {
  std::optional<Candidate> result = rated(from, optimization, stage, n);
  if (!result) return result;
  if (&result->algorithm() != &from.algorithm()) return improve(*result);
  if (result->plan.places != from.plan.places) {
    improve_loops(*result, stages_near(from, *result, from.graph().steps[stage].node));
  }
  return result;
}

bool Descent::take_best(Candidate& candidate, const Optimization& optimization, int stage) const {
  std::optional<Candidate> best;
  for (int n = 0, count = optimization.count(candidate, stage); n < count; ++n) {
    std::optional<Candidate> next = rated(candidate, optimization, stage, n);
    if (next && is_better(*next, best ? *best : candidate)) best = std::move(next);
  }
  if (best) candidate = std::move(*best);
  return best.has_value();
}

void Descent::improve_loops(Candidate& candidate, const std::vector<int>& stages) const {
  const Optimizations all = loop_optimizations();
  const size_t round = stages.size() * all.size();
  const size_t most = round * (candidate.graph().steps.size() > large_pipeline ? 2 : 3);
  for (size_t i = 0, unchanged = 0; i < most && unchanged < round && !must_stop_(); ++i) {
    const bool changed = take_best(candidate, *all[i % all.size()], stages[i % round / all.size()]);
    unchanged = changed ? 0 : unchanged + 1;
  }
}

/// Adjusting the loops is most of the work, so only the more promising places get that.
bool Descent::improve_place(Candidate& candidate, int stage, bool is_thorough) const {
  std::vector<Candidate> moved;
  for (const Optimization* optimization : place_optimizations()) {
    for (int n = 0, count = optimization->count(candidate, stage); n < count; ++n) {
      if (auto next = rated(candidate, *optimization, stage, n)) moved.push_back(std::move(*next));
    }
  }
  std::ranges::sort(moved, {}, &Candidate::cycles);
  const int func = candidate.graph().steps[stage].node;
  const bool is_reduction = candidate.graph().nodes[func].stage_count > 1;
  const size_t size = candidate.graph().steps.size();
  size_t most = size > large_pipeline ? 1 : 3;
  if (is_thorough && size <= (is_reduction ? 4 * large_pipeline : small_pipeline))
    most = moved.size();
  const Candidate before = candidate;
  for (size_t i = 0; i < std::min(moved.size(), most); ++i) {
    std::vector starts{moved[i]};
    if (std::optional<Candidate> fresh = in_step_with_host(moved[i], func)) {
      fresh->rate(machine_, &moved[i]);
      (size > large_pipeline ? starts.back() : starts.emplace_back(*fresh)) = *fresh;
    }
    for (Candidate& start : starts) {
      if (!std::isfinite(start.cycles())) continue;
      improve_loops(start, stages_near(before, start, func));
      if (is_better(start, candidate)) candidate = std::move(start);
    }
  }
  return is_better(candidate, before);
}

/// A Func with updates is computed in tiles only inside a consumer, so it may pay to store one that
/// is better inlined for its own sake.
bool Descent::improve_host(Candidate& candidate, int stage) const {
  const Graph& graph = candidate.graph();
  const int func = graph.steps[stage].node;
  if (graph.nodes[func].stage_count == 1 || stage != graph.nodes[func].last_stage()) return false;
  for (int host = func + 1; host < graph.func_count(); ++host) {
    const Node& node = graph.nodes[host];
    if (candidate.plan.places[func].kind != Place::Kind::Root || node.must_be_inlined ||
        candidate.plan.places[host].kind != Place::Kind::Inlined ||
        std::ranges::count(node.callees, func) == 0) {
      continue;
    }
    Candidate other = candidate;
    other.plan.places[host] = {Place::Kind::Root};
    other.rate(machine_, &candidate);
    if (!std::isfinite(other.cycles())) continue;
    improve_loops(other, stages_near(candidate, other, host));
    improve_place(other, stage, true);
    if (!is_better(other, candidate)) continue;
    candidate = std::move(other);
    return true;
  }
  return false;
}

Candidate Descent::improve(Candidate candidate) const {
  candidate.rate(machine_);
  const int count = static_cast<int>(candidate.graph().steps.size());
  const int sweeps = candidate.graph().steps.size() > large_pipeline ? 1 : 3;
  for (int stage = count; stage-- > 0;) improve_loops(candidate, {stage});
  // Consumers go first, since a Func's place is among their loops.
  bool changed = true;
  for (int sweep = 0; sweep < sweeps && changed; ++sweep) {
    changed = false;
    for (int stage = count; stage-- > 0 && !must_stop_();) {
      changed |= improve_place(candidate, stage, sweep == 0);
      if (sweep == 0) changed |= improve_host(candidate, stage);
    }
    for (int stage = count; stage-- > 0;) improve_loops(candidate, {stage});
  }
  return candidate;
}

std::vector<Candidate> Descent::explore(const Candidate& plain) const {
  std::vector<Candidate> found{improve(plain)};
  if (plain.graph().steps.size() <= large_pipeline / 2) {
    // Fusing a chain of Funcs may pay only once all of them are fused. Dearer memory gets it
    // started.
    Machine starved = machine_;
    for (Cache& cache : starved.caches) cache.miss *= 4;
    found.push_back(improve(Descent(starved, must_stop_).improve(plain)));
    if (is_better(found[1], found[0])) std::swap(found[0], found[1]);
  }
  size_t effort = 0;
  for (bool changed = true; changed;) {
    const Candidate base = found.front();
    const std::vector<Step>& steps = base.graph().steps;
    std::vector<std::pair<double, int>> dearest;
    for (int stage = 0; stage < std::ssize(steps); ++stage) {
      dearest.emplace_back(base.cycles_around(steps[stage].node), stage);
    }
    std::ranges::sort(dearest, std::greater());
    for (const auto& [cycles, stage] : dearest) {
      constexpr double least_share = 0.05;
      if (cycles < least_share * base.cycles()) break;
      for (const Optimization* optimization : algorithm_optimizations()) {
        for (int n = 0, count = optimization->count(base, stage); n < count; ++n) {
          if (must_stop_() || (effort += steps.size()) > stages_of_rewrites) break;
          if (auto next = step(base, *optimization, stage, n)) found.push_back(std::move(*next));
        }
      }
    }
    std::ranges::sort(found.begin() + 1, found.end(), {}, &Candidate::cycles);
    constexpr double least_gain = 0.97;
    changed = found.size() > 1 && found[1].cycles() < least_gain * base.cycles();
    if (changed) std::swap(found[0], found[1]);
  }
  return found;
}

} // namespace sylvite::tuner
