// The files of ahead-of-time compilation, in memory.
#pragma once

#include "ir/core/output_file.h"

#include <sylvite/module.h>

namespace sylvite::frontend {

using OutputPaths = std::map<OutputFileType, std::string>;

/// What `Module::compile` writes.
std::vector<ir::OutputFile> files_of(const Module& module, const OutputPaths& paths,
                                     SourceLocation site);

/// What `compile_multitarget` writes.
std::vector<ir::OutputFile> files_of(const std::string& name, const OutputPaths& paths,
                                     const std::vector<Target>& targets,
                                     const std::vector<std::string>& suffixes,
                                     const ModuleFactory& factory, SourceLocation site);

/// What `compile_standalone_runtime` writes. Each path is of an object or a static library.
std::vector<ir::OutputFile> runtime_files(const OutputPaths& paths, const Target& target);

} // namespace sylvite::frontend
