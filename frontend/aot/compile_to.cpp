// The ahead-of-time compilation of pipeline.h.
#include "codegen/explain/remarks.h"
#include "frontend/aot/module_contents.h"
#include "frontend/aot/outputs.h"
#include "frontend/lower_program.h"
#include "frontend/pipeline_contents.h"
#include "lowering/lower.h"

#include <iostream>

namespace sylvite {

using namespace frontend;
using Internal::Compilable;

namespace {

OutputPaths with_header(const std::string& prefix, OutputFileType type) {
  const auto info = Internal::get_output_info({});
  return {{type, prefix + info.at(type).extension},
          {OutputFileType::c_header, prefix + info.at(OutputFileType::c_header).extension}};
}

ModuleFactory factory_for(Compilable& pipeline, const std::vector<Argument>& arguments,
                          SourceLocation site) {
  return [&, site](const std::string& name, const Target& target) {
    return pipeline.compile_to_module(arguments, name, target, LinkageType::ExternalPlusMetadata,
                                      site);
  };
}

} // namespace

Module Compilable::compile_to_module(Arguments arguments, const std::string& name,
                                     const Target& target, LinkageType linkage, CallSite site) {
  const pipeline::Program& program = complete_contents_of(*this, site).program;
  const auto module = std::make_shared<ModuleContents>(program, target);
  module->lowered = lower_program(program, module->reach, &arguments, name, target, site);
  module->signature = signature_of(*module, arguments, linkage, site);
  return Access::holding<Module>(module);
}

void Compilable::compile_to(const OutputPaths& paths, Arguments arguments, const std::string& name,
                            const Target& target, CallSite site) {
  compile_multitarget(name, paths, {target}, {}, factory_for(*this, arguments, site), site);
}

void Compilable::compile_to_static_library(Path prefix, Arguments arguments,
                                           const std::string& name, const Target& target,
                                           CallSite site) {
  compile_to(with_header(prefix, OutputFileType::static_library), arguments, name, target, site);
}

void Compilable::compile_to_file(Path prefix, Arguments arguments, const std::string& name,
                                 const Target& target, CallSite site) {
  compile_to(with_header(prefix, OutputFileType::object), arguments, name, target, site);
}

void Compilable::compile_to_multitarget_static_library(Path prefix, Arguments arguments,
                                                       const std::vector<Target>& targets,
                                                       CallSite site) {
  compile_multitarget("", with_header(prefix, OutputFileType::static_library), targets, {},
                      factory_for(*this, arguments, site), site);
}

void Compilable::compile_to_multitarget_object_files(Path prefix, Arguments arguments,
                                                     const std::vector<Target>& targets,
                                                     const std::vector<std::string>& suffixes,
                                                     CallSite site) {
  compile_multitarget("", with_header(prefix, OutputFileType::object), targets, suffixes,
                      factory_for(*this, arguments, site), site);
}

void Compilable::compile_to_header(Path path, Arguments arguments, const std::string& name,
                                   const Target& target, CallSite site) {
  compile_to({{OutputFileType::c_header, path}}, arguments, name, target, site);
}

void Compilable::compile_to_c(Path path, Arguments arguments, const std::string& name,
                              const Target& target, CallSite site) {
  compile_to({{OutputFileType::c_source, path}}, arguments, name, target, site);
}

void Compilable::compile_to_lowered_stmt(Path path, Arguments arguments, StmtOutputFormat format,
                                         const Target& target, CallSite site) {
  const OutputFileType type = format == HTML ? OutputFileType::stmt_html : OutputFileType::stmt;
  compile_to({{type, path}}, arguments, "", target, site);
}

void Compilable::compile_to_conceptual_stmt(Path path, Arguments arguments, StmtOutputFormat format,
                                            const Target& target, CallSite site) {
  compile_to_lowered_stmt(path, arguments, format, target, site);
}

void Compilable::compile_to_object(Path path, Arguments arguments, const std::string& name,
                                   const Target& target, CallSite site) {
  compile_to({{OutputFileType::object, path}}, arguments, name, target, site);
}

void Compilable::compile_to_object(Path path, Arguments arguments, const Target& target,
                                   CallSite site) {
  compile_to_object(path, arguments, "", target, site);
}

void Compilable::compile_to_assembly(Path path, Arguments arguments, const std::string& name,
                                     const Target& target, CallSite site) {
  compile_to({{OutputFileType::assembly, path}}, arguments, name, target, site);
}

void Compilable::compile_to_assembly(Path path, Arguments arguments, const Target& target,
                                     CallSite site) {
  compile_to_assembly(path, arguments, "", target, site);
}

void Compilable::compile_to_llvm_assembly(Path path, Arguments arguments, const std::string& name,
                                          const Target& target, CallSite site) {
  compile_to({{OutputFileType::llvm_assembly, path}}, arguments, name, target, site);
}

void Compilable::compile_to_llvm_assembly(Path path, Arguments arguments, const Target& target,
                                          CallSite site) {
  compile_to_llvm_assembly(path, arguments, "", target, site);
}

void Compilable::compile_to_bitcode(Path path, Arguments arguments, const std::string& name,
                                    const Target& target, CallSite site) {
  compile_to({{OutputFileType::bitcode, path}}, arguments, name, target, site);
}

void Compilable::compile_to_bitcode(Path path, Arguments arguments, const Target& target,
                                    CallSite site) {
  compile_to_bitcode(path, arguments, "", target, site);
}

void Compilable::print_loop_nest(CallSite site) {
  std::cerr << lowering::describe_loop_nest(complete_contents_of(*this, site).program,
                                            options_for(get_host_target()));
}

void Compilable::print_remarks(const Target& target, CallSite site) {
  const pipeline::Program& program = complete_contents_of(*this, site).program;
  const Reach reach(program);
  const Target chosen = target == Target() ? get_jit_target_from_environment() : target;
  lowering::Module module =
      lower_program(program, reach, nullptr, "", chosen.with_feature(Target::JIT), site);
  std::cerr << to_string(codegen::find_remarks(module, chosen));
}

} // namespace sylvite
