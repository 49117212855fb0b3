#include "quantized/algorithm.h"

namespace sylvite::quantized {
namespace {

Expr rounded_to_half(const Expr& x) {
  return strict_float(cast<float>(cast<float16_t>(x)));
}

} // namespace

Algorithm::Algorithm(const Layout& layout) : layout(layout) {
  const int size = layout.format.block_size;
  in_block = RDom(0, size, "in_block");
  all = RDom(0, d.dim(1).extent() * size, "all");

  define_weights();
  define_input();
  Expr term = weight(all, row) * input(all, column);
  if (bias.defined()) {
    define_mean_input();
    term += bias(row, all / size) * mean_input(all / size, column);
  }
  sum(row, column) += term;
  product(row, column) = sum(row, column);
  constrain_buffers();
}

std::vector<Argument> Algorithm::arguments() const {
  return {threads, activations, codes, d, m, group_d, group_m};
}

void Algorithm::define_weights() {
  const Format& format = layout.format;
  const Expr lane = row % layout.panel_rows, panel = row / layout.panel_rows;

  std::vector<Expr> unpacked(layout.code_period, cast<uint8_t>(0));
  for (const BitField& field : layout.bit_fields) {
    const Expr stored = word / layout.code_period * layout.stored_period + field.stored;
    const Expr bits = codes((stored * layout.lanes + row % layout.lanes) * word_size + byte, panel,
                            row / layout.lanes % streams);
    unpacked[field.code] = unpacked[field.code] | (bits >> field.shift & field.mask);
  }
  code(byte, row, word) =
      cast(layout.is_signed ? Int(8) : UInt(8), mux(word % layout.code_period, unpacked));

  const Expr its_block = group / format.groups_in_block();
  const Scaling scaling = format.scaling({.d = cast<float>(d(lane, its_block, panel)),
                                          .m = cast<float>(m(lane, its_block, panel)),
                                          .group_d = cast<float>(group_d(lane, group, panel)),
                                          .group_m = cast<float>(group_m(lane, group, panel))});
  scale(row, group) = scaling.scale;
  if (scaling.offset.defined()) offset(row, group) = scaling.offset;
  if (scaling.bias.defined()) bias(row, group) = scaling.bias;

  // Words go in twos, so that a schedule can store eight bytes of a row together.
  Expr its_code = cast<float>(code(byte, row, 2 * twin + word));
  if (layout.zero() != 0) its_code += -layout.zero();
  centered(byte, word, row, twin) = its_code;

  const Expr its_word = k / word_size, its_group = k / format.group_size;
  Expr value = scale(row, its_group) * centered(k % word_size, its_word % 2, row, its_word / 2);
  if (offset.defined()) value += offset(row, its_group);
  weight(k, row) = value;
}

/// As ggml's Q8_0 and Q8_1 for blocks of 32, and its Q8_K, whose step is a whole float, for others.
void Algorithm::define_input() {
  const int size = layout.format.block_size;
  peak(block, column) = 0.0f;
  peak(block, column) = max(peak(block, column), abs(activations(block * size + in_block, column)));

  const Expr top = peak(block, column);
  inverse_step(block, column) = strict_float(select(top == 0, 0, 127 / top));
  step(block, column) = size == 32 ? rounded_to_half(top / 127) : top / 127;
  const Expr nearest = round(activations(k, column) * inverse_step(k / size, column));
  level(k, column) = max(cast<int8_t>(nearest), -127);
  input(k, column) = step(k / size, column) * level(k, column);
}

/// Q8_1 keeps the sum of each block as a float16, so this is not quite the mean of `input`.
void Algorithm::define_mean_input() {
  const int size = layout.format.block_size;
  level_sum(block, column) += cast<int>(level(block * size + in_block, column));
  mean_input(block, column) =
      rounded_to_half(peak(block, column) / 127 * level_sum(block, column)) / size;
}

void Algorithm::constrain_buffers() {
  for (const ImageParam& fields : {d, m, group_d, group_m}) {
    fields.dim(0).set_bounds(0, layout.panel_rows);
    fields.dim(1).set_min(0).set_stride(layout.panel_rows).dim(2).set_min(0);
  }
  codes.dim(0).set_min(0).dim(1).set_min(0).dim(2).set_bounds(0, streams);
  activations.dim(0).set_bounds(0, all.x.extent()).dim(1).set_min(0);
  product.output_buffer().dim(0).set_min(0).dim(1).set_bounds(0, activations.dim(1).extent());
}

} // namespace sylvite::quantized
