// The values of coordinates at two arbitrary points, which refute most false conjectures at once.
#pragma once

#include "ir/core/expr.h"

#include <array>
#include <cmath>
#include <vector>

namespace sylvite::ir {

/// It only ever saves a search for a proof, so rounding here cannot make a result wrong. The two
/// points lie opposite each other: unrelated values come out in one order at each.
class Samples {
public:
  using Values = std::array<double, 2>;

  const Values& values_of(Expr e) {
    if (e.id() >= values_.size() || std::isnan(values_[e.id()][0])) remember(e);
    return values_[e.id()];
  }

private:
  void remember(Expr e);
  Values compute(Expr e);

  std::vector<Values> values_; ///< By node id, and NaN until asked for.
};

} // namespace sylvite::ir
