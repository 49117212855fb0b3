// The runtime's services that a user can replace, their defaults, and its settings.
#pragma once

#include "calls.h"

#include <stddef.h>

struct halide_profiler_pipeline_stats;
struct halide_trace_event_t;

namespace sylvite::runtime {

/// For JIT code these ask the JITUserContext. In an object file they are the `halide_` functions.
namespace hooks {
void print(void* context, const char* text);
void error(void* context, const char* message);
void* malloc(void* context, size_t bytes);
void free(void* context, void* memory);
int do_task(void* context, Task task, int index, uint8_t* closure);
int do_par_for(void* context, Task task, int min, int extent, uint8_t* closure);
int trace(void* context, const halide_trace_event_t* event);
/// JIT code prints each run at once, and an object file adds it to the totals.
void profile(void* context, const halide_profiler_pipeline_stats& run);
} // namespace hooks

namespace defaults {
decltype(hooks::print) print;
decltype(hooks::error) error;
decltype(hooks::malloc) malloc;
decltype(hooks::free) free;
decltype(hooks::do_task) do_task;
decltype(hooks::do_par_for) do_par_for;
decltype(hooks::trace) trace;
} // namespace defaults

/// How many threads run a parallel loop, its caller included.
int thread_count();
/// Returns the previous count. Zero stands for HL_NUM_THREADS, or else one for each processor.
int set_thread_count(int count);
/// Ends the pool's threads. No loop may be running, and the next one starts them again.
void stop_threads();
/// The part of that which concerns the threads of Forks.
void stop_branch_threads();

/// Zero stands for the default of 1 MiB.
void set_cache_size(int64_t bytes);
void cache_evict(uint64_t eviction_key);
void cache_clear();

} // namespace sylvite::runtime
