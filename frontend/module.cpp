// The ahead-of-time compilation of pipeline.h.
#include "codegen/compile.h"
#include "frontend/errors.h"
#include "frontend/lower_program.h"
#include "frontend/output_file.h"
#include "frontend/pipeline_contents.h"
#include "ir/core/large_stack.h"
#include "lowering/lower.h"

#include <cstdio>
#include <ostream>

namespace sylvite {

using namespace frontend;
using Internal::Compilable;

struct Internal::ModuleContents {
  Reach reach; ///< It owns the parameters that the module borrows.
  Target target;
  lowering::Module lowered;
};

namespace {

std::string text_of(const lowering::Module& module) {
  std::string text;
  ir::run_on_large_stack([&] { text = to_string(module); });
  return text;
}

std::string as_html(const std::string& text) {
  std::string page =
      "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>Lowered pipeline</title>\n<pre>\n";
  for (const char c : text) {
    page += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string_view(&c, 1);
  }
  return page + "</pre>\n";
}

std::string bytes_of(Internal::ModuleContents& module, OutputFileType type) {
  const auto machine_code = [&](codegen::Output output) {
    return codegen::compile(module.lowered, module.target, output);
  };
  switch (type) {
  case OutputFileType::assembly: return machine_code(codegen::Output::Assembly);
  case OutputFileType::bitcode: return machine_code(codegen::Output::Bitcode);
  case OutputFileType::llvm_assembly: return machine_code(codegen::Output::LlvmAssembly);
  case OutputFileType::object: return machine_code(codegen::Output::Object);
  case OutputFileType::stmt: return text_of(module.lowered);
  case OutputFileType::stmt_html: return as_html(text_of(module.lowered));
  }
  ir::internal_error("a kind of output file is missing");
}

} // namespace

const std::string& Module::name() const {
  return contents_->lowered.name;
}

const Target& Module::target() const {
  return contents_->target;
}

void Module::compile(const std::map<OutputFileType, std::string>& paths,
                     Internal::CallSite site) const {
  std::vector<std::string> files;
  for (const auto& [type, path] : paths) files.push_back(bytes_of(*contents_, type));
  for (size_t i = 0; const auto& [type, path] : paths) write_file(path, files[i++], site);
}

std::ostream& operator<<(std::ostream& stream, const Module& module) {
  return stream << text_of(Access::contents(module).lowered);
}

Module Compilable::compile_to_module(Arguments arguments, const std::string& name,
                                     const Target& target, CallSite site) {
  const pipeline::Program& program = complete_contents_of(*this, site).program;
  Internal::ModuleContents module{Reach(program), target};
  module.lowered = lower_program(program, module.reach, &arguments, name, target, site);
  return Access::holding<Module>(std::make_shared<Internal::ModuleContents>(std::move(module)));
}

void Compilable::compile_to(const std::map<OutputFileType, std::string>& paths, Arguments arguments,
                            const std::string& name, const Target& target, CallSite site) {
  compile_to_module(arguments, name, target, site).compile(paths, site);
}

void Compilable::compile_to_lowered_stmt(Path path, Arguments arguments, StmtOutputFormat format,
                                         const Target& target, CallSite site) {
  const OutputFileType type = format == HTML ? OutputFileType::stmt_html : OutputFileType::stmt;
  compile_to({{type, path}}, arguments, "", target, site);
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
  const std::string text = lowering::describe_loop_nest(complete_contents_of(*this, site).program);
  std::fputs(text.c_str(), stderr);
}

} // namespace sylvite
