#include "frontend/tuner/model/cost.h"

namespace sylvite::tuner {
namespace {

double all_instruction_cycles(const Setting& setting, const Production& production) {
  double cycles = production.times * instruction_cycles(setting, production);
  for (const Level& level : production.levels) {
    for (const Production* guest : level.guests) cycles += all_instruction_cycles(setting, *guest);
  }
  return cycles;
}

/// Cores do not run in step, so the last to finish is late by a part of a task.
double shared_out(double cycles, double tasks, const Machine& machine) {
  constexpr double lateness = 0.3;
  const double rounds = std::ceil(tasks / machine.cores) + lateness;
  return (cycles / tasks + machine.task) * rounds + machine.parallel_loop;
}

} // namespace

double cycles_of(const Setting& setting, int head) {
  if (setting.graph.nodes[head].function->external) return 0;
  const Layout layout(setting, head);
  if (!layout.is_legal()) return INFINITY;
  double total = setting.machine.allocation;
  for (const Production& production : layout.productions()) {
    if (setting.graph.steps[production.stage].node != head) continue;
    double cycles = all_instruction_cycles(setting, production);
    for (const Cache& cache : setting.machine.caches)
      cycles += memory_cycles(setting, production, cache);
    const Nest& nest = production.nest;
    total += nest.is_parallel ? shared_out(cycles, nest.tasks(), setting.machine) : cycles;
  }
  return total;
}

} // namespace sylvite::tuner
