#include "rulegen/variant.h"

#include "ir/core/traverse.h"
#include "ir/core/type_set.h"

namespace sylvite::rulegen {

using namespace ir;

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
  if (matched.has(exact) && !fixes_widths) variants.push_back({&instance, {{exact, exact64}}});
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
