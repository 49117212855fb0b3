/* The runtime that comes with a pipeline that is compiled ahead of time. The names are Halide's.
 * This is C.
 *
 * A program can replace a service by defining its function, since the object's is weak. Some also
 * have a setter, which takes a handler and returns the previous one.
 * Pipelines that are JIT-compiled use <sylvite/jit_handlers.h> instead. */
#pragma once

/* NOLINTBEGIN(readability-identifier-naming, modernize-*) */

#include <sylvite/abi.h>
#include <sylvite/cpu_features.h>
#include <sylvite/metadata.h>
#include <sylvite/profiler.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Receives the text of `print`. The default writes it to standard error. */
void halide_print(void* user_context, const char* text);
void halide_default_print(void* user_context, const char* text);
typedef void (*halide_print_t)(void*, const char*);
halide_print_t halide_set_custom_print(halide_print_t handler);

/** Receives the message of a failure, after which the pipeline returns its code. The default
 * prints the message. */
void halide_error(void* user_context, const char* message);
void halide_default_error(void* user_context, const char* message);
typedef void (*halide_error_handler_t)(void*, const char*);
halide_error_handler_t halide_set_error_handler(halide_error_handler_t handler);

/** Returns aligned memory, or null if there is none. The default aligns it to 128 bytes. */
void* halide_malloc(void* user_context, size_t bytes);
void* halide_default_malloc(void* user_context, size_t bytes);
typedef void* (*halide_malloc_t)(void*, size_t);
halide_malloc_t halide_set_custom_malloc(halide_malloc_t handler);

void halide_free(void* user_context, void* memory);
void halide_default_free(void* user_context, void* memory);
typedef void (*halide_free_t)(void*, void*);
halide_free_t halide_set_custom_free(halide_free_t handler);

/** One iteration of a parallel loop. It returns 0 or an error code. */
typedef int (*halide_task_t)(void* user_context, int index, uint8_t* closure);

/** Wraps each iteration that the default `halide_do_par_for` runs. */
int halide_do_task(void* user_context, halide_task_t task, int index, uint8_t* closure);
int halide_default_do_task(void* user_context, halide_task_t task, int index, uint8_t* closure);
typedef int (*halide_do_task_t)(void*, halide_task_t, int, uint8_t*);
halide_do_task_t halide_set_custom_do_task(halide_do_task_t handler);

/** Runs a task for `extent` indices from `min`, and returns 0 or the code of one that failed. */
int halide_do_par_for(void* user_context, halide_task_t task, int min, int extent,
                      uint8_t* closure);
int halide_default_do_par_for(void* user_context, halide_task_t task, int min, int extent,
                              uint8_t* closure);
typedef int (*halide_do_par_for_t)(void*, halide_task_t, int, int, uint8_t*);
halide_do_par_for_t halide_set_custom_do_par_for(halide_do_par_for_t handler);

/** Receives each event of a traced Func, and returns the id that its children have as parent. The
 * default prints a line. */
int32_t halide_trace(void* user_context, const halide_trace_event_t* event);
int32_t halide_default_trace(void* user_context, const halide_trace_event_t* event);
typedef int32_t (*halide_trace_t)(void*, const halide_trace_event_t*);
halide_trace_t halide_set_custom_trace(halide_trace_t handler);

/** How many threads run a parallel loop, its caller included. */
int halide_get_num_threads(void);
/** Returns the previous count. Zero stands for HL_NUM_THREADS, or else one for each processor. */
int halide_set_num_threads(int count);
/** Ends the pool's threads. No pipeline may be running, and the next one starts them again. */
void halide_shutdown_thread_pool(void);

/** Limits the results that `memoize` keeps. Zero stands for the default of 1 MiB. */
void halide_memoization_cache_set_size(int64_t bytes);
void halide_memoization_cache_evict(void* user_context, uint64_t eviction_key);
/** Drops every result. */
void halide_memoization_cache_cleanup(void);

/** Threads and locks, for extern stages and handlers. A mutex or a condition starts as zeros. */
struct halide_thread;
struct halide_mutex {
  uint64_t opaque[8];
};
struct halide_cond {
  uint64_t opaque[8];
};
struct halide_thread* halide_spawn_thread(void (*run)(void*), void* closure);
void halide_join_thread(struct halide_thread* thread);
void halide_mutex_lock(struct halide_mutex* mutex);
void halide_mutex_unlock(struct halide_mutex* mutex);
void halide_cond_wait(struct halide_cond* condition, struct halide_mutex* mutex);
void halide_cond_signal(struct halide_cond* condition);
void halide_cond_broadcast(struct halide_cond* condition);

/** Copies the points of `to` from `from`, which must hold them all. The device must be null. */
int halide_buffer_copy(void* user_context, halide_buffer_t* from,
                       const struct halide_device_interface_t* device, halide_buffer_t* to);

/** Portable programs call these whatever the target. A buffer is always on the host, so the first
 * fails with halide_error_code_no_device_interface, and the others have nothing to do. */
int halide_copy_to_device(void* user_context, halide_buffer_t* buffer,
                          const struct halide_device_interface_t* device);
int halide_copy_to_host(void* user_context, halide_buffer_t* buffer);
int halide_device_sync(void* user_context, halide_buffer_t* buffer);
int halide_device_free(void* user_context, halide_buffer_t* buffer);
void halide_device_release(void* user_context, const struct halide_device_interface_t* device);
int halide_reuse_device_allocations(void* user_context, bool reuse);

float halide_float16_bits_to_float(uint16_t bits);
double halide_float16_bits_to_double(uint16_t bits);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(readability-identifier-naming, modernize-*) */
