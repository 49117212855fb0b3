// Writes one generated function: a decision tree for each operator that its rules start with.
#pragma once

#include "rulegen/pattern.h"

#include <functional>

namespace sylvite::rulegen {

class MatcherWriter {
public:
  /// It is declared as `result name(context& m, Expr e)`.
  struct Signature {
    std::string result;
    std::string name;
    std::string context;
  };

  /// The lines of C++ that run once a variant has matched, and return if it fires.
  using Action = std::function<std::string(const Variant&, const Match&)>;
  using Matcher = std::function<Match(const Variant&)>;

  MatcherWriter(Signature signature, Priority priority)
      : signature_(std::move(signature)), priority_(priority) {}

  /// Adds the variants of one rule. Those that come to the same code share it.
  void add(const std::vector<Variant>& variants, const Matcher& matcher, const Action& action);

  /// The function, which gives a default value if no rule fires.
  std::string code() const;

private:
  Signature signature_;
  Priority priority_;
  /// By the operator of the node `e`. The rules that match an Inequality have none.
  std::map<std::optional<ir::Op>, DecisionTree> trees_;
};

} // namespace sylvite::rulegen
