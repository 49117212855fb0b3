// One way to compute the pipeline, and what the cost model thinks of it.
#pragma once

#include "frontend/tuner/model/layout.h"
#include "frontend/tuner/script/script.h"

#include <memory>
#include <vector>

namespace sylvite::tuner {

/// The user's pipeline, which stays as it is until the tuner has finished.
class Original {
public:
  Original(const Pipeline& pipeline, const Target& target, int cores, SourceLocation site);

  /// A pipeline of new Funcs, on which directives can be tried.
  Pipeline copy() const;

  const Pipeline pipeline;
  const Target target;
  const Machine machine;
  const SourceLocation site;

private:
  std::vector<uint8_t> bytes_;
  std::vector<std::shared_ptr<Parameter>> parameters_;
};

/// The pipeline after some directives that change its Funcs, such as `rfactor`.
struct Algorithm {
  /// Without rewrites, `pipeline` is the original's own.
  Algorithm(const Original& original, const Pipeline& pipeline, Script rewrites)
      : original(original), rewrites(std::move(rewrites)),
        graph(pipeline, original.target, original.site) {}

  const Original& original;
  const Script rewrites;
  const Graph graph;
  WorkCache works{graph};
};

class Candidate {
public:
  /// It stores every Func that does real work, at the root, in serial loops with no vectors.
  explicit Candidate(std::shared_ptr<Algorithm> algorithm);

  const Algorithm& algorithm() const { return *algorithm_; }
  const Graph& graph() const { return algorithm_->graph; }
  const Machine& machine() const { return algorithm_->original.machine; }

  // These four describe the plan as it was last rated.
  const Arrangement& arrangement() const { return *arrangement_; }
  const Work* work_of(int stage) const { return arrangement_->works[stage]; }
  /// Infinite if the plan is not legal.
  double cycles() const { return cycles_; }
  /// Of the Func at the root that this one is inside, with all else that is inside it.
  double cycles_around(int func) const;

  /// Asks the cost model. A parent, rated for the same machine, lends it what has not changed.
  void rate(const Machine& machine, const Candidate* parent = nullptr);
  Script script() const;
  /// The plain candidate of the same algorithm.
  Candidate afresh() const { return Candidate(algorithm_); }

  Plan plan;

private:
  std::vector<bool> changed_heads(const Candidate& parent, const Machine& machine) const;

  std::shared_ptr<Algorithm> algorithm_;
  std::shared_ptr<const Arrangement> arrangement_;
  std::vector<double> head_cycles_;
  double cycles_ = 0;
};

} // namespace sylvite::tuner
