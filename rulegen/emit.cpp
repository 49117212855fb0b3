#include "rulegen/emit.h"

#include "ir/core/diagnostic.h"
#include "ir/core/traverse.h"
#include "rulegen/expression_writer.h"
#include "rulegen/files.h"
#include "rulegen/instruction_writer.h"
#include "rulegen/law_writer.h"
#include "rulegen/matcher_writer.h"
#include "rulegen/parse_rules.h"
#include "rulegen/spelling.h"
#include "verifier/order.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace sylvite::rulegen {
namespace {

using namespace ir;
using verifier::Instance;
using verifier::RuleFile;
using verifier::RuleSet;

/// What a generated function returns.
enum class Output : uint8_t { Node, Number, Truth };

/// Which of a set's rules a function applies, by the length of the chain at their root.
enum class Reach : uint8_t { Any, Pairs, WholeChains };

/// One generated function, as ir/algebra/generated.h declares it.
struct Function {
  RuleSet set;
  std::string_view name;
  std::string_view context;
  Output output;
  std::optional<Query> query; ///< The one at the root of its rules, if it is an analysis.
  Reach reach = Reach::Any;
  Ends ends = Ends::Facts;
};

using enum RuleSet;
constexpr std::array<Function, 15> functions{{
    {Simplify, "simplify", "RuleContext", Output::Node, {}, Reach::Pairs},
    {Simplify, "simplify_chain", "RuleContext", Output::Node, {}, Reach::WholeChains},
    {Cancel, "cancel", "RuleContext", Output::Node, {}, Reach::Pairs},
    {Cancel, "cancel_chain", "RuleContext", Output::Node, {}, Reach::WholeChains},
    {Solve, "solve", "VariableContext", Output::Node},
    {Lift, "lift", "RuleContext", Output::Node},
    {Select, "select", "SelectContext", Output::Node},
    {Bounds, "constant_lower", "RuleContext", Output::Number, Query::Lower},
    {Bounds, "constant_upper", "RuleContext", Output::Number, Query::Upper},
    {Bounds, "symbolic_lower", "IntervalContext", Output::Node, Query::Lower, {}, Ends::Symbolic},
    {Bounds, "symbolic_upper", "IntervalContext", Output::Node, Query::Upper, {}, Ends::Symbolic},
    {Alignment, "constant_modulus", "RuleContext", Output::Number, Query::Modulus},
    {Monotonicity, "rising", "DirectionContext", Output::Truth, Query::Rising},
    {Monotonicity, "falling", "DirectionContext", Output::Truth, Query::Falling},
    {Inequalities, "inequalities", "RuleContext", Output::Truth, Query::Known},
}};

/// The one that declares what is generated for the set.
std::string_view header_of(RuleSet set) {
  if (set == Lift || set == Select) return "codegen/selection_rules.h";
  return set == Laws ? "ir/algebra/laws.h" : "ir/algebra/generated.h";
}

bool rewrites_chains(RuleSet set) {
  return set == Simplify || set == Cancel || set == Solve;
}

bool any_node(Expr e, const std::function<bool(Expr)>& test) {
  const auto below = [&](Expr operand) { return any_node(operand, test); };
  return e && (test(e) || std::ranges::any_of(e.operands(), below));
}

bool applies(const Function& function, const Instance& rule) {
  if (function.reach != Reach::Any) {
    return spans_chain(rule.pattern) == (function.reach == Reach::WholeChains);
  }
  if (!function.query) return true;
  if (rule.pattern.query() != function.query) return false;
  // Nodes carry no facts about floats, and symbolic ends are scalar.
  return !any_node(rule.pattern, [&](Expr e) {
    return function.output == Output::Number ? e.type().is_floating()
                                             : e.type().is_vector() && function.set == Bounds;
  });
}

Match match_for(const Function& function, const Variant& variant) {
  const Instance& rule = *variant.instance;
  if (function.set == Inequalities) return match_inequality(variant);
  if (function.query) return match_pattern(variant, rule.pattern[0], Matching::Commutative);
  if (function.set == Select) return match_pattern(variant, rule.pattern, Matching::Slices);
  if (!rewrites_chains(function.set)) {
    return match_pattern(variant, rule.pattern, Matching::Commutative);
  }
  return match_pattern(variant, rule.pattern, Matching::Chains);
}

/// Tests the guard, gets all that may still stop the rule, and returns the result.
std::string action_for(const Function& function, const std::string& rule_code,
                       const Variant& variant, const Match& match) {
  const Instance& rule = *variant.instance;
  ExpressionWriter writer(variant, match, function.ends);
  std::string text = rule.guard ? fmt::format("if ({})\n", writer.condition(rule.guard)) : "";
  text += instruction_tests(rule, match);
  if (function.output == Output::Number) text = writer.ends_are_known(rule.result) + text;
  const std::string fires = fmt::format("m.fires({}, e)", rule_code);
  if (function.output == Output::Number) {
    return text + fmt::format("if (const Number n = {}; n.is_known() && {}) return n;\n",
                              writer.number(rule.result), fires);
  }
  if (function.set == Monotonicity) {
    return text + fmt::format("if ({} && {}) return true;\n", writer.condition(rule.result), fires);
  }
  const std::string result =
      function.output == Output::Truth ? writer.condition(rule.result) : writer.node(rule.result);
  for (size_t i = 0; i < writer.requirements().size(); ++i) {
    text += fmt::format("if (const Expr k{} = {})\n", i, writer.requirements()[i]);
  }
  return text + fmt::format("if ({}) return {};\n", fires, result);
}

void add_rule(MatcherWriter& matcher, const Function& function, const verifier::Rule& rule,
              const std::string& rule_code) {
  std::vector<Variant> variants;
  for (const Instance& instance : rule.instances) {
    if (function.query && !instance.pattern.is(Op::Query)) {
      throw Unsupported{"the pattern of an analysis must be a query"};
    }
    const auto answers = [&](const Function& other) {
      return other.set == function.set && other.query == instance.pattern.query();
    };
    if (function.query && std::ranges::none_of(functions, answers)) {
      throw Unsupported{fmt::format("`set {}` does not answer its query", name_of(function.set))};
    }
    if (!applies(function, instance)) continue;
    if (verifier::only_rearranges_chains(function.set, instance)) {
      throw Unsupported{"it only rearranges a chain, which the Builder keeps in its own order"};
    }
    for (Variant& variant : variants_of(instance)) variants.push_back(std::move(variant));
  }
  matcher.add(
      variants, [&](const Variant& variant) { return match_for(function, variant); },
      [&](const Variant& variant, const Match& match) {
        return fmt::format("// {}\n{}", rule.text, action_for(function, rule_code, variant, match));
      });
}

std::string write_function(const Function& function, const std::vector<const RuleFile*>& files) {
  constexpr std::array results{"Expr", "Number", "bool"};
  MatcherWriter matcher({results.at(static_cast<size_t>(function.output)),
                         std::string(function.name), std::string(function.context)},
                        function.reach == Reach::Any ? Priority::Strict : Priority::Shared);
  int index = 0;
  for (const RuleFile* file : files) {
    for (const verifier::Rule& rule : file->rules) {
      try {
        add_rule(matcher, function, rule, fmt::format("rules[{}]", index++));
      } catch (const Unsupported& unsupported) {
        fail({.location = {file->path.c_str(), rule.position.line},
              .message = "cannot compile this rule: " + unsupported.reason});
      }
    }
  }
  return matcher.code();
}

std::string write_rule_table(RuleSet set, const std::vector<const RuleFile*>& files) {
  std::string rows;
  size_t count = 0;
  for (const RuleFile* file : files) {
    const std::filesystem::path path = file->path;
    const std::string name = (path.parent_path().filename() / path.filename()).string();
    for (const verifier::Rule& rule : file->rules) {
      rows += fmt::format("    {{{}, {}, {}, {}}},\n", string_code(name), rule.position.line,
                          string_code(rule.name), string_code(rule.text));
    }
    count += file->rules.size();
  }
  return fmt::format("static constexpr std::array<RuleInfo, {}> rules{{{{\n{}}}}};\n\n"
                     "std::span<const RuleInfo> {}_rules() {{\n  return rules;\n}}\n\n",
                     count, rows, name_of(set));
}

std::string write_set(RuleSet set, const std::vector<const RuleFile*>& files) {
  std::string body = set == Laws ? write_laws(files) : write_rule_table(set, files);
  if (set == Select) body += write_instructions(files);
  for (const Function& function : functions) {
    if (function.set == set) body += write_function(function, files);
  }
  return fmt::format("// Written by `rulegen emit`. Change the rules, not this file.\n"
                     "#include \"{2}\"\n\n"
                     "namespace sylvite::ir::{0} {{\n\n{1}}} // namespace sylvite::ir::{0}\n",
                     set == Laws ? "laws" : "generated", body, header_of(set));
}

} // namespace

void emit(std::span<const RuleFile> files, const std::string& directory) {
  std::map<RuleSet, std::vector<const RuleFile*>> sets;
  for (const RuleFile& file : files) sets[file.set].push_back(&file);
  std::vector<OutputFile> sources;
  for (const auto& [set, members] : sets) {
    sources.push_back({std::filesystem::path(directory) / fmt::format("{}.cpp", name_of(set)),
                       write_set(set, members)});
  }
  std::error_code reported_below;
  std::filesystem::create_directories(directory, reported_below);
  write_if_changed(std::move(sources));
}

} // namespace sylvite::rulegen
