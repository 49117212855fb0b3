// Turns a scalar expression of the variables of vectorized loops into one vector.
#pragma once

#include "ir/algebra/substitute.h"
#include "lowering/vocabulary.h"

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace sylvite::lowering {

/// The variable of one vectorized loop, which runs from 0 to `count - 1`.
struct LaneVariable {
  const Symbol* symbol = nullptr;
  int count = 0;
  bool is_reduction = false;
};

/// Outermost first, so that the last one varies fastest from lane to lane.
using LaneVariables = std::vector<LaneVariable>;

int lane_count(const LaneVariables& variables);

/// The value of each variable in one lane.
std::vector<int> position_of(const LaneVariables& variables, int lane);

Expr shuffle(Builder& builder, std::span<const Expr> vectors, std::vector<int> lanes);

class Widener {
public:
  /// If there is a mask, loads read only the lanes where it is true.
  Widener(Builder& builder, LaneVariables variables, Expr mask = {});

  /// Has a lane for each combination of the variables. The expression has no effect.
  Expr operator()(Expr e);

  const LaneVariables& variables() const { return variables_; }

  /// Whether the expression uses any of the variables.
  bool varies(Expr e) { return support(e) != 0; }
  bool varies_with(Expr e, size_t variable) { return (support(e) >> variable & 1) != 0; }

  /// An index that is `base + offsets[lane]`.
  struct Pattern {
    Expr base;
    std::vector<int64_t> offsets;
  };
  std::optional<Pattern> find_pattern(Expr index);

private:
  /// The variables that an expression uses, as a set of bits.
  uint64_t support(Expr e);
  Widener& over(uint64_t subset);
  Widener& under(Expr condition);
  Expr broadcast(Expr scalar);
  Expr spread(Expr vector, uint64_t subset);

  Expr widen(Expr e);
  Expr widen_load(Expr load);
  Expr load_pattern(Expr load, const Pattern& pattern);
  Expr join_outer_slices(Expr e);
  Expr by_phases(Expr e, Expr key, bool (*is_simple)(Widener&, Expr));
  int find_period(Expr e);

  Builder& builder_;
  LaneVariables variables_;
  Expr mask_;
  int lanes_;
  uint64_t symbols_ = 0;
  ir::ExprMap<uint64_t> supports_;
  ir::ExprMap<Expr> widened_;
  std::map<uint64_t, std::unique_ptr<Widener>> subsets_;
  std::map<uint32_t, std::unique_ptr<Widener>> guarded_;

  /// The lanes of the one variable that are equal modulo a period.
  struct Phase {
    ir::Substitution substitution;
    std::unique_ptr<Widener> widener;
  };
  std::vector<Phase>& phases(int period);
  std::map<int, std::vector<Phase>> phases_;
};

} // namespace sylvite::lowering
