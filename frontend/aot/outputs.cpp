#include "frontend/aot/outputs.h"

#include "codegen/aot/archive.h"
#include "codegen/aot/c_sources.h"
#include "codegen/compile.h"
#include "codegen/explain/remarks.h"
#include "frontend/aot/html.h"
#include "frontend/aot/module_contents.h"
#include "frontend/aot/target_list.h"
#include "frontend/errors.h"

#include <algorithm>
#include <filesystem>

namespace sylvite::frontend {
namespace {

using codegen::Output;
using codegen::Signature;
using enum OutputFileType;

/// One of the objects of a library, and what tells its name from those of the others.
struct Part {
  std::string suffix;
  std::string object;
};

Internal::OutputInfo info(OutputFileType type) {
  return Internal::get_output_info({}).at(type);
}

void require_support(const OutputPaths& paths, SourceLocation site) {
  for (const auto& [type, path] : paths) {
    if (type < c_source || type == python_extension || type == schedule) continue;
    refuse(site, format("the output `{}` is not supported", info(type).name),
           type == c_source ? "compile to a static library, and call that from C" : "");
  }
}

/// Puts the suffix before the extension.
std::string with_suffix(const std::string& path, OutputFileType type, const std::string& suffix) {
  const std::string usual = info(type).extension;
  const std::string extension =
      path.ends_with(usual) ? usual : std::filesystem::path(path).extension().string();
  return path.substr(0, path.size() - extension.size()) + suffix + extension;
}

bool has_runtime(const Target& target) {
  return !target.has_feature(Target::NoRuntime);
}

/// The runtime is an object of its own, which a program of several libraries links only once.
std::vector<Part> with_runtime(std::vector<Part> parts, const Target& target) {
  if (has_runtime(target)) parts.push_back({"_runtime", codegen::runtime_object(target)});
  return parts;
}

std::string library_of(const std::string& name, const std::vector<Part>& parts) {
  std::vector<codegen::Member> members;
  for (const Part& part : parts) {
    members.push_back({name + part.suffix + ".o", part.object});
    std::ranges::replace_if(members.back().name, [](char c) { return c == '/' || c == '\n'; }, '_');
  }
  return codegen::archive(members);
}

/// An output that depends only on how the function is called.
std::string source_of(OutputFileType type, const Signature& signature, const Target& target,
                      SourceLocation site) {
  if (type == c_header) return codegen::c_header(signature, has_runtime(target), site);
  if (type == registration) return codegen::registration(signature, site);
  if (type == python_extension) return codegen::python_extension(signature, site);
  ir::ensure(type == function_info_header, "each supported output has a writer");
  return codegen::function_info_header(signature, site);
}

std::string schedule_header(const ModuleContents& module, const Signature& signature,
                            SourceLocation site) {
  return format("// The schedule of `{}` for {}.\n{}"
                "#pragma once\n\n#include <sylvite/sylvite.h>\n\n"
                "inline void apply_schedule_{}([[maybe_unused]] sylvite::Pipeline pipeline,\n"
                "    [[maybe_unused]] const sylvite::Target& target) {{\n"
                "using namespace sylvite;\n{}}}\n",
                signature.name, module.target.to_string(),
                module.tuned ? "" : "// It is empty, since no autoscheduler was used.\n",
                codegen::unqualified_name(signature, site),
                module.tuned ? module.tuned->schedule_source : "");
}

std::string code_of(ModuleContents& module, const Signature& signature, const Target& target,
                    Output output) {
  const std::lock_guard lock(module.mutex);
  return codegen::compile(module.lowered, signature, target, output);
}

std::string bytes_of(OutputFileType type, ModuleContents& module, const Signature& signature,
                     SourceLocation site) {
  const Target& target = module.target;
  switch (type) {
  case assembly: return code_of(module, signature, target, Output::Assembly);
  case bitcode: return code_of(module, signature, target, Output::Bitcode);
  case llvm_assembly: return code_of(module, signature, target, Output::LlvmAssembly);
  case object: return code_of(module, signature, target, Output::Object);
  case static_library: {
    const Target bare = target.with_feature(Target::NoRuntime);
    const Part code{"", code_of(module, signature, bare, Output::Object)};
    return library_of(signature.name, with_runtime({code}, target));
  }
  case schedule: return schedule_header(module, signature, site);
  case conceptual_stmt:
  case stmt: return text_of(module);
  case conceptual_stmt_html:
  case stmt_html: return html_page(module, signature);
  case remarks: {
    const std::lock_guard lock(module.mutex);
    return to_string(codegen::find_remarks(module.lowered, target));
  }
  default: return source_of(type, signature, target, site);
  }
}

/// The outputs of a function that has code for several targets.
class Multitarget {
public:
  Multitarget(const OutputPaths& paths, SourceLocation site) : paths_(paths), site_(site) {}

