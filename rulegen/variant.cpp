#include "rulegen/variant.h"

#include "ir/core/traverse.h"
#include "ir/core/type_set.h"

#include <algorithm>
#include <array>

namespace sylvite::rulegen {

using namespace ir;

namespace {

/// Whether it may stop at the ends of a coordinate's width. A proof knows those of one width only.
bool saturates_coordinates(Expr e) {
  if (!e) return false;
  const bool saturates = e.is(Op::SaturatingAdd) || e.is(Op::SaturatingSub) ||
                         (e.is(Op::Cast) && e[0].type().is_floating());
  return (saturates && e.type().is_exact()) ||
         std::ranges::any_of(e.operands(), saturates_coordinates);
}

} // namespace

Type Variant::type_of(Expr e) const {
  for (const auto& [from, to] : replacements) {
    if (e.type().element() == from) return to.with_lanes(e.type().lanes);
  }
  return e.type();
}

std::vector<Variant> variants_of(const verifier::Instance& instance) {
  using namespace types;
  TypeSet matched;
  TypeSet floats;
  bool fixes_widths = false;
  bool has_reals = false;
  for (const Expr side : {instance.pattern, instance.result}) {
    walk(side, [&](Expr e) {
      if (side == instance.pattern) matched.insert(e.type());
      if (e.type().is_floating()) floats.insert(e.type());
      has_reals = has_reals || e.type().kind == Kind::Real;
      fixes_widths = fixes_widths || e.is(Op::Data) || e.is(Op::Reinterpret) || e.is(Op::Call) ||
                     e.is(Op::SaturatingCast) || e.type().element() == exact64;
      return true;
    });
  }

  std::vector<Variant> variants{{&instance, {}}};
  const std::array parts{instance.pattern, instance.result, instance.guard};
  if (matched.has(exact) && !fixes_widths && std::ranges::none_of(parts, saturates_coordinates)) {
    variants.push_back({&instance, {{exact, exact64}}});
  }
  if (matched.has(real) && floats.size() == 1 && !fixes_widths) {
    variants.push_back({&instance, {{real, real16}}});
    variants.push_back({&instance, {{real, real64}}});
  }
  if (!has_reals && (matched.has(f16) || matched.has(f32) || matched.has(f64))) {
    variants.push_back({&instance, {{f16, real16}, {f32, real}, {f64, real64}}});
  }
  return variants;
}

} // namespace sylvite::rulegen
