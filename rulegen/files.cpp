#include "rulegen/files.h"

#include "ir/core/diagnostic.h"
#include "rulegen/halide_form.h"
#include "rulegen/parse_rules.h"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <system_error>

namespace sylvite::rulegen {

std::string read_text(const std::string& path) {
  constexpr size_t most_bytes = 16 << 20;
  const auto refuse = [&](const std::string& cause) {
    ir::fail({.message = fmt::format("cannot read {}: {}", path, cause)});
  };
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string text;
  std::array<char, 4096> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (text.size() > most_bytes) refuse("it is larger than 16 MiB");
  }
  if (!file || std::ferror(file.get()) != 0) refuse(std::generic_category().message(errno));
  return text;
}

void write_if_changed(std::vector<ir::OutputFile> files) {
  std::erase_if(files, [](const ir::OutputFile& file) {
    std::ostringstream old;
    old << std::ifstream(file.path).rdbuf();
    return old.str() == file.bytes;
  });
  ir::write_files(files, {});
}

std::vector<verifier::RuleFile> read_rule_files(std::span<const std::string> paths) {
  std::vector<verifier::RuleFile> files;
  for (const std::string& path : paths) files.push_back(parse_rules(path, read_text(path)));
  return files;
}

std::vector<verifier::RuleFile> read_halide_files(std::span<const std::string> paths,
                                                  std::string_view types) {
  const verifier::RuleFile header = parse_rules({}, fmt::format("for {} {{}}", types));
  if (!header.faults.empty()) {
    ir::fail({.message = fmt::format("`{}` is not a list of types", types),
              .help = "name them as a block does, such as `exact,i16` or `integer`"});
  }
  std::vector<verifier::RuleFile> files;
  for (const std::string& path : paths) {
    std::string source = translate_halide_rules(read_text(path), types);
    if (source.empty()) ir::fail({.message = fmt::format("{} has no `rewrite(...)`", path)});
    files.push_back(parse_rules(path, std::move(source)));
  }
  return files;
}

} // namespace sylvite::rulegen
