#include "fuzz/tuned.h"

#include "frontend/errors.h"
#include "frontend/tuner/search/descent.h"
#include "ir/core/large_stack.h"

namespace sylvite::fuzz {
namespace {

using namespace tuner;

void set_estimates(Objects& objects, const std::vector<Func>& outputs, Dice& dice) {
  objects.input.set_estimates({{-4096, 8192}, {-4096, 8192}});
  objects.tile.set_estimates({{1, 17}, {-1, 6}});
  objects.p.set_estimate(dice.between(1, 5));
  objects.q.set_estimate(dice.between(-6, 6));
  Region region;
  for (int d = 0; d < outputs[0].dimensions(); ++d)
    region.emplace_back(0, dice.pick({3, 8, 20, 64, 300}));
  for (Func output : outputs) output.set_estimates(region);
}

Candidate wander(Candidate candidate, Dice& dice) {
  for (int steps = dice.pick({0, 10, 40}); steps > 0; --steps) {
    const Optimizations kind = dice.pick({loop_optimizations(), loop_optimizations(),
                                          place_optimizations(), algorithm_optimizations()});
    const Optimization& optimization = *kind[dice.below(kind.size())];
    const int stage = dice.below(candidate.graph().steps.size());
    const int count = optimization.count(candidate, stage);
    if (count == 0) continue;
    std::optional<Candidate> next = optimization.apply(candidate, stage, dice.below(count));
    if (next) next->rate(candidate.machine(), &candidate);
    constexpr double most_slowdown = 5;
    if (next && next->cycles() < most_slowdown * candidate.cycles()) candidate = std::move(*next);
  }
  return candidate;
}

void tune(Objects& objects, const std::vector<std::string>& names, uint64_t seed) {
  Dice dice(seed);
  std::vector<Func> outputs;
  for (const std::string& name : names) outputs.push_back(objects.func(name));
  set_estimates(objects, outputs, dice);
  const Pipeline pipeline(outputs);
  const Original original(pipeline, get_host_target(), dice.pick({2, 16}), {});
  const Candidate plain(std::make_shared<Algorithm>(original, pipeline, Script()));
  const Descent descent(original.machine, [] { return false; });
  const Script script = wander(dice.chance(70) ? descent.improve(plain) : plain, dice).script();

  // The compiler should accept whatever the tuner writes.
  const Pipeline copy = original.copy();
  std::string source;
  try {
    source = apply(script, copy, {});
    Pipeline(copy).compile_to_module(copy.infer_arguments());
  } catch (const CompileError& error) {
    Pipeline(original.copy()).compile_to_module(pipeline.infer_arguments());
    throw InternalError(error.what() + ("\n" + source));
  }
  apply(script, pipeline, {});
}

} // namespace

void add_tuned_schedule(Case& trial, Dice& dice) {
  const uint64_t seed = dice.below(1 << 30);
  trial.directives.push_back({frontend::format("/* the autotuner's walk {} */", seed),
                              [seed, outputs = trial.outputs](Objects& objects) {
                                ir::run_on_large_stack([&] { tune(objects, outputs, seed); });
                              }});
}

} // namespace sylvite::fuzz
