// The reports on a pipeline, as text.
#pragma once

#include "scratch_folder.h"
#include "text.h"

#include <doctest/doctest.h>
#include <sylvite/sylvite.h>

#include <sstream>
#include <string>
#include <vector>

namespace sylvite::testing {

inline const std::string avx2 = "x86-64-linux-avx2-avx-sse41-fma-f16c-no_runtime";
inline const std::string neon = "arm-64-linux-no_runtime";
inline const std::string neon_with_dot = neon + "-arm_dot_prod";

inline std::string output_of(Func f, OutputFileType type, const std::string& target = avx2) {
  const ScratchFolder folder;
  f.compile_to({{type, folder / "report"}}, f.infer_arguments(), "f", Target(target));
  return folder.read("report");
}

inline std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

} // namespace sylvite::testing
