// The demo's mat-vec: one algorithm in floats, and two schedules of it.
#pragma once

#include <sylvite/sylvite.h>

namespace sylvite::apps {

/// A square matrix times a vector. Both are int8, with a scale for each row and one for the vector.
class MatVec {
public:
  /// The size is a multiple of 64.
  explicit MatVec(int size);

  /// Takes the scales out of the sum, and what is left is a dot product of bytes.
  Func in_integers(const Target& target);
  /// The fastest schedule that we know without `hoist_invariants` and `change_type`.
  Func in_floats(const Target& target);

  /// The matrix has the indices (column % 4, row, column / 4).
  std::vector<Argument> arguments() const {
    return {packed_, row_scale_, quantized_, input_scale_};
  }

private:
  ImageParam packed_{Int(8), 3, "packed"}, row_scale_{Float(32), 1, "row_scale"};
  ImageParam quantized_{Int(8), 1, "quantized"};
  Param<float> input_scale_{"input_scale"};

  Var i_{"i"}, k_{"k"}, row_{"row"}, u_{"u"};
  int size_;
  RDom r_;
  RVar half_{"half"}, step_{"step"}, block_{"block"}, lane_{"lane"};
  Func weight_{"weight"}, input_{"input"}, acc_{"acc"};
};

} // namespace sylvite::apps
