// Measures one run of a pipeline. Each of its threads keeps the number of the Func that it is
// computing in a cell, and another thread samples the cells. Memory is counted exactly.
#include "hooks.h"
#include "profile_report.h"
#include "sync.h"

namespace sylvite::runtime {

struct ProfileCell {
  int func; ///< Negative while the thread waits. Generated code stores it.
  bool is_taken;
  char padding[cache_line - sizeof(int) - sizeof(bool)];
};

/// The statistics of its Funcs follow it in memory.
struct ProfileRun {
  static constexpr int cell_count = 128;

  halide_profiler_pipeline_stats stats;
  void* context;
  uint64_t start;
  ProfileRun* next;
  ProfileCell cells[cell_count + 1]; ///< Any further threads share the last, which is not sampled.
};

namespace {

uint64_t now() {
  libc::Time time;
  libc::clock_gettime(libc::monotonic_clock, &time);
  return time.seconds * 1'000'000'000 + time.nanoseconds;
}

/// The threads at work share one sample. With none, it goes to the overhead.
void sample(ProfileRun& run) {
  constexpr uint64_t whole = 1 << 20;
  int funcs[ProfileRun::cell_count];
  int active = 0;
  for (int i = 0; i < ProfileRun::cell_count; ++i) {
    const int func = load(run.cells[i].func);
    if (load(run.cells[i].is_taken) && func >= 0) funcs[active++] = func;
  }
  ++run.stats.samples;
  run.stats.active_threads_numerator += active;
  ++run.stats.active_threads_denominator;
  if (active == 0) run.stats.funcs[0].active_threads_denominator += whole;
  for (int i = 0; i < active; ++i) {
    run.stats.funcs[funcs[i]].active_threads_numerator += whole;
    run.stats.funcs[funcs[i]].active_threads_denominator += whole / active;
  }
}

class Sampler {
public:
  void add(ProfileRun& run);

  void remove(ProfileRun& run) {
    const Lock lock(mutex_);
    ProfileRun** link = &runs_;
    while (*link != &run) link = &(*link)->next;
    store(*link, run.next);
  }

  void stop() {
    exchange(stopping_, true);
    changed_.notify();
    if (is_started_) libc::pthread_join(thread_, nullptr);
  }

private:
  static void* serve(void* self) {
    constexpr libc::Time period{.nanoseconds = 250'000};
    auto& sampler = *static_cast<Sampler*>(self);
    while (!load(sampler.stopping_)) {
      sampler.changed_.wait_until([&] { return load(sampler.runs_) || load(sampler.stopping_); });
      libc::nanosleep(&period, nullptr);
      const Lock lock(sampler.mutex_);
      for (ProfileRun* run = sampler.runs_; run != nullptr; run = run->next) sample(*run);
    }
    return nullptr;
  }

  Mutex mutex_;
  ProfileRun* runs_ = nullptr;
  Event changed_;
  libc::Thread thread_ = 0;
  bool is_started_ = false;
  bool stopping_ = false;
};

constinit Sampler sampler;

void Sampler::add(ProfileRun& run) {
  watch_process<[] { sampler.stop(); }, [] { sampler = {}; }>();
  const Lock lock(mutex_);
  run.next = runs_;
  exchange(runs_, &run);
  is_started_ = is_started_ || libc::pthread_create(&thread_, nullptr, serve, this) == 0;
  changed_.notify();
}

void count_memory(auto& stats, int64_t bytes) {
  const auto change = static_cast<uint64_t>(bytes);
  const uint64_t current = fetch_add(stats.memory_current, change) + change;
  if (bytes <= 0) return;
  raise_to(stats.memory_peak, current);
  fetch_add(stats.memory_total, change);
  fetch_add(stats.num_allocs, 1);
}

} // namespace

ProfileRun* profile_begin(void* context, const char* name, int func_count) {
  auto* run = static_cast<ProfileRun*>(
      libc::calloc(1, sizeof(ProfileRun) + func_count * sizeof(halide_profiler_func_stats)));
  if (run == nullptr) return nullptr;
  run->stats.name = name;
  run->stats.funcs = reinterpret_cast<halide_profiler_func_stats*>(run + 1);
  run->stats.num_funcs = func_count;
  run->stats.runs = 1;
  run->context = context;
  sampler.add(*run);
  run->start = now();
  return run;
}

int profile_describe(ProfileRun* run, int func, const char* name, int64_t stack_bytes) {
  run->stats.funcs[func].name = name;
  run->stats.funcs[func].stack_peak = stack_bytes;
  return 0;
}

ProfileCell* profile_enter(ProfileRun* run) {
  ProfileCell* cell = run->cells;
  while (cell != run->cells + ProfileRun::cell_count &&
         (load(cell->is_taken) || exchange(cell->is_taken, true))) {
    ++cell;
  }
  return cell;
}

int profile_leave(ProfileCell* cell) {
  store(cell->is_taken, false);
  return 0;
}

int profile_memory(ProfileRun* run, int func, int64_t bytes) {
  count_memory(run->stats, bytes);
  count_memory(run->stats.funcs[func], bytes);
  return 0;
}

int profile_end(ProfileRun* run, int succeeded) {
  if (run == nullptr) return 0;
  run->stats.time = now() - run->start;
  sampler.remove(*run);
  share_out_time(run->stats);
  if (succeeded != 0) hooks::profile(run->context, run->stats);
  libc::free(run);
  return 0;
}

} // namespace sylvite::runtime
