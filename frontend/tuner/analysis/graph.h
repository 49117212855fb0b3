// A pipeline as the tuner sees it: its Funcs and inputs, their definitions, and their sizes.
#pragma once

#include "frontend/tuner/analysis/estimates.h"
#include "frontend/tuner/analysis/form.h"

#include <unordered_map>
#include <vector>

namespace sylvite::tuner {

/// A Func or an input buffer.
struct Node {
  const Function* function = nullptr; ///< Null for an input.
  int rank = 0;
  int bytes = 0; ///< Of all the values at one point.
  Box region;    ///< What the whole pipeline needs of it.
  std::vector<Span> values;
  Dims whole_dims = 0; ///< An update moves along these, so they are always computed in full.

  /// The layout of an input or an output, which is not ours to choose.
  const Shape* shape = nullptr;
  bool must_be_root = false;
  bool must_be_inlined = false; ///< It has no bounds, or another Func's bounds depend on it.

  int first_stage = 0;
  int stage_count = 0;
  std::vector<int> callees;

  double points() const { return points_in(region, dim_bit(rank) - 1); }
  int last_stage() const { return first_stage + stage_count - 1; }
  bool can_be_inlined() const { return stage_count == 1 && !must_be_root; }
};

/// One definition of a Func.
struct Step {
  int node = 0;
  int index = 0; ///< 0 for the pure definition.
  const pipeline::Definition* definition = nullptr;
  int rank = 0;      ///< That of the Func. The RVars are numbered from here.
  int dim_count = 0; ///< With the RVars.
  Box domain;        ///< What its variables range over in the whole pipeline.

  Dims free = 0;         ///< Loops whose iterations may run in any order, or at once.
  Dims ordered = 0;      ///< The other RVars.
  Dims constant = 0;     ///< Loops whose extents are the same at any size.
  bool commutes = false; ///< It folds terms into a point, and their order is of no account.
  bool scatters = false; ///< The point that it writes moves with the ordered RVars.

  double iterations(Dims loops) const { return points_in(domain, loops); }
  bool is_rvar(int dim) const { return dim >= rank; }
};

/// Whether the target forbids reassociating the Func's updates.
bool keeps_order_of_floats(const Node& node, const Target& target);

/// The Funcs come first, numbered as by `Pipeline::get_func`, and then the inputs.
class Graph {
public:
  /// It recurses, so use it under `ir::run_on_large_stack`.
  Graph(const Pipeline& pipeline, const Target& target, SourceLocation site);

  const Pipeline& pipeline() const { return pipeline_; }
  const Reach& reach() const { return reach_; }
  const Estimates& estimates() const { return estimates_; }
  int func_count() const { return func_count_; }
  /// The node that a call in one of the caller's definitions reads, or -1 if it is no call.
  int callee_of(const Function& caller, const Term& term) const;

  std::vector<Node> nodes;
  std::vector<Step> steps;

private:
  void add_func(const Function& function, SourceLocation site);
  void add_input(const Parameter& image);
  void find_callees(Node& node);
  void inline_formulas();
  void measure(int func);
  void measure_extern(const Node& node);
  void include(int node, const Box& box);

  Pipeline pipeline_;
  Reach reach_;
  Estimates estimates_;
  int func_count_ = 0;
  std::unordered_map<const void*, int> numbers_;
  std::vector<bool> is_needed_;
};

} // namespace sylvite::tuner
