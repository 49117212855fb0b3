// The functions of <sylvite/profiler.h>: totals over all runs, which are reported at the exit.
#include "../hooks.h"
#include "../profile_report.h"
#include "../sync.h"

using namespace sylvite::runtime;

namespace {

using Totals = halide_profiler_pipeline_stats;

constinit Mutex mutex;
constinit halide_profiler_state state{};

Totals* after(const Totals* totals) {
  return static_cast<Totals*>(totals->next);
}

/// One block, with copies of the names, since a pipeline's library may be unloaded.
Totals* empty_totals_like(const Totals& run) {
  size_t bytes = sizeof(Totals) + libc::strlen(run.name) + 1;
  for (int i = 0; i < run.num_funcs; ++i) {
    bytes += sizeof run.funcs[i] + libc::strlen(run.funcs[i].name) + 1;
  }
  auto* totals = static_cast<Totals*>(libc::calloc(1, bytes));
  if (totals == nullptr) return nullptr;
  totals->num_funcs = run.num_funcs;
  totals->funcs = reinterpret_cast<halide_profiler_func_stats*>(totals + 1);
  char* room = reinterpret_cast<char*>(totals->funcs + run.num_funcs);
  const auto copy = [&](const char* name) {
    const size_t size = libc::strlen(name) + 1;
    room += size;
    return static_cast<const char*>(libc::memcpy(room - size, name, size));
  };
  totals->name = copy(run.name);
  for (int i = 0; i < run.num_funcs; ++i) totals->funcs[i].name = copy(run.funcs[i].name);
  return totals;
}

Totals* totals_for(const Totals& run) {
  for (Totals* known = state.pipelines; known != nullptr; known = after(known)) {
    if (known->num_funcs == run.num_funcs && libc::strcmp(known->name, run.name) == 0) return known;
  }
  Totals* const made = empty_totals_like(run);
  if (made != nullptr) made->next = exchange(state.pipelines, made);
  return made;
}

void add(auto& total, const auto& run) {
  raise_to(total.memory_peak, run.memory_peak);
  total.memory_total += run.memory_total;
  total.num_allocs += run.num_allocs;
  total.active_threads_numerator += run.active_threads_numerator;
  total.active_threads_denominator += run.active_threads_denominator;
}

} // namespace

void hooks::profile(void* /*context*/, const Totals& run) {
  watch_process<[] { halide_profiler_shutdown(); }, [] { state = {}, mutex = {}; }>();
  const Lock lock(mutex);
  Totals* const totals = totals_for(run);
  if (totals == nullptr) return;
  add(*totals, run);
  totals->time += run.time;
  totals->samples += run.samples;
  ++totals->runs;
  for (int i = 0; i < run.num_funcs; ++i) {
    add(totals->funcs[i], run.funcs[i]);
    raise_to(totals->funcs[i].stack_peak, run.funcs[i].stack_peak);
  }
  share_out_time(*totals);
}

[[gnu::weak]] halide_profiler_state* halide_profiler_get_state() {
  return &state;
}

[[gnu::weak]] Totals* halide_profiler_get_pipeline_state(const char* name) {
  const Lock lock(mutex);
  Totals* totals = state.pipelines;
  while (totals != nullptr && libc::strcmp(totals->name, name) != 0) totals = after(totals);
  return totals;
}

[[gnu::weak]] void halide_profiler_report(void* context) {
  const Lock lock(mutex);
  for (const Totals* totals = state.pipelines; totals != nullptr; totals = after(totals)) {
    print_profile(context, *totals);
  }
}

[[gnu::weak]] void halide_profiler_reset() {
  const Lock lock(mutex);
  while (state.pipelines != nullptr) libc::free(exchange(state.pipelines, after(state.pipelines)));
}

[[gnu::weak]] void halide_profiler_shutdown() {
  halide_profiler_report(nullptr);
  halide_profiler_reset();
}
