// The one interface through which the searches change a schedule.
#pragma once

#include "frontend/tuner/candidate.h"

#include <optional>
#include <span>
#include <vector>

namespace sylvite::tuner {

class Optimization {
public:
  virtual ~Optimization() = default;

  /// How many configurations it has for one definition of a candidate that has been rated.
  virtual int count(const Candidate& candidate, int stage) const = 0;
  /// The candidate under the n-th of them, not yet rated. Empty if the compiler refuses it.
  virtual std::optional<Candidate> apply(const Candidate& candidate, int stage, int n) const = 0;
};

using Optimizations = std::span<const Optimization* const>;

/// Those that arrange one definition's loops, in a good order in which to try them.
Optimizations loop_optimizations();
/// Those that say where a Func is computed. The loops around it may then be worth changing.
Optimizations place_optimizations();
/// Those that change the Funcs, and so give a candidate that starts afresh.
Optimizations algorithm_optimizations();

// Each has a file of its name.
extern const Optimization &vectorize, &merge_loops, &unroll, &reorder, &tile, &parallel;
extern const Optimization &compute_level, &sliding_window;
extern const Optimization &tiled_reduction, &dot_product, &wrapper, &transposed_copy;

/// What a definition's configurations are chosen from.
struct Subject {
  Subject(const Candidate& candidate, int stage)
      : candidate(candidate), stage(stage), step(candidate.graph().steps[stage]),
        node(candidate.graph().nodes[step.node]), loops(candidate.plan.loops[stage]),
        place(candidate.plan.places[step.node]), work(candidate.work_of(stage)) {}

  double extent(int dim) const { return step.domain[dim].extent(); }
  std::vector<int> dims(Dims set) const;

  const Candidate& candidate;
  int stage;
  const Step& step;
  const Node& node;
  const Loops& loops;
  const Place& place;
  const Work* work; ///< Null if the Func is inlined.
};

/// An optimization whose configurations are other values for the definition's Loops.
class LoopOptimization : public Optimization {
public:
  int count(const Candidate& candidate, int stage) const final;
  std::optional<Candidate> apply(const Candidate& candidate, int stage, int n) const override;

protected:
  /// It is asked only of a definition that has loops.
  virtual std::vector<Loops> choices(const Subject& subject) const = 0;
};

/// An optimization whose configurations are other places for the Func.
class PlaceOptimization : public Optimization {
public:
  int count(const Candidate& candidate, int stage) const final;
  std::optional<Candidate> apply(const Candidate& candidate, int stage, int n) const final;

protected:
  /// It is asked only of the last definition of a Func that may move.
  virtual std::vector<Place> choices(const Subject& subject) const = 0;
  /// The loops that might enclose all of the Func's consumers.
  static std::vector<Place> loops_around_consumers(const Subject& subject);
};

/// Applies directives to a copy of a candidate's algorithm. A refusal is a CompileError.
class Rewriter {
public:
  explicit Rewriter(const Candidate& candidate);

  const Function& function(int func) const;
  /// Returns the number that a Func has now.
  int number_of(const Function& function) const;
  void apply(const Function& function, int stage, const std::string& method,
             const std::vector<std::string>& operands = {});
  /// Of the Funcs that the last directive made for a definition, the one with the most dimensions.
  const Function& new_callee(const Function& caller, int stage) const;
  Candidate finish() const;

private:
  const Original& original_;
  Pipeline pipeline_;
  Script script_;
  std::vector<const Function*> order_, former_order_;
};

} // namespace sylvite::tuner
