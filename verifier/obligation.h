// What must be true for a rule to be sound, which depends on its set.
#pragma once

#include "verifier/logic.h"
#include "verifier/rule.h"

#include <map>

namespace sylvite::verifier {

/// A value to show in a counterexample.
struct Labelled {
  std::string label;
  ir::Expr value;
};

/// A claim about vectors: a condition holds if it does in every lane. It has no query and no call.
/// A variable with the role Constant has the same value in every lane.
struct Obligation {
  std::vector<ir::Expr> assumptions;
  std::vector<ir::Expr> axioms; ///< Of the queries. They hold wherever they are specified.
  std::vector<ir::Expr> goals;
  std::map<int, ir::Expr> lane_counts; ///< The variable for each symbolic `Type::lanes`.
  std::vector<Labelled> inputs;        ///< The wildcards, and then the queries.
  std::vector<Labelled> sides;
};

/// Numbers for symbolic lane counts, by `Type::lanes`.
using LaneCounts = std::map<int, int>;

/// Throws Unsupported if the rule does not have the form that its set asks for.
Obligation obligation_of(Logic& logic, const RuleFile& file, const Instance& rule,
                         const LaneCounts& counts = {});

} // namespace sylvite::verifier
