#include "rulegen/decision_tree.h"

#include <sstream>

namespace sylvite::rulegen {

void DecisionTree::insert(const std::vector<Step>& steps, const std::string& action,
                          Priority priority) {
  DecisionTree* tree = this;
  for (const Step& step : steps) tree = &tree->branch_for(step, priority);
  tree->branches_.emplace_back().action_ = action;
}

DecisionTree& DecisionTree::branch_for(const Step& step, Priority priority) {
  const bool is_strict = priority == Priority::Strict;
  for (auto at = branches_.rbegin(); at != branches_.rend() && !(is_strict && step.is_loop); ++at) {
    if (at->step_.code == step.code) return *at;
    const bool excludes = !step.examines.empty() && at->step_.examines == step.examines;
    if (is_strict && !excludes) break;
  }
  branches_.emplace_back().step_ = step;
  return branches_.back();
}

std::string DecisionTree::code(int indent) const {
  const std::string margin(indent, ' ');
  std::string text;
  std::istringstream action(action_);
  for (std::string line; std::getline(action, line);) text += margin + line + "\n";
  std::string examined;
  for (const DecisionTree& branch : branches_) {
    const Step& step = branch.step_;
    if (step.code.empty()) {
      text += branch.code(indent);
    } else {
      const bool is_alternative = !examined.empty() && step.examines == examined;
      text += margin + (is_alternative ? "else " : "") + step.code + " {\n";
      text += branch.code(indent + 2) + margin + "}\n";
    }
    examined = step.examines;
  }
  return text;
}

} // namespace sylvite::rulegen
