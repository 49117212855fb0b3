#include "profile_report.h"

#include "hooks.h"
#include "text.h"

namespace sylvite::runtime {
namespace {

constexpr double millisecond = 1e6;

double ratio(uint64_t a, uint64_t b) {
  return b == 0 ? 0 : static_cast<double>(a) / static_cast<double>(b);
}

double threads_of(const auto& stats) {
  return ratio(stats.active_threads_numerator, stats.active_threads_denominator);
}

void print_line(void* context, const char* format, auto... values) {
  Text text;
  text.add(format, values...);
  hooks::print(context, text.finish());
}

void print_func(void* context, const halide_profiler_pipeline_stats& pipeline,
                const halide_profiler_func_stats& func) {
  constexpr int name_width = 32;
  const int padding = name_width - static_cast<int>(libc::strlen(func.name));
  Text text;
  text.add("    %s:%*s%10.3fms (%4.1f%%)", func.name, padding > 1 ? padding : 1, "",
           ratio(func.time, pipeline.runs) / millisecond, 100 * ratio(func.time, pipeline.time));
  if (threads_of(pipeline) > 1) text.add("   threads: %.3f", threads_of(func));
  if (func.num_allocs > 0) {
    text.add("  peak: %lu  num: %d  avg: %lu", func.memory_peak, func.num_allocs,
             func.memory_total / func.num_allocs);
  }
  if (func.stack_peak > 0) text.add("  stack: %lu", func.stack_peak);
  print_line(context, "%s\n", text.finish());
}

} // namespace

void share_out_time(halide_profiler_pipeline_stats& pipeline) {
  uint64_t all = 0;
  for (int i = 0; i < pipeline.num_funcs; ++i) all += pipeline.funcs[i].active_threads_denominator;
  for (int i = 0; i < pipeline.num_funcs; ++i) {
    const double share = ratio(pipeline.funcs[i].active_threads_denominator, all);
    pipeline.funcs[i].time = static_cast<uint64_t>(share * static_cast<double>(pipeline.time));
  }
}

void print_profile(void* context, const halide_profiler_pipeline_stats& pipeline) {
  print_line(context, "%s\n", pipeline.name);
  print_line(context, " total time: %f ms  samples: %d  runs: %d  time per run: %f ms\n",
             ratio(pipeline.time, 1) / millisecond, pipeline.samples, pipeline.runs,
             ratio(pipeline.time, pipeline.runs) / millisecond);
  if (threads_of(pipeline) > 1) {
    print_line(context, " average threads used: %f\n", threads_of(pipeline));
  }
  print_line(context, " heap allocations: %d  peak heap usage: %lu bytes\n", pipeline.num_allocs,
             pipeline.memory_peak);
  const int first = pipeline.funcs[0].time > 0 ? 0 : 1;
  for (int i = first; i < pipeline.num_funcs; ++i) print_func(context, pipeline, pipeline.funcs[i]);
  if (pipeline.samples == 0) {
    print_line(context, "%s\n", " note: it ended before the first sample, so no Func has a time");
  }
}

} // namespace sylvite::runtime
