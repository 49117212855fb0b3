/* The runtime that comes in each object file of a pipeline. The names are Halide's. This is C.
 *
 * Each service can be replaced in two ways: by defining its function in the program, since the
 * object's is weak, or by giving a handler to its setter, which returns the previous handler.
 * Pipelines that are JIT-compiled use <sylvite/jit_handlers.h> instead. */
#pragma once

/* NOLINTBEGIN(readability-identifier-naming, modernize-*) */

#include <sylvite/abi.h>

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

#ifdef __cplusplus
}
#endif

/* NOLINTEND(readability-identifier-naming, modernize-*) */
