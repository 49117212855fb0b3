#include "demo/mat_vec.h"

namespace sylvite::apps {

MatVec::MatVec(int size) : size_(size), r_(0, size, "r") {
  weight_(i_, k_) = row_scale_(i_) * packed_(k_ % 4, i_, k_ / 4);
  input_(k_) = input_scale_ * quantized_(k_);
  acc_(i_) = 0.0f;
  acc_(i_) += weight_(i_, r_) * input_(r_);

  packed_.dim(0).set_bounds(0, 4).dim(1).set_bounds(0, size).set_stride(4);
  packed_.dim(2).set_min(0).set_stride(4 * size);
  acc_.output_buffer().dim(0).set_bounds(0, size);

  // Each of two tasks sums half of the columns, in blocks of four.
  acc_.update().split(r_, block_, lane_, 4).split(block_, half_, block_, size / 8);
}

Func MatVec::in_integers(const Target& target) {
  Func unscaled = acc_.update().eager_inline(weight_, input_).hoist_invariants();
  Func dot = unscaled.update().rfactor(half_, u_).change_type(Int(32));

  // The rows go by inside a step, so the matrix is read as four long streams, and whatever an
  // instruction needs of the vector is prepared once for all the rows.
  const int rows = target.natural_vector_size<float>();
  dot.compute_root().vectorize(i_, rows);
  dot.update()
      .split(block_, block_, step_, size_ / 32)
      .split(i_, i_, row_, rows)
      .reorder(lane_, row_, block_, i_, step_, u_)
      .atomic()
      .vectorize(lane_)
      .vectorize(row_)
      .unroll(block_)
      .unroll(i_, 2)
      .parallel(u_);
  unscaled.compute_at(acc_, i_).vectorize(i_).update().vectorize(i_).unroll(half_);
  acc_.vectorize(i_, rows).update().vectorize(i_, rows);
  return acc_;
}

Func MatVec::in_floats(const Target& target) {
  const Var column("column");
  Func partial = acc_.update().rfactor({{lane_, column}, {half_, u_}});

  const int rows = target.natural_vector_size<float>();
  input_.compute_root().vectorize(k_, rows);
  partial.compute_root().reorder_storage(column, i_, u_).reorder(column, i_, u_);
  partial.vectorize(column).vectorize(i_, rows);
  partial.update()
      .split(block_, step_, block_, 8)
      .split(i_, i_, row_, rows)
      .reorder(column, row_, block_, i_, step_, u_)
      .vectorize(column)
      .vectorize(row_)
      .unroll(block_)
      .parallel(u_);
  acc_.vectorize(i_, rows).update().split(i_, i_, row_, rows).reorder(lane_, row_, half_, i_);
  acc_.update().atomic().vectorize(lane_).vectorize(row_);
  return acc_;
}

} // namespace sylvite::apps
