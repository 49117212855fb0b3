// Writes sets of files that appear whole or not at all.
#pragma once

#include <sylvite/error.h>

#include <string>
#include <string_view>
#include <vector>

namespace sylvite::ir {

struct OutputFile {
  std::string path;
  std::string bytes;
};

/// If any cannot be written, none is. A device or a pipe, such as /dev/stdout, is written through.
void write_files(const std::vector<OutputFile>& files, SourceLocation site);

inline void write_file(const std::string& path, std::string_view bytes, SourceLocation site) {
  write_files({{path, std::string(bytes)}}, site);
}

/// For a program that has printed its results: fails if any of them could not be written.
void finish_standard_output();

} // namespace sylvite::ir
