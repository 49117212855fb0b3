#include "rulegen/verdict_cache.h"

#include "ir/core/diagnostic.h"
#include "ir/core/evaluate.h"
#include "ir/core/output_file.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

namespace sylvite::rulegen {

using namespace ir;
using verifier::RuleFile;

namespace {

constexpr int format_version = 1;

void describe(std::string& text, const RuleFile& file, Expr e);

void describe_callee(std::string& text, const RuleFile& file, const Callee& callee) {
  for (const verifier::Instruction& instruction : file.instructions) {
    if (instruction.callee != &callee) continue;
    for (const Symbol* parameter : instruction.parameters) text += parameter->name + ' ';
    describe(text, file, instruction.meaning);
  }
}

void describe(std::string& text, const RuleFile& file, Expr e) {
  text += '(';
  if (e) {
    text += fmt::format("{} {:x} ", info(e.op()).name, std::bit_cast<uint32_t>(e.type()));
    if (e.is(Op::Variable)) text += e.symbol()->name;
    if (e.is(Op::Literal) || e.is(Op::Query)) text += to_string(e.node().payload);
    if (e.is(Op::Call)) describe_callee(text, file, e.callee());
    if (e.is(Op::Shuffle)) {
      for (const int lane : e.shuffled_lanes()) text += fmt::format("{} ", lane);
    }
    for (const Expr operand : e.operands()) describe(text, file, operand);
  }
  text += ')';
}

} // namespace

VerdictCache::VerdictCache(std::string folder) : folder_(std::move(folder)) {
  std::error_code error;
  if (!folder_.empty()) std::filesystem::create_directories(folder_, error);
  if (error) fail({.message = fmt::format("cannot make {}: {}", folder_, error.message())});
}

void VerdictCache::once(std::string_view fingerprint, const std::string& content,
                        const std::function<bool()>& check) const {
  if (folder_.empty()) {
    check();
    return;
  }
  const std::string entry = fmt::format("passed {} {}\n{}", format_version, fingerprint, content);
  const std::string path = fmt::format("{}/{:016x}", folder_, std::hash<std::string>{}(entry));
  std::string stored(entry.size() + 1, '\0');
  std::ifstream file(path, std::ios::binary);
  stored.resize(file.read(stored.data(), std::ssize(stored)).gcount());
  if (stored == entry || !check()) return;
  try {
    write_file(path, entry, {});
  } catch (const CompileError&) { // NOLINT(bugprone-empty-catch): the rule is just proved again.
  }
}

std::string content_of(const RuleFile& file, const verifier::Rule& rule) {
  std::string text = fmt::format("set {}\n", static_cast<int>(file.set));
  for (const verifier::Instance& instance : rule.instances) {
    for (const Expr e : {instance.pattern, instance.result, instance.guard})
      describe(text, file, e);
    text += '\n';
  }
  return text;
}

} // namespace sylvite::rulegen
