// Seeded values for every variable, load and call, at which the auditor tries a claim.
#pragma once

#include "ir/algebra/context.h"
#include "ir/core/evaluator.h"

#include <set>

namespace sylvite::ir {

/// A value is drawn when it is first needed, within its facts and within whatever the context says
/// of its symbol. If none is found, what uses it is unspecified, and so is a real that is not
/// finite. Points of one seed agree wherever nothing makes them differ.
class SamplePoint final : public Evaluator {
public:
  /// What `promise_clamped` gives where its promise is broken.
  enum class Promises : uint8_t { Ignored, Trusted };

  SamplePoint(uint64_t seed, Promises promises, const Context* context = nullptr)
      : seed_(seed), promises_(promises), context_(context) {}

  uint64_t seed() const { return seed_; }

  /// Fixes a variable that has not been evaluated yet.
  void pin(Expr variable, Value value) { pinned_.set(variable, std::move(value)); }

  /// A value that a variable may have, in a range whose ends are evaluated here. It is often an end
  /// or next to one. Each `salt` gives another.
  std::optional<Value> pick(Expr variable, const Interval& range, uint64_t salt = 1);

  bool satisfies(Expr condition);
  /// False once some variable has found no value that the context allows.
  bool keeps_to_context() const { return keeps_to_context_; }

private:
  std::optional<Value> look_up(Expr e, std::span<const Value> operands) override;
  Lanes compute(Expr e) override;
  std::optional<Value> pick_in_context(Expr variable);
  Expr open_side(Expr condition) const;
  std::optional<Value> search(Expr variable, const Interval& range,
                              std::span<const Expr> conditions);
  bool is_within(const Value& value, const Interval& range);
  Value opaque_value(Expr e, std::span<const Value> operands) const;

  uint64_t seed_;
  Promises promises_;
  const Context* context_;
  SamplePoint* parent_ = nullptr; ///< If there is one, it has the variables that are not pinned.
  bool keeps_to_context_ = true;
  ExprMap<Value> pinned_;
  ExprMap<Expr> equals_;          ///< For a variable that an equation has settled.
  std::set<const Symbol*> begun_; ///< So that facts that refer to each other end the search.
};

/// Whether every lane has the range and the alignment.
bool has_facts(const Value& value, const Facts& facts);

} // namespace sylvite::ir
