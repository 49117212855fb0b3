// Fuzzes the parser of rules, which never throws, and the formatter, which changes no meaning.
#include "parsers/entry.h"
#include "rulegen/format.h"
#include "rulegen/parse_rules.h"

#include <sstream>

namespace sylvite::testing {
namespace {

/// All that the file says, but not how it is laid out.
std::string content_of(const verifier::RuleFile& file) {
  std::string text;
  for (const verifier::Instruction& one : file.instructions) text += one.callee->name + '\n';
  for (const verifier::Rule& rule : file.rules) text += rule.name + ": " + rule.text + '\n';
  for (const verifier::Fault& fault : file.faults) text += fault.message + '\n';
  return text;
}

/// A file for each rule, with its set, its block and the instructions that it calls.
void add_each_rule(const std::string& source, std::vector<std::string>& files) {
  std::string set, block, item;
  std::vector<std::string> instructions;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with('#') || line.starts_with('}')) continue;
    item += line + '\n';
    if (line.find_first_of(";{") == line.npos) continue;
    if (item.starts_with("set ")) {
      set = item;
    } else if (item.starts_with("for ")) {
      block = item;
    } else if (item.starts_with("instruction ")) {
      instructions.push_back(item);
    } else {
      std::string& file = files.emplace_back(set);
      for (const std::string& one : instructions) {
        if (item.find(parts_between(one, " ", "(").at(0)) != item.npos) file += one;
      }
      file += block + item + "}\n";
    }
    item.clear();
  }
}

} // namespace

std::vector<std::string> seeds() {
  std::vector<std::string> files;
  for (const std::string& source : project_files("rules", ".rules")) add_each_rule(source, files);
  return files;
}

void try_input(const std::string& input) {
  const verifier::RuleFile file = rulegen::parse_rules("input.rules", input);
  const std::string formatted = rulegen::format_rules(input);
  if (!file.faults.empty()) return;

  const std::string before = content_of(file);
  const std::string after = content_of(rulegen::parse_rules("input.rules", formatted));
  require(before == after, "formatting keeps the rules", before, after);
  const std::string again = rulegen::format_rules(formatted);
  require(again == formatted, "formatting twice changes nothing more", formatted, again);
}

} // namespace sylvite::testing
