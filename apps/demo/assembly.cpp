#include "demo/assembly.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <sstream>

#include <unistd.h>

namespace sylvite::apps {
namespace {

using Words = std::vector<std::string>;

/// Best first, with whether each is a dot product.
constexpr std::pair<const char*, bool> multiplies[] = {
    {"sdot", true},     {"vpdpbusd", true}, {"vpdpwssd", true}, {"vpmaddwd", false},
    {"pmaddwd", false}, {"smlal", false},   {"smull", false},
};

/// The words of each label and instruction, without comments or directives.
std::vector<Words> read_code(const std::string& path) {
  std::vector<Words> code;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream stream(line);
    Words words;
    for (std::string word; stream >> word && word != "#" && word != "//";) words.push_back(word);
    if (words.empty() || words[0].starts_with('#') || words[0].starts_with("//")) continue;
    if (words[0].ends_with(':') || !words[0].starts_with('.')) code.push_back(words);
  }
  return code;
}

/// From a label to a later jump to it.
std::optional<std::span<const Words>> shortest_loop_with(const std::vector<Words>& code,
                                                         const std::string& instruction) {
  std::optional<std::span<const Words>> shortest;
  for (auto jump = code.begin(); jump != code.end(); ++jump) {
    if (!jump->back().starts_with(".LBB")) continue;
    const auto label = std::find(code.begin(), jump, Words{jump->back() + ":"});
    const std::span<const Words> loop(label, jump + 1);
    if (std::ranges::any_of(loop, [&](const Words& words) { return words[0] == instruction; }) &&
        (!shortest || loop.size() < shortest->size()))
      shortest = loop;
  }
  return shortest;
}

std::string to_line(const Words& words) {
  if (words.size() == 1) return words[0];
  constexpr size_t operand_column = 14;
  std::string line = "  " + words[0];
  line.resize(std::max(line.size(), operand_column), ' ');
  for (const std::string& word : std::span(words).subspan(1)) line += " " + word;
  return line;
}

} // namespace

MultiplyLoop find_multiply_loop(Func func, const std::vector<Argument>& arguments,
                                const Target& target) {
  const std::string path =
      std::filesystem::temp_directory_path() / ("sylvite-" + std::to_string(getpid()) + ".s");
  func.compile_to_assembly(path, arguments, func.name(), target.with_feature(Target::NoRuntime));
  const std::vector<Words> code = read_code(path);
  std::filesystem::remove(path);

  for (const auto& [instruction, is_dot_product] : multiplies) {
    const auto loop = shortest_loop_with(code, instruction);
    if (!loop) continue;
    MultiplyLoop result{instruction, is_dot_product};
    for (const Words& words : *loop) result.lines.push_back(to_line(words));
    return result;
  }
  throw Error("error: the code for " + target.to_string() + " has no vector multiply in a loop");
}

} // namespace sylvite::apps
