// What generated code calls. The function `f` here is the C symbol `sylvite_f` there.
//
// The runtime is compiled twice: into the library for JIT code, and to bitcode for object files.
// So it is freestanding C++, which uses nothing but libc.h and hooks.h. In the IR, each of these is
// a Call with Linkage::Function, in which an `exact` operand is an int32_t.
#pragma once

#include <stdint.h>

// An object file's symbols are weak, so that several pipelines link into one program. The library's
// copy keeps its C++ names, so that a program can link it beside them.
#ifdef SYLVITE_OBJECT_RUNTIME
#define SYLVITE_SYMBOL(name) asm("sylvite_" #name) __attribute__((weak))
#else
#define SYLVITE_SYMBOL(name)
#endif

namespace sylvite::runtime {

/// One iteration of a parallel loop, or one branch of a Fork. It returns 0 or an error code.
using Task = int (*)(void* context, int index, uint8_t* closure);

// Calls that lowering makes. Each returns an int32_t, which is 0 unless its comment says otherwise.
// Beside them is `sylvite_prefetch(context, address)`, which becomes one instruction.

/// Reports a halide_trace_event_t and returns its id. `coordinates` holds `dimensions` values, in
/// which the lanes of a vector are adjacent. `tag` and `value` may be null.
int trace(void* context, const char* func, const char* tag, int event, int type_code, int bits,
          int lanes, int parent_id, int value_index, int dimensions, int32_t* coordinates,
          void* value) SYLVITE_SYMBOL(trace);

/// A semaphore is one int64_t, which lowering sets to the first count with a plain Store.
int semaphore_release(void* context, int64_t* semaphore, int count)
    SYLVITE_SYMBOL(semaphore_release);

/// Waits until `count` can be taken. If a task of the pipeline fails first, returns its code, which
/// has been reported already. The IR leaves `failure` out, and the back end supplies it.
int semaphore_acquire(void* context, int64_t* semaphore, int count, int* failure)
    SYLVITE_SYMBOL(semaphore_acquire);

/// If the cache has a result of this size for the key, copies it to `result` and returns 1. The
/// address of `site`, a String that names the Func, is part of the key, so pipelines never clash.
int cache_lookup(void* context, const char* site, const void* key, int64_t key_bytes, void* result,
                 int64_t result_bytes) SYLVITE_SYMBOL(cache_lookup);

/// Keeps a copy of a result while there is room, and until `cache_evict` is given its eviction key.
int cache_store(void* context, const char* site, const void* key, int64_t key_bytes,
                const void* result, int64_t result_bytes, int has_eviction_key,
                uint64_t eviction_key) SYLVITE_SYMBOL(cache_store);

// Calls that lowering makes for `profile`. Beside them is `sylvite_profile_mark(cell, func)`, which
// becomes one store. Func 0 is the overhead, and -1 says that the thread is waiting.

struct ProfileRun;
struct ProfileCell;

/// Returns null if there is no memory.
ProfileRun* profile_begin(void* context, const char* name, int func_count)
    SYLVITE_SYMBOL(profile_begin);
int profile_describe(ProfileRun* run, int func, const char* name, int64_t stack_bytes)
    SYLVITE_SYMBOL(profile_describe);
/// A thread has a cell for as long as it runs one task.
ProfileCell* profile_enter(ProfileRun* run) SYLVITE_SYMBOL(profile_enter);
int profile_leave(ProfileCell* cell) SYLVITE_SYMBOL(profile_leave);
/// Counts an allocation, or with negative bytes its end.
int profile_memory(ProfileRun* run, int func, int64_t bytes) SYLVITE_SYMBOL(profile_memory);
/// If the pipeline fails, the back end makes this call, and the run may be null.
int profile_end(ProfileRun* run, int succeeded) SYLVITE_SYMBOL(profile_end);

// Calls that the back end makes.

/// In a format, `%` and one of these stand for the next value. `%%` is the sign itself.
enum class Placeholder : char {
  Signed = 'd',
  Unsigned = 'u',
  Bool = 'b',
  Pointer = 'p',
  Fixed = 'f',      ///< The bits of a double.
  Scientific = 'e', ///< Likewise.
};

void print(void* context, const char* format, const uint64_t* values) SYLVITE_SYMBOL(print);
void report(void* context, const char* format, const uint64_t* values) SYLVITE_SYMBOL(report);

/// Puts new memory in `slot`, or reports why not and returns an error code. The subject starts the
/// message, as in "blur.cpp:7: error: `rows`".
int allocate(void* context, const char* subject, uint64_t bytes, uint64_t limit, void** slot)
    SYLVITE_SYMBOL(allocate);
/// Frees and clears each slot that is not null.
void release(void* context, void** slots, int count) SYLVITE_SYMBOL(release);

int parallel_for(void* context, Task task, int min, int extent, uint8_t* closure)
    SYLVITE_SYMBOL(parallel_for);
/// Each index below `count` has a thread if it needs one, so the tasks may wait for each other.
int fork(void* context, Task task, int count, uint8_t* closure, int* failure) SYLVITE_SYMBOL(fork);
/// Records the pipeline's first error code, and wakes the tasks that wait on its semaphores.
void abandon(int* failure, int code) SYLVITE_SYMBOL(abandon);

/// A pipeline's function for one target, and that target's features.
struct Variant {
  static constexpr int word_count = 2;
  const void* function;
  uint64_t features[word_count];
};

/// The function of the first variant that can run, or else of the last. `choice` remembers it.
/// Only object files have this.
const void* choose_variant(const Variant* variants, int count, const void** choice)
    SYLVITE_SYMBOL(choose_variant);

} // namespace sylvite::runtime
