// What a caller can override when it runs a JIT-compiled pipeline.
#pragma once

#include <cstddef>
#include <cstdint>

struct halide_trace_event_t;

namespace sylvite {

struct JITUserContext;

/// A null handler stands for the default one. Any of them may be called from several threads.
struct JITHandlers {
  /// One iteration of a parallel loop. It returns 0 or an error code.
  using Task = int (*)(JITUserContext* context, int index, uint8_t* closure);

  /// Receives the text of `print`. The default writes it to standard error.
  void (*custom_print)(JITUserContext* context, const char* text) = nullptr;

  /// Returns memory that is aligned to the target's widest vector, or null if there is none.
  void* (*custom_malloc)(JITUserContext* context, size_t bytes) = nullptr;
  void (*custom_free)(JITUserContext* context, void* memory) = nullptr;

  /// Wraps each iteration that the default `custom_do_par_for` runs.
  int (*custom_do_task)(JITUserContext* context, Task task, int index, uint8_t* closure) = nullptr;

  /// Runs a task for `extent` indices from `min`, and returns 0 or the code of one that failed.
  int (*custom_do_par_for)(JITUserContext* context, Task task, int min, int extent,
                           uint8_t* closure) = nullptr;

  /// Receives the message of a failure, after which the pipeline returns its code.
  void (*custom_error)(JITUserContext* context, const char* message) = nullptr;

  /// Receives each event of a traced Func, and returns the id that its children have as parent.
  int32_t (*custom_trace)(JITUserContext* context, const halide_trace_event_t* event) = nullptr;

  // Portable programs set these for a GPU's driver. With no devices, nothing calls them.
  void* (*custom_get_symbol)(const char* name) = nullptr;
  void* (*custom_load_library)(const char* name) = nullptr;
  void* (*custom_get_library_symbol)(void* library, const char* name) = nullptr;
  int32_t (*custom_cuda_acquire_context)(JITUserContext*, void** cuda, bool create) = nullptr;
  int32_t (*custom_cuda_release_context)(JITUserContext*) = nullptr;
  int32_t (*custom_cuda_get_stream)(JITUserContext*, void* cuda, void** stream) = nullptr;
};

/// Given to every handler. Derive from it to pass them state of your own.
struct JITUserContext {
  JITHandlers handlers;
  void* error_log = nullptr; ///< Sylvite's own, while a pipeline runs with no error handler.
};

} // namespace sylvite
