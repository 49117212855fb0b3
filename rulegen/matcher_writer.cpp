#include "rulegen/matcher_writer.h"

#include "rulegen/spelling.h"

#include <fmt/format.h>

#include <algorithm>

namespace sylvite::rulegen {
namespace {

using namespace ir;

/// Variants that differ only in the types that they test.
struct Group {
  std::string code;
  std::optional<Op> root;
  Match match;
  std::string action;
  std::vector<std::vector<Type>> signatures;
};

std::string has_type(const std::string& node, TypeSet types) {
  return fmt::format("{}.has({}.type())", type_set_code(types), node);
}

std::string type_test(const Group& group) {
  const auto& nodes = group.match.types;
  std::vector<std::string> each_node;
  size_t combinations = 1;
  for (size_t i = 0; i < nodes.size(); ++i) {
    TypeSet types;
    for (const auto& signature : group.signatures) types.insert(signature[i]);
    combinations *= types.size();
    each_node.push_back(has_type(nodes[i].first, types));
  }
  if (combinations == group.signatures.size()) return fmt::to_string(fmt::join(each_node, " && "));

  std::vector<std::string> each_signature;
  for (const auto& signature : group.signatures) {
    for (size_t i = 0; i < nodes.size(); ++i) {
      each_node[i] = has_type(nodes[i].first, TypeSet::of(signature[i]));
    }
    each_signature.push_back(fmt::format("({})", fmt::join(each_node, " && ")));
  }
  return fmt::to_string(fmt::join(each_signature, " || "));
}

/// A sum's last link says nothing of the signs of its other terms.
std::vector<std::optional<Op>> roots_of(const Group& group) {
  const bool is_sum = group.root == Op::Add || group.root == Op::Sub;
  if (is_sum && group.match.is_whole_chain) return {Op::Add, Op::Sub};
  return {group.root};
}

} // namespace

void MatcherWriter::add(const std::vector<Variant>& variants, const Matcher& matcher,
                        const Action& action) {
  std::vector<Group> groups;
  for (const Variant& variant : variants) {
    Group group{.match = matcher(variant)};
    const Place& first = group.match.places.front();
    if (first.form == Place::Form::Node) group.root = first.part.op();
    group.action = action(variant, group.match);
    group.code = op_code(first.part.op()) + group.action;
    for (const Step& step : group.match.steps) group.code += step.code;
    std::vector<Type> signature;
    for (const auto& [node, type] : group.match.types) {
      group.code += node;
      signature.push_back(type);
    }
    auto same = std::ranges::find(groups, group.code, &Group::code);
    if (same == groups.end()) same = groups.insert(same, std::move(group));
    if (std::ranges::count(same->signatures, signature) == 0) same->signatures.push_back(signature);
  }
  for (Group& group : groups) {
    group.match.steps.push_back({fmt::format("if ({})", type_test(group))});
    for (const std::optional<Op> root : roots_of(group)) {
      trees_[root].insert(group.match.steps, group.action, priority_);
    }
  }
}

std::string MatcherWriter::code() const {
  const auto& [result, name, context] = signature_;
  const auto function = [&](const std::string& title, std::string_view subject,
                            const std::string& body) {
    return fmt::format("{} {}([[maybe_unused]] {}& m, {}) {{\n{}  return {{}};\n}}\n\n", result,
                       title, context, subject, body);
  };
  if (const auto tree = trees_.find(std::nullopt); tree != trees_.end()) {
    return function(name, "const Inequality& goal", tree->second.code(2));
  }
  std::string text;
  std::string cases;
  for (const auto& [op, tree] : trees_) {
    const std::string title = fmt::format("{}_{}", name, info(*op).name);
    text += "[[gnu::noinline]] static " + function(title, "Expr e", tree.code(2));
    cases += fmt::format("  case {}: return {}(m, e);\n", op_code(*op), title);
  }
  return text +
         function(name, "Expr e", "  switch (e.op()) {\n" + cases + "  default: break;\n  }\n");
}

} // namespace sylvite::rulegen
