// What one iteration of a definition computes and touches, once some Funcs are inlined into it.
#pragma once

#include "frontend/tuner/analysis/graph.h"

#include <vector>

namespace sylvite::tuner {

/// The calls of one Func or input that differ only by offsets, or the store.
struct Load {
  int source = 0;
  int bytes = 0; ///< Of one value.
  int count = 0;
  Dims uses = 0;
  std::vector<Form> coordinates; ///< Their offsets and ranges cover all the calls.

  Box range() const;
};

/// Operations that depend on the same variables and have one width.
struct Arithmetic {
  Dims uses = 0;
  int bytes = 0;
  bool is_scalar = false; ///< They have no vector form.
  double weight = 0;      ///< An addition weighs 1.
};

struct Work {
  std::vector<Load> loads;
  Load store;
  std::vector<Arithmetic> arithmetic;
  std::vector<Span> values;

  int size = 0;              ///< How many distinct values it computes.
  bool is_too_large = false; ///< So much is inlined that it was not read to its end.
  bool has_effects = false;  ///< Each point must be computed once, and no others.
  bool has_floats = false;
  int narrowest = 8;    ///< The least bytes of anything loaded or stored.
  int factor_bytes = 0; ///< If it multiplies widened integers, their bytes before that.
  Dims edges = 0;       ///< A boundary condition cuts these loops into parts.
  Dims exact = 0;       ///< Running past the end of these would overrun a caller's buffer.
  Dims selectors = 0;   ///< They choose among alternatives, which unrolling would drop.
  PerDim<int> periods = each_dim(1); ///< Of small divisors and moduli.
  PerDim<int> grains{};    ///< The greatest common factor of all divisors and moduli, or 0.
  std::vector<int> blocks; ///< The larger divisors of the first RVar.
};

/// Funcs that must be inlined are, whatever `is_inlined` says. It may be empty.
Work read_work(const Graph& graph, const Step& step, const std::vector<bool>& is_inlined);

/// The values of one of a definition's terms.
Span range_of(const Graph& graph, const Step& step, const TermPtr& term);

} // namespace sylvite::tuner
