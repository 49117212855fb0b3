#include "rulegen/law_writer.h"

#include "ir/core/diagnostic.h"
#include "rulegen/spelling.h"

#include <fmt/format.h>

#include <array>
#include <map>

namespace sylvite::rulegen {
namespace {

using namespace ir;

bool is_any(Expr e) {
  return e.is(Op::Variable) && e.symbol()->role != Symbol::Role::Constant;
}

bool is(Expr e, Op op, Expr a, Expr b) {
  return e.is(op) && e[0] == a && e[1] == b;
}

/// `x op y`, for two wildcards.
bool is_general(Expr e) {
  return e.operands().size() == 2 && is_any(e[0]) && is_any(e[1]) && e[0] != e[1];
}

bool is_third(Expr z, Expr pair) {
  return is_general(pair) && is_any(z) && z != pair[0] && z != pair[1];
}

class LawTables {
public:
  /// Returns whether the law has a known shape.
  bool add(const Variant& law) {
    const Expr left = law.instance->pattern;
    const Expr right = law.instance->result;
    if (law.instance->guard || left.operands().size() != 2) return false;
    const Op op = left.op();
    const Type type = law.type_of(left[0]);
    if (is_general(left) && is(right, op, left[1], left[0])) {
      if (law.type_of(left[1]) == type) commutative_[static_cast<int>(op)].insert(type);
    } else if (left[0].is(op) && is_third(left[1], left[0]) && right.is(op) &&
               right[0] == left[0][0] && is(right[1], op, left[0][1], left[1])) {
      associative_[static_cast<int>(op)].insert(type);
    } else if (is_third(left[0], left[1]) && right.is(left[1].op()) &&
               is(right[0], op, left[0], left[1][0]) && is(right[1], op, left[0], left[1][1])) {
      distributions_[{op, right.op()}].insert(type);
    } else if (is_any(left[0]) && right == left[0] && left[1].is(Op::Literal)) {
      identities_ += fmt::format("      {{{}, {}, {}}},\n", op_code(op), type_code(type),
                                 integer_code(left[1].node().payload));
    } else {
      return false;
    }
    return true;
  }

  void add_named(const std::string& name, const Variant& law) {
    named_[name].insert(law.type_of(law.instance->pattern));
  }

  std::string code() const {
    std::string distributions;
    for (const auto& [ops, types] : distributions_) {
      distributions += fmt::format("      {{{}, {}, {}}},\n", op_code(ops.first),
                                   op_code(ops.second), type_set_code(types));
    }
    std::string text = by_operator("commutative", commutative_) +
                       by_operator("associative", associative_) +
                       list("Distribution", "distributions", distributions) +
                       list("Identity", "identities", identities_);
    for (const auto& [name, types] : named_) {
      text += fmt::format("extern const TypeSet {} = {};\n", name, type_set_code(types));
    }
    return text;
  }

private:
  using Table = std::array<TypeSet, op_count>;

  static std::string by_operator(std::string_view name, const Table& table) {
    std::string rows;
    for (const OpInfo& op : all_ops()) {
      rows +=
          fmt::format("    {}, // {}\n", type_set_code(table[static_cast<int>(op.op)]), op.name);
    }
    return fmt::format("const std::array<TypeSet, op_count> {}{{\n{}}};\n\n", name, rows);
  }

  static std::string list(std::string_view row, std::string_view name, const std::string& rows) {
    return fmt::format("std::span<const {0}> {1}() {{\n"
                       "  static const std::vector<{0}> all{{\n{2}  }};\n  return all;\n}}\n\n",
                       row, name, rows);
  }

  Table commutative_{};
  Table associative_{};
  std::map<std::pair<Op, Op>, TypeSet> distributions_;
  std::string identities_;
  std::map<std::string, TypeSet> named_;
};

} // namespace

std::string write_laws(const std::vector<const verifier::RuleFile*>& files) {
  LawTables tables;
  for (const verifier::RuleFile* file : files) {
    for (const verifier::Rule& rule : file->rules) {
      for (const verifier::Instance& instance : rule.instances) {
        for (const Variant& law : variants_of(instance)) {
          if (tables.add(law)) continue;
          if (rule.name.empty() || instance.guard) {
            fail({.location = {file->path.c_str(), rule.position.line},
                  .message = "a law has no guard, and needs a name unless it has a known shape",
                  .help = "the shapes are `x + y => y + x`, `(x + y) + z => x + (y + z)`, "
                          "`x*(y + z) => x*y + x*z` and `x + 0 => x`"});
          }
          tables.add_named(rule.name, law);
        }
      }
    }
  }
  return tables.code();
}

} // namespace sylvite::rulegen
