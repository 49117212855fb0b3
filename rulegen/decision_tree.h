// Merges the steps that rules have in common, and writes them as nested C++.
#pragma once

#include <string>
#include <vector>

namespace sylvite::rulegen {

/// One `if` or `for` that the rest of a match is nested in.
struct Step {
  std::string code; ///< As in `if (e[0].is(Op::Mul))`.
  /// Two different steps that examine the same thing cannot both pass. It may be empty.
  std::string examines;
  bool is_loop = false;
};

enum class Priority : uint8_t {
  Strict, ///< A rule is tried in every way before any later one.
  Shared, ///< A rule may move ahead, to where an earlier one takes the same steps.
};

class DecisionTree {
public:
  /// `action` is lines of C++ that return if the rule fires.
  void insert(const std::vector<Step>& steps, const std::string& action, Priority priority);

  std::string code(int indent) const;

private:
  DecisionTree& branch_for(const Step& step, Priority priority);

  Step step_;
  std::string action_; ///< Only in a leaf.
  std::vector<DecisionTree> branches_;
};

} // namespace sylvite::rulegen
