// A lowered pipeline, and the files that it compiles to ahead of time.
#pragma once

#include <sylvite/autoscheduler.h>
#include <sylvite/buffer.h>
#include <sylvite/target.h>

#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace sylvite {

// NOLINTBEGIN(readability-identifier-naming): the names are Halide's.
enum class OutputFileType {
  assembly,
  bitcode,
  c_header,
  conceptual_stmt,      ///< The same as `stmt`, since nothing runs on a device.
  conceptual_stmt_html, ///< Likewise.
  function_info_header,
  llvm_assembly,
  object,
  registration,
  remarks, ///< Where the schedule fell short of what it could be, and why.
  static_library,
  stmt,
  stmt_html,

  // Of these, a Module writes only `python_extension` and `schedule`, and refuses the rest.
  c_source,
  compiler_log,
  cpp_stub,
  device_code,
  featurization,
  hlpipe,
  python_extension,
  pytorch_wrapper,
  schedule,
};
// NOLINTEND(readability-identifier-naming)

/// Which of `name_argv` and `name_metadata` come with a function. `Internal` is not supported.
enum class LinkageType { External, ExternalPlusMetadata, ExternalPlusArgv, Internal };

using MetadataNameMap = std::map<std::string, std::string>;

namespace Internal {

struct ModuleContents;

struct OutputInfo {
  std::string name;
  std::string extension;
  bool is_multi = false; ///< Whether each target of a list gets a file of its own.
};

std::map<OutputFileType, const OutputInfo> get_output_info(const Target& target);

} // namespace Internal

/// A pipeline that is lowered to loops, and not yet machine code. Copies are the same Module.
class Module {
public:
  const std::string& name() const;
  const Target& target() const;

  /// Writes all of the files or none.
  void compile(const std::map<OutputFileType, std::string>& paths,
               Internal::CallSite site = {}) const;
  /// The bytes of an object file.
  Buffer<uint8_t> compile_to_buffer(Internal::CallSite site = {}) const;

  /// Gives an argument another name in the metadata.
  void remap_metadata_name(const std::string& from, const std::string& to) const;
  MetadataNameMap get_metadata_name_map() const;

  /// What the output `schedule` holds. Null if no autoscheduler made the schedule.
  const AutoSchedulerResults* get_auto_scheduler_results() const;
  void set_auto_scheduler_results(const AutoSchedulerResults& results);

private:
  friend struct Internal::Access;
  Module() = default;

  std::shared_ptr<Internal::ModuleContents> contents_;
};

std::ostream& operator<<(std::ostream& stream, const Module& module);

using ModuleFactory = std::function<Module(const std::string& name, const Target& target)>;

/// Compiles a function that runs the code of the first target that the processor supports, or else
/// of the last. A file of just one target has `-suffix` in its name; by default that is the target.
void compile_multitarget(const std::string& name,
                         const std::map<OutputFileType, std::string>& paths,
                         const std::vector<Target>& targets,
                         const std::vector<std::string>& suffixes, const ModuleFactory& factory,
                         Internal::CallSite site = {});

/// Writes the runtime alone, for pipelines that are compiled with `no_runtime`.
void compile_standalone_runtime(const std::string& object_path, const Target& target,
                                Internal::CallSite site = {});
/// Only `object` and `static_library` apply, and the result lists those that were written.
std::map<OutputFileType, std::string>
compile_standalone_runtime(const std::map<OutputFileType, std::string>& paths, const Target& target,
                           Internal::CallSite site = {});

} // namespace sylvite
