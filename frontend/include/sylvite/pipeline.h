// Compiling and running: what can be done with a Func, or with a Pipeline of several.
#pragma once

#include <sylvite/argument.h>
#include <sylvite/autoscheduler.h>
#include <sylvite/buffer.h>
#include <sylvite/callable.h>
#include <sylvite/jit_handlers.h>
#include <sylvite/module.h>
#include <sylvite/target.h>

#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace sylvite {

class Func;
class JITExtern;

/// A buffer for each value of each output. If there is just one, it converts to a Buffer.
class Realization {
public:
  explicit Realization(const Buffer<>& buffer) : buffers_{buffer} {}
  explicit Realization(std::vector<Buffer<>> buffers) : buffers_(std::move(buffers)) {}
  explicit Realization(std::initializer_list<Buffer<>> buffers) : buffers_(buffers) {}

  size_t size() const { return buffers_.size(); }
  Buffer<>& operator[](size_t index);
  const Buffer<>& operator[](size_t index) const;

  int device_sync(void* = nullptr) const { return 0; }

private:
  std::vector<Buffer<>> buffers_;
};

enum StmtOutputFormat { Text, HTML };

namespace Internal {

struct PipelineContents;

/// What a Func and a Pipeline have in common. JIT code is kept until a definition, a schedule or a
/// constraint that it depends on changes. Parameters and buffers are read afresh at each call.
class Compilable {
  using Arguments = const std::vector<Argument>&;
  using Path = const std::string&;

public:
  /// The buffers to fill. They outlive it.
  class RealizationArg {
  public:
    RealizationArg(halide_buffer_t* buffer) : only_(buffer) {}
    RealizationArg(const Realization& buffers);
    template <typename T, int Dims, int Storage>
    RealizationArg(Runtime::Buffer<T, Dims, Storage>& buffer) : only_(buffer.raw_buffer()) {}
    template <typename T, int Dims>
    RealizationArg(const Buffer<T, Dims>& buffer) : only_(raw(buffer)) {}
    template <typename T, int Dims, typename... More>
    RealizationArg(const Buffer<T, Dims>& first, const More&... more)
        : several_{raw(first), raw(more)...} {}

    size_t size() const { return several_.empty() ? 1 : several_.size(); }
    halide_buffer_t* const* data() const { return several_.empty() ? &only_ : several_.data(); }

  private:
    template <typename T, int Dims>
    static halide_buffer_t* raw(const Buffer<T, Dims>& buffer) {
      return buffer.defined() ? Buffer<T, Dims>(buffer).raw_buffer() : nullptr;
    }

    halide_buffer_t* only_ = nullptr;
    std::vector<halide_buffer_t*> several_;
  };

  /// Computes the points from the origin to these sizes, into new buffers. The default target is
  /// that of the last compilation, or else that of the environment.
  Realization realize(const std::vector<int32_t>& sizes = {}, const Target& target = Target(),
                      CallSite site = {});
  Realization realize(JITUserContext* context, const std::vector<int32_t>& sizes = {},
                      const Target& target = Target(), CallSite site = {});
  /// Computes the points that these buffers cover.
  void realize(const RealizationArg& outputs, const Target& target = Target(), CallSite site = {});
  void realize(JITUserContext* context, const RealizationArg& outputs,
               const Target& target = Target(), CallSite site = {});

  /// Gives each unbound ImageParam a new buffer of the region that such a realization reads.
  void infer_input_bounds(const std::vector<int32_t>& sizes, const Target& target = Target(),
                          CallSite site = {});
  void infer_input_bounds(JITUserContext* context, const std::vector<int32_t>& sizes,
                          const Target& target = Target(), CallSite site = {});
  void infer_input_bounds(const RealizationArg& outputs, const Target& target = Target(),
                          CallSite site = {});
  void infer_input_bounds(JITUserContext* context, const RealizationArg& outputs,
                          const Target& target = Target(), CallSite site = {});

  /// The ImageParams and then the Params that the pipeline uses, each in order of name.
  std::vector<Argument> infer_arguments(CallSite site = {}) const;

  void compile_jit(const Target& target = get_jit_target_from_environment(), CallSite site = {});
  Callable compile_to_callable(Arguments arguments,
                               const Target& target = get_jit_target_from_environment(),
                               CallSite site = {});
  JITHandlers& jit_handlers(CallSite site = {});

  /// The function's name is by default that of the first output.
  Module compile_to_module(Arguments arguments, const std::string& name = "",
                           const Target& target = get_target_from_environment(),
                           LinkageType linkage = LinkageType::ExternalPlusMetadata,
                           CallSite site = {});
  void compile_to(const std::map<OutputFileType, std::string>& paths, Arguments arguments,
                  const std::string& name, const Target& target = get_target_from_environment(),
                  CallSite site = {});

  // These write `prefix.h`, and `prefix.a` or `prefix.o`.

