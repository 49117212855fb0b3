// Writes sets of files that appear whole or not at all.
#pragma once

#include <sylvite/error.h>

#include <string>
#include <vector>

namespace sylvite::frontend {

struct OutputFile {
  std::string path;
  std::string bytes;
};

/// If any cannot be written, none is. A device or a pipe, such as /dev/stdout, is written through.
void write_files(const std::vector<OutputFile>& files, SourceLocation site);

inline void write_file(const std::string& path, std::string_view bytes, SourceLocation site) {
  write_files({{path, std::string(bytes)}}, site);
}

} // namespace sylvite::frontend
