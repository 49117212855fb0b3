// The C symbols of the runtime in an object file. They are weak, so that several pipelines link
// into one program, and so that a program can define any of the `halide_` functions itself.
#include "../hooks.h"
#include "../sync.h"

#include <sylvite/runtime.h>

/// Defines a C function that passes its arguments on. Only a macro can spell a symbol's name.
#define FORWARD(symbol, target, parameters, arguments)                                             \
  extern "C" [[gnu::weak]] auto symbol parameters->decltype(target arguments) {                    \
    return target arguments;                                                                       \
  }

/// Defines `halide_name`, its default, the function that replaces it, and the hook that calls it.
#define HOOK(result, name, setter, parameters, arguments)                                          \
  static constinit auto name##_handler = &defaults::name;                                          \
  FORWARD(halide_##name, name##_handler, parameters, arguments)                                    \
  FORWARD(halide_default_##name, defaults::name, parameters, arguments)                            \
  FORWARD(setter, exchange, (decltype(name##_handler) handler), (name##_handler, handler))         \
  result hooks::name parameters {                                                                  \
    return halide_##name arguments;                                                                \
  }

namespace sylvite::runtime {

HOOK(void, print, halide_set_custom_print, (void* context, const char* text), (context, text))
HOOK(void, error, halide_set_error_handler, (void* context, const char* message),
     (context, message))
HOOK(void*, malloc, halide_set_custom_malloc, (void* context, size_t bytes), (context, bytes))
HOOK(void, free, halide_set_custom_free, (void* context, void* memory), (context, memory))
HOOK(int, do_task, halide_set_custom_do_task,
     (void* context, Task task, int index, uint8_t* closure), (context, task, index, closure))
HOOK(int, do_par_for, halide_set_custom_do_par_for,
     (void* context, Task task, int min, int extent, uint8_t* closure),
     (context, task, min, extent, closure))
HOOK(int, trace, halide_set_custom_trace, (void* context, const halide_trace_event_t* event),
     (context, event))

static constinit auto features_handler = &halide_default_can_use_target_features;
FORWARD(halide_can_use_target_features, features_handler, (int count, const uint64_t* words),
        (count, words))
FORWARD(halide_set_custom_can_use_target_features, exchange,
        (halide_can_use_target_features_t handler), (features_handler, handler))

FORWARD(halide_get_num_threads, thread_count, (), ())
FORWARD(halide_set_num_threads, set_thread_count, (int count), (count))
FORWARD(halide_shutdown_thread_pool, stop_threads, (), ())
FORWARD(halide_memoization_cache_set_size, set_cache_size, (int64_t bytes), (bytes))
FORWARD(halide_memoization_cache_evict, cache_evict, (void*, uint64_t key), (key))
FORWARD(halide_memoization_cache_cleanup, cache_clear, (), ())

} // namespace sylvite::runtime
