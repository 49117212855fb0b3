// The product of quantized weights and float activations, in plain float arithmetic.
#pragma once

#include "quantized/layout.h"

namespace sylvite::quantized {

/// `k` runs along a row of the weights and down a column of the activations.
struct Algorithm {
  explicit Algorithm(const Layout& layout);

  /// The count of threads, the activations, and then the buffers of Weights.
  std::vector<Argument> arguments() const;

  const Layout& layout;
  Var k{"k"}, row{"row"}, column{"column"};
  Var byte{"byte"}, word{"word"}, twin{"twin"}, group{"group"}, block{"block"};

  Param<int> threads{"threads", 1, 1, 1 << 16}; ///< How many will share the work.
  ImageParam activations{Float(32), 2, "activations"};
  ImageParam codes{UInt(8), 3, "codes"};
  ImageParam d{Float(16), 3, "d"}, m{Float(16), 3, "m"};
  ImageParam group_d{Int(8), 3, "group_d"}, group_m{Int(8), 3, "group_m"};

  // The activations, rounded to bytes.
  RDom in_block;
  Func peak{"peak"}, inverse_step{"inverse_step"}, step{"step"}, level{"level"}, input{"input"};
  Func level_sum{"level_sum"}, mean_input{"mean_input"}; ///< Only for a format with a bias.

  // The weights.
  Func code{"code"}, centered{"centered"}, scale{"scale"}, offset{"offset"}, bias{"bias"},
      weight{"weight"};

  RDom all;
  Func sum{"sum"}, product{"product"};

private:
  void constrain_buffers();
  void define_weights();
  void define_input();
  void define_mean_input();
};

} // namespace sylvite::quantized
