// Rechecks each conclusion of the algebra with the evaluator, and so tests the C++ round the rules.
#pragma once

#include "ir/algebra/context.h"
#include "ir/algebra/monotonic.h"
#include "ir/algebra/solve.h"

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace sylvite::ir {

class SamplePoint;

/// What a claim takes for granted, besides the facts of its variables.
struct Premises {
  const Context* context = nullptr;
  Expr given;
};

/// While it lives, it is told whatever its builder concludes, and whatever the analyses that use
/// that builder do. It tries each claim at seeded points that satisfy the premises, and throws an
/// InternalError with a counterexample if the claim is false.
class Auditor {
public:
  enum class Topic : uint8_t { Simplification, Range, Interval, Direction, Solution, Proof };

  struct Tally {
    int64_t claims = 0;
    int64_t unsampled = 0; ///< No point was found that satisfies their premises.
  };

  struct Range {
    Expr variable;
    Interval interval;
  };

  explicit Auditor(Builder& builder);
  Auditor(const Auditor&) = delete;
  Auditor& operator=(const Auditor&) = delete;
  ~Auditor();

  /// Names the pass that makes the claims that follow.
  void enter(std::string_view pass) { pass_ = pass; }

  void check_equal(Expr e, Expr result, const Premises& premises = {});
  void check_facts(Expr e, const Facts& facts, const Premises& premises = {});
  void check_true(Expr condition, const Premises& premises);
  /// The ends, of the interval and of the ranges, are evaluated before the variables range.
  void check_interval(Expr e, const Interval& interval, std::span<const Range> ranges,
                      const Premises& premises = {});
  void check_direction(Expr e, const Symbol* variable, Direction way);
  void check_inner(Expr condition, const Symbol* variable, const Solution& solution);
  void check_outer(Expr condition, const Symbol* variable, const Solution& solution);

  const Tally& tally(Topic topic) const { return tallies_[static_cast<size_t>(topic)]; }
  /// A table of the tallies, and the first few claims that had no sample.
  std::string report() const;

private:
  class Trial;
  struct Claim;

  void check(const Claim& claim);
  void check_bounds(Topic topic, Expr e, const Interval& interval, std::span<const Range> ranges,
                    const Premises& premises);
  void check_solution(Expr condition, const Symbol* variable, const Solution& solution, bool inner);
  SamplePoint& shared_point(size_t index);

  Builder& builder_;
  std::string pass_;
  std::array<Tally, static_cast<size_t>(Topic::Proof) + 1> tallies_;
  std::vector<std::string> unsampled_;
  /// Claims with no context share points, so that a new node costs one step at each.
  std::vector<std::unique_ptr<SamplePoint>> shared_points_;
  uint64_t first_seed_ = 0;
  int lanes_held_ = 0;
};

} // namespace sylvite::ir