  void compile_to_static_library(Path prefix, Arguments arguments, const std::string& name = "",
                                 const Target& target = get_target_from_environment(),
                                 CallSite site = {});
  void compile_to_file(Path prefix, Arguments arguments, const std::string& name = "",
                       const Target& target = get_target_from_environment(), CallSite site = {});
  /// The function runs the code of the first target that the processor supports.
  void compile_to_multitarget_static_library(Path prefix, Arguments arguments,
                                             const std::vector<Target>& targets,
                                             CallSite site = {});
  /// The objects are `prefix-suffix.o` for each target, `prefix_wrapper.o` and `prefix_runtime.o`.
  void compile_to_multitarget_object_files(Path prefix, Arguments arguments,
                                           const std::vector<Target>& targets,
                                           const std::vector<std::string>& suffixes,
                                           CallSite site = {});

  // These write one file.

  void compile_to_lowered_stmt(Path path, Arguments arguments, StmtOutputFormat format = Text,
                               const Target& target = get_target_from_environment(),
                               CallSite site = {});
  void compile_to_conceptual_stmt(Path path, Arguments arguments, StmtOutputFormat format = Text,
                                  const Target& target = get_target_from_environment(),
                                  CallSite site = {});
  void compile_to_header(Path path, Arguments arguments, const std::string& name = "",
                         const Target& target = get_target_from_environment(), CallSite site = {});
  /// Raises "not supported".
  void compile_to_c(Path path, Arguments arguments, const std::string& name = "",
                    const Target& target = get_target_from_environment(), CallSite site = {});
  void compile_to_object(Path path, Arguments arguments, const std::string& name = "",
                         const Target& target = get_target_from_environment(), CallSite site = {});
  void compile_to_assembly(Path path, Arguments arguments, const std::string& name = "",
                           const Target& target = get_target_from_environment(),
                           CallSite site = {});
  void compile_to_llvm_assembly(Path path, Arguments arguments, const std::string& name = "",
                                const Target& target = get_target_from_environment(),
                                CallSite site = {});
  void compile_to_bitcode(Path path, Arguments arguments, const std::string& name = "",
                          const Target& target = get_target_from_environment(), CallSite site = {});
  void compile_to_object(Path path, Arguments arguments, const Target& target, CallSite site = {});
  void compile_to_assembly(Path path, Arguments arguments, const Target& target,
                           CallSite site = {});
  void compile_to_llvm_assembly(Path path, Arguments arguments, const Target& target,
                                CallSite site = {});
  void compile_to_bitcode(Path path, Arguments arguments, const Target& target, CallSite site = {});

  /// Writes the loops, and where each Func is produced among them, to standard error.
  void print_loop_nest(CallSite site = {});
  /// Writes the output `remarks` to standard error.
  void print_remarks(const Target& target = get_jit_target_from_environment(), CallSite site = {});

protected:
  friend struct Access;
  std::shared_ptr<PipelineContents> contents_;
};

/// The settings that all JIT code shares. Halide keeps them under this name.
struct JITSharedRuntime {
  static int get_num_threads();
  /// Zero stands for the default. It returns the former count.
  static int set_num_threads(int count);
  static void memoization_cache_set_size(int64_t bytes);
  static void memoization_cache_evict(uint64_t eviction_key);
  /// Ends the pool's threads and empties the cache. No pipeline may be running.
  static void release_all();
  static void reuse_device_allocations(bool) {} ///< There are none.
};

} // namespace Internal

/// Several outputs that are computed together, and so can share their producers.
class Pipeline : public Internal::Compilable {
public:
  Pipeline() = default;
  Pipeline(const Func& output);
  Pipeline(const std::vector<Func>& outputs, Internal::CallSite site = {});

  bool defined() const { return contents_ != nullptr; }
  std::vector<Func> outputs(Internal::CallSite site = {}) const;
  /// One of the Funcs that the outputs reach, with producers before their consumers.
  Func get_func(size_t index, Internal::CallSite site = {}) const;

  /// Schedules the Funcs, for the sizes that the estimates give.
  AutoSchedulerResults apply_autoscheduler(const Target& target, const AutoschedulerParams& params,
                                           Internal::CallSite site = {}) const;

  /// Checks a condition on parameters before anything is computed.
  void add_requirement(Expr condition, const std::vector<Expr>& message);
  template <Internal::Printable... Parts>
  void add_requirement(Expr condition, const Parts&... message) {
    add_requirement(Internal::relayed(condition), std::vector<Expr>{Internal::to_expr(message)...});
  }

  /// Reports the start and the end of each run to the trace handler.
  void trace_pipeline(Internal::CallSite site = {});

  void set_jit_externs(const std::map<std::string, JITExtern>& externs,
                       Internal::CallSite site = {});
  const std::map<std::string, JITExtern>& get_jit_externs(Internal::CallSite site = {});
  void invalidate_cache();
};

} // namespace sylvite
