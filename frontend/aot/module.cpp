// The functions of module.h.
#include "codegen/target_support.h"
#include "frontend/aot/module_contents.h"
#include "frontend/aot/outputs.h"

#include <algorithm>
#include <ostream>

namespace sylvite {

using namespace frontend;

std::map<OutputFileType, const Internal::OutputInfo> Internal::get_output_info(const Target&) {
  using enum OutputFileType;
  return {
      {assembly, {"assembly", ".s", true}},
      {bitcode, {"bitcode", ".bc", true}},
      {c_header, {"c_header", ".h"}},
      {c_source, {"c_source", ".halide_generated.cpp", true}},
      {compiler_log, {"compiler_log", ".halide_compiler_log", true}},
      {conceptual_stmt, {"conceptual_stmt", ".conceptual.stmt", true}},
      {conceptual_stmt_html, {"conceptual_stmt_html", ".conceptual.stmt.html", true}},
      {cpp_stub, {"cpp_stub", ".stub.h"}},
      {device_code, {"device_code", ".device_code", true}},
      {featurization, {"featurization", ".featurization", true}},
      {function_info_header, {"function_info_header", ".function_info.h"}},
      {hlpipe, {"hlpipe", ".hlpipe", true}},
      {llvm_assembly, {"llvm_assembly", ".ll", true}},
      {object, {"object", ".o", true}},
      {python_extension, {"python_extension", ".py.cpp"}},
      {pytorch_wrapper, {"pytorch_wrapper", ".pytorch.h"}},
      {registration, {"registration", ".registration.cpp"}},
      {remarks, {"remarks", ".remarks", true}},
      {schedule, {"schedule", ".schedule.h", true}},
      {static_library, {"static_library", ".a"}},
      {stmt, {"stmt", ".stmt", true}},
      {stmt_html, {"stmt_html", ".stmt.html", true}},
  };
}

const std::string& Module::name() const {
  return contents_->lowered.name;
}

const Target& Module::target() const {
  return contents_->target;
}

void Module::compile(const OutputPaths& paths, Internal::CallSite site) const {
  ir::write_files(files_of(*this, paths, site), site);
}

Buffer<uint8_t> Module::compile_to_buffer(Internal::CallSite site) const {
  const std::string bytes = files_of(*this, {{OutputFileType::object, ""}}, site).front().bytes;
  Buffer<uint8_t> buffer(static_cast<int>(bytes.size()));
  std::ranges::copy(bytes, buffer.data());
  return buffer;
}

void Module::remap_metadata_name(const std::string& from, const std::string& to) const {
  contents_->metadata_names[from] = to;
}

MetadataNameMap Module::get_metadata_name_map() const {
  return contents_->metadata_names;
}

const AutoSchedulerResults* Module::get_auto_scheduler_results() const {
  return contents_->tuned ? &*contents_->tuned : nullptr;
}

void Module::set_auto_scheduler_results(const AutoSchedulerResults& results) {
  contents_->tuned = results;
}

std::ostream& operator<<(std::ostream& stream, const Module& module) {
  return stream << text_of(Access::contents(module));
}

void compile_multitarget(const std::string& name, const OutputPaths& paths,
                         const std::vector<Target>& targets,
                         const std::vector<std::string>& suffixes, const ModuleFactory& factory,
                         Internal::CallSite site) {
  ir::write_files(files_of(name, paths, targets, suffixes, factory, site), site);
}

void compile_standalone_runtime(const std::string& object_path, const Target& target,
                                Internal::CallSite site) {
  compile_standalone_runtime(OutputPaths{{OutputFileType::object, object_path}}, target, site);
}

OutputPaths compile_standalone_runtime(const OutputPaths& paths, const Target& target,
                                       Internal::CallSite site) {
  codegen::require_support(target, site);
  OutputPaths written = paths;
  std::erase_if(written, [](const auto& entry) {
    return entry.first != OutputFileType::object && entry.first != OutputFileType::static_library;
  });
  ir::write_files(runtime_files(written, target), site);
  return written;
}

} // namespace sylvite
