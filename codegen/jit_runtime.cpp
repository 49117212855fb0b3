#include "codegen/jit_runtime.h"

#include "codegen/runtime/hooks.h"
#include "codegen/runtime/profile_report.h"

#include <sylvite/jit_handlers.h>

#include <map>

namespace sylvite::runtime {
namespace {

/// Calls the context's handler if it has one, and otherwise the default.
template <typename Handler, typename Default, typename... Arguments>
auto dispatch(Handler JITHandlers::* custom, Default fallback, void* context,
              Arguments... arguments) {
  auto* user = static_cast<JITUserContext*>(context);
  const Handler handler = user != nullptr ? user->handlers.*custom : nullptr;
  // The two differ only in what their context pointers point to.
  return (handler != nullptr ? reinterpret_cast<Default>(handler) : fallback)(context,
                                                                              arguments...);
}

} // namespace

void hooks::print(void* context, const char* text) {
  dispatch(&JITHandlers::custom_print, defaults::print, context, text);
}

void hooks::error(void* context, const char* message) {
  dispatch(&JITHandlers::custom_error, defaults::error, context, message);
}

void* hooks::malloc(void* context, size_t bytes) {
  return dispatch(&JITHandlers::custom_malloc, defaults::malloc, context, bytes);
}

void hooks::free(void* context, void* memory) {
  dispatch(&JITHandlers::custom_free, defaults::free, context, memory);
}

int hooks::do_task(void* context, Task task, int index, uint8_t* closure) {
  return dispatch(&JITHandlers::custom_do_task, defaults::do_task, context, task, index, closure);
}

int hooks::do_par_for(void* context, Task task, int min, int extent, uint8_t* closure) {
  return dispatch(&JITHandlers::custom_do_par_for, defaults::do_par_for, context, task, min, extent,
                  closure);
}

int hooks::trace(void* context, const halide_trace_event_t* event) {
  return dispatch(&JITHandlers::custom_trace, defaults::trace, context, event);
}

void hooks::profile(void* context, const halide_profiler_pipeline_stats& run) {
  print_profile(context, run);
}

} // namespace sylvite::runtime

namespace sylvite::codegen {

void* find_runtime_function(std::string_view symbol) {
  constexpr auto address = [](auto* function) { return reinterpret_cast<void*>(function); };
  static const std::map<std::string_view, void*> functions{
      {"sylvite_trace", address(runtime::trace)},
      {"sylvite_semaphore_release", address(runtime::semaphore_release)},
      {"sylvite_semaphore_acquire", address(runtime::semaphore_acquire)},
      {"sylvite_cache_lookup", address(runtime::cache_lookup)},
      {"sylvite_cache_store", address(runtime::cache_store)},
      {"sylvite_profile_begin", address(runtime::profile_begin)},
      {"sylvite_profile_describe", address(runtime::profile_describe)},
      {"sylvite_profile_enter", address(runtime::profile_enter)},
      {"sylvite_profile_leave", address(runtime::profile_leave)},
      {"sylvite_profile_memory", address(runtime::profile_memory)},
      {"sylvite_profile_end", address(runtime::profile_end)},
      {"sylvite_print", address(runtime::print)},
      {"sylvite_report", address(runtime::report)},
      {"sylvite_allocate", address(runtime::allocate)},
      {"sylvite_release", address(runtime::release)},
      {"sylvite_parallel_for", address(runtime::parallel_for)},
      {"sylvite_fork", address(runtime::fork)},
      {"sylvite_abandon", address(runtime::abandon)},
  };
  const auto found = functions.find(symbol);
  return found != functions.end() ? found->second : nullptr;
}

} // namespace sylvite::codegen
