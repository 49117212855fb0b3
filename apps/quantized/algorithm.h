// The product of quantized weights and float activations, in plain float arithmetic.
#pragma once

#include "quantized/layout.h"

namespace sylvite::quantized {

/// `k` runs along a row of the weights and down a column of the activations.
struct Algorithm {
  explicit Algorithm(const Layout& layout);

  /// The activations, and then the buffers of Weights.
  std::vector<Argument> arguments() const;

  const Layout& layout;
  Var k{"k"}, row{"row"}, column{"column"};
  Var byte{"byte"}, word{"word"}, twin{"twin"}, group{"group"}, block{"block"};

  ImageParam activations{Float(32), 2, "activations"};
  ImageParam codes{UInt(8), 3, "codes"};
  ImageParam d{Float(16), 3, "d"}, m{Float(16), 3, "m"};
  ImageParam group_d{Int(8), 3, "group_d"}, group_m{Int(8), 3, "group_m"};

  // The activations, rounded to bytes.
  RDom in_block;
  Func peak{"peak"}, inverse_step{"inverse_step"}, step{"step"}, level{"level"}, input{"input"};
  Func level_sum{"level_sum"}, input_sum{"input_sum"}; ///< Only for a format with a bias.

  // The weights.
  Func code{"code"}, centered{"centered"}, scale{"scale"}, offset{"offset"}, bias{"bias"},
      weight{"weight"};

  RDom all, all_blocks;
  Func sum{"sum"}, product{"product"};

private:
  void constrain_buffers();
  void define_weights();
  void define_input();
  void add_bias();
};

} // namespace sylvite::quantized
