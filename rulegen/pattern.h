// Turns a pattern into the steps that match it against a node named `e`.
#pragma once

#include "rulegen/decision_tree.h"
#include "rulegen/variant.h"

#include <map>
#include <optional>

namespace sylvite::rulegen {

/// Where the generated code finds a part of the pattern once it has matched.
struct Place {
  ir::Expr part;
  std::string code;
  enum class Form : uint8_t {
    Node,   ///< An Expr.
    Unmade, ///< An Expr that costs something to get.
    Number,
    Rest, ///< An Inequality::Rest.
  } form = Form::Node;
};

struct Match {
  std::vector<Step> steps; ///< They test the shape, but neither the root's operator nor types.
  std::vector<Place> places;
  /// The nodes whose element types do not follow from that of the root, and the root.
  std::vector<std::pair<std::string, ir::Type>> types;
  /// Code for each symbolic lane count. A rule that works lane by lane has it for the count 1.
  std::map<int, std::string> lanes;
  bool is_sliced = false;      ///< Whether its lane counts scale, as `Matching::Slices` says.
  bool is_whole_chain = false; ///< See `spans_chain`.

  /// Null if the pattern does not contain it.
  const Place* find(ir::Expr part) const;
};

enum class Matching : uint8_t {
  Commutative, ///< Operands match in either order, where the law is proved for their type.
  Chains,      ///< Also, an operand matches any term of a chain, and the other the rest.
  Slices,      ///< Commutative, with every lane count of the rule scaled alike.
};

/// `pattern` is the variant's, or the operand of the query that is.
Match match_pattern(const Variant& variant, ir::Expr pattern, Matching matching);

/// For `known(atom*c0 + z <= 0)`, against an Inequality named `goal`.
Match match_inequality(const Variant& variant);

bool is_constant_wildcard(ir::Expr e);

/// Whether the pattern has three or more terms of one chain at its root.
bool spans_chain(ir::Expr pattern);

} // namespace sylvite::rulegen