  void add(const Module& lowered, const std::string& suffix) {
    ModuleContents& module = Access::contents(lowered);
    const Signature signature = published_signature(module);
    if (!variants_.empty()) require_same_arguments(signature_, signature, site_);
    signature_ = signature;

    const Signature inner{.name = format("{}.{}", signature.symbols().front(), variants_.size()),
                          .arguments = signature.arguments,
                          .has_argv = false,
                          .has_metadata = false};
    variants_.push_back({inner.name, module.target});
    if (needs_objects()) parts_.push_back({suffix, bytes_of(object, module, inner, site_)});
    for (const auto& [type, path] : paths_) {
      if (type == object || !info(type).is_multi) continue;
      files_.push_back({with_suffix(path, type, suffix), bytes_of(type, module, inner, site_)});
    }
  }

  std::vector<ir::OutputFile> finish(const Target& baseline) {
    signature_.target = baseline.to_string();
    if (needs_objects()) {
      parts_.push_back({"_wrapper", codegen::compile_dispatcher(variants_, signature_)});
      parts_ = with_runtime(std::move(parts_), baseline);
    }
    for (const auto& [type, path] : paths_) {
      if (type == static_library) {
        files_.push_back({path, library_of(signature_.name, parts_)});
      } else if (type == object) {
        for (const Part& part : parts_) {
          files_.push_back({with_suffix(path, type, part.suffix), part.object});
        }
      } else if (!info(type).is_multi) {
        files_.push_back({path, source_of(type, signature_, baseline, site_)});
      }
    }
    return std::move(files_);
  }

private:
  bool needs_objects() const { return paths_.contains(object) || paths_.contains(static_library); }

  const OutputPaths& paths_;
  SourceLocation site_;
  Signature signature_;
  std::vector<codegen::Variant> variants_;
  std::vector<Part> parts_;
  std::vector<ir::OutputFile> files_;
};

} // namespace

std::vector<ir::OutputFile> files_of(const Module& module, const OutputPaths& paths,
                                     SourceLocation site) {
  require_support(paths, site);
  ModuleContents& contents = Access::contents(module);
  const Signature signature = published_signature(contents);
  std::vector<ir::OutputFile> files;
  for (const auto& [type, path] : paths) {
    files.push_back({path, bytes_of(type, contents, signature, site)});
  }
  return files;
}

std::vector<ir::OutputFile> files_of(const std::string& name, const OutputPaths& paths,
                                     const std::vector<Target>& targets,
                                     const std::vector<std::string>& suffixes,
                                     const ModuleFactory& factory, SourceLocation site) {
  require_support(paths, site);
  check_target_list(targets, suffixes, site);
  if (targets.size() == 1) return files_of(factory(name, targets[0]), paths, site);
  Multitarget library(paths, site);
  for (size_t i = 0; i < targets.size(); ++i) {
    library.add(factory(name, targets[i].with_feature(Target::NoRuntime)),
                "-" + (suffixes.empty() ? targets[i].to_string() : suffixes[i]));
  }
  return library.finish(targets.back());
}

std::vector<ir::OutputFile> runtime_files(const OutputPaths& paths, const Target& target) {
  const Part runtime{"", codegen::runtime_object(target)};
  std::vector<ir::OutputFile> files;
  for (const auto& [type, path] : paths) {
    files.push_back({path, type == object ? runtime.object : library_of("runtime", {runtime})});
  }
  return files;
}

} // namespace sylvite::frontend
