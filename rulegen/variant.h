// The concrete types for which one instance of a rule is compiled.
#pragma once

#include "verifier/rule.h"

#include <utility>
#include <vector>

namespace sylvite::rulegen {

/// An instance, with some element types replaced by others that its proof also covers.
struct Variant {
  const verifier::Instance* instance = nullptr;
  std::vector<std::pair<ir::Type, ir::Type>> replacements;

  ir::Type type_of(ir::Expr e) const;
};

/// The instance as written, at the other widths of `exact` and `real`, and for `real` where it is
/// about IEEE floats.
std::vector<Variant> variants_of(const verifier::Instance& instance);

/// What stops a rule from being compiled. Whoever knows the rule adds its place.
struct Unsupported {
  std::string reason;
};

} // namespace sylvite::rulegen
