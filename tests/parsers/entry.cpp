#include "parsers/entry.h"

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>

namespace fs = std::filesystem;

namespace sylvite::testing {

void require(bool holds, std::string_view property, std::string_view first,
             std::string_view second) {
  if (holds) return;
  fmt::print(stderr, "it is not true that {}\n{}\n----\n{}\n", property, first, second);
  std::abort();
}

std::vector<std::string> project_files(const std::string& folder, std::string_view extension) {
  const fs::recursive_directory_iterator entries(fs::path(SYLVITE_SOURCE) / folder);
  std::vector<std::string> texts;
  for (const fs::path& path : std::set<fs::path>(begin(entries), end(entries))) {
    if (path.extension() != extension) continue;
    std::ifstream file(path, std::ios::binary);
    texts.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }
  return texts;
}

std::vector<std::string> parts_between(std::string_view text, std::string_view open,
                                       std::string_view close) {
  std::vector<std::string> parts;
  for (size_t start = 0; (start = text.find(open)) != text.npos;) {
    text.remove_prefix(start + open.size());
    const size_t end = text.find(close);
    if (end == text.npos) break;
    parts.emplace_back(text.substr(0, end));
    text.remove_prefix(end + close.size());
  }
  return parts;
}

} // namespace sylvite::testing

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer calls
// these.

/// If the last argument is a folder, it is the corpus, and gets the seeds.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const fs::path corpus = (*arguments)[*count - 1];
  if (!fs::is_directory(corpus)) return 0;
  for (int number = 0; const std::string& seed : sylvite::testing::seeds()) {
    std::ofstream(corpus / fmt::format("seed-{}", ++number), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  sylvite::testing::try_input({data, data + size});
  return 0;
}

// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
