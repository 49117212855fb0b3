/* What pipelines with the target feature `profile` have measured. The names are Halide's. This is
 * C. Times are in nanoseconds, and memory is in bytes. */
#pragma once

/* NOLINTBEGIN(readability-identifier-naming, modernize-*) */

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct halide_profiler_func_stats {
  uint64_t time;
  uint64_t memory_current;
  uint64_t memory_peak;
  uint64_t memory_total;
  uint64_t stack_peak;
  /* Their ratio is the mean count of threads that were at work while this Func was computed. */
  uint64_t active_threads_numerator;
  uint64_t active_threads_denominator;
  const char* name;
  int num_allocs;
} halide_profiler_func_stats;

/** Totals over every run of one pipeline. */
typedef struct halide_profiler_pipeline_stats {
  uint64_t time;
  uint64_t memory_current;
  uint64_t memory_peak;
  uint64_t memory_total;
  uint64_t active_threads_numerator;
  uint64_t active_threads_denominator;
  const char* name;
  halide_profiler_func_stats* funcs; /* The first is the overhead that belongs to no Func. */
  void* next;                        /* Another of these, or null. */
  int num_funcs;
  int runs;
  int samples;
  int num_allocs;
} halide_profiler_pipeline_stats;

typedef struct halide_profiler_state {
  halide_profiler_pipeline_stats* pipelines;
} halide_profiler_state;

/** These may be read while no profiled pipeline runs. */
halide_profiler_state* halide_profiler_get_state(void);
/** Null if no pipeline of that name has run. */
halide_profiler_pipeline_stats* halide_profiler_get_pipeline_state(const char* name);

/** Gives a table for each pipeline to `halide_print`, as happens when the program exits. */
void halide_profiler_report(void* user_context);
/** Forgets every measurement. No profiled pipeline may be running. */
void halide_profiler_reset(void);
/** Reports, and then resets. */
void halide_profiler_shutdown(void);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(readability-identifier-naming, modernize-*) */
