#include "rulegen/instruction_writer.h"

#include "ir/core/diagnostic.h"
#include "ir/core/traverse.h"
#include "rulegen/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace sylvite::rulegen {
namespace {

using namespace ir;
using verifier::Instruction;

/// Whether the node cannot be cut into this many slices, each made of one slice of each operand.
bool crosses_slices(Expr e, int slices) {
  if (e.is(Op::Query)) return e.query() == Query::Lanes;
  const auto is_vector = [](Expr x) { return x.type().is_vector(); };
  if (!is_vector(e)) return std::ranges::any_of(e.operands(), is_vector);
  if (e.type().has_symbolic_lanes() || e.type().lanes % slices != 0) return true;
  return !e.is(Op::Broadcast) && !std::ranges::all_of(e.operands(), is_vector);
}

/// Each lane of the result has a slice of its own, unless a shuffle ties them together into one.
int count_slices(Expr whole) {
  bool shuffles = false;
  walk(whole, [&](Expr e) {
    shuffles = shuffles || e.is(Op::Shuffle);
    return true;
  });
  return shuffles ? 1 : whole.type().lanes;
}

bool works_in_slices(Expr e, int slices) {
  const auto works = [&](Expr operand) { return works_in_slices(operand, slices); };
  return !crosses_slices(e, slices) && std::ranges::all_of(e.operands(), works);
}

/// The text of a part of a meaning, with its lanes as a multiple of the whole meaning's.
std::string shape_of(Expr e, const Instruction& instruction) {
  const auto parameter = e.is(Op::Variable) ? std::ranges::find(instruction.parameters, e.symbol())
                                            : instruction.parameters.end();
  const Integer identity = parameter != instruction.parameters.end()
                               ? parameter - instruction.parameters.begin()
                               : e.node().payload;
  std::string text = fmt::format("({} {} {} {}", info(e.op()).name, to_string(e.type().element()),
                                 e.type().lanes / instruction.meaning.type().lanes, identity);
  for (const Expr operand : e.operands()) text += shape_of(operand, instruction);
  return text + ")";
}

bool works_in_slices(const Instruction& instruction) {
  const auto is_used = [&](const Symbol* parameter) {
    return parameter->type.is_vector() && uses(instruction.meaning, parameter);
  };
  return instruction.meaning.type().is_vector() &&
         works_in_slices(instruction.meaning, count_slices(instruction.meaning)) &&
         std::ranges::all_of(instruction.parameters, is_used);
}

} // namespace

std::string write_instructions(const std::vector<const verifier::RuleFile*>& files) {
  std::string rows;
  std::set<std::string> names;
  for (const verifier::RuleFile* file : files) {
    std::map<std::string, std::string> family_by_shape;
    for (const Instruction& instruction : file->instructions) {
      const std::string& name = instruction.callee->name;
      const SourceLocation location{file->path.c_str(), instruction.position.line};
      if (!works_in_slices(instruction)) {
        fail(
            {location, "each lane of an instruction must depend on its own slice of each operand"});
      }
      if (!names.insert(name).second) {
        fail({location, fmt::format("another file has an instruction named `{}`", name)});
      }
      const std::string& family =
          family_by_shape.emplace(shape_of(instruction.meaning, instruction), name).first->second;
      rows += fmt::format("    {{{}, {}, {}, {}, {}}},\n", string_code(name), string_code(family),
                          instruction.meaning.type().lanes, string_code(instruction.intrinsic),
                          string_code(fmt::to_string(fmt::join(instruction.features, "-"))));
    }
  }
  return fmt::format("static constexpr std::array<InstructionInfo, {}> table{{{{\n{}}}}};\n\n"
                     "std::span<const InstructionInfo> instructions() {{\n  return table;\n}}\n\n",
                     names.size(), rows);
}

std::map<int, std::string> scaled_lanes(const verifier::Instance& rule) {
  const int root = rule.pattern.type().lanes;
  std::map<int, std::string> lanes;
  for (const Expr side : {rule.pattern, rule.result, rule.guard}) {
    if (!side) continue;
    if (root == 1 || !works_in_slices(side, count_slices(rule.pattern))) {
      throw Unsupported{"a select rule must work slice by slice on vectors of fixed lengths"};
    }
    walk(side, [&](Expr e) {
      const int count = e.type().lanes;
      if (count > 1 && count % root != 0) {
        throw Unsupported{"each lane count of a select rule must be a multiple of its result's"};
      }
      if (count > 1) lanes[count] = fmt::format("e.type().lanes * {}", count / root);
      return true;
    });
  }
  return lanes;
}

std::string instruction_tests(const verifier::Instance& rule, const Match& match) {
  std::set<std::string> tests;
  walk(rule.result, [&](Expr e) {
    if (e.is(Op::Call)) {
      tests.insert(fmt::format("if (m.offers({}, {}))\n", string_code(e.callee().name),
                               match.lanes.at(e.type().lanes)));
    }
    return true;
  });
  return fmt::to_string(fmt::join(tests, ""));
}

} // namespace sylvite::rulegen
