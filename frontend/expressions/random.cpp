#include "frontend/expressions/random.h"

#include "frontend/expressions/coercion.h"

#include <sylvite/intrinsics.h>
#include <sylvite/operators.h>

namespace sylvite::frontend {
namespace {

/// No C function has this name.
constexpr std::string_view random_name = "<random>";

/// A bijection in which each input bit affects each output bit: Chris Wellons's lowbias32.
template <typename T>
T mix(T x) {
  x = (x ^ (x >> 16)) * T(0x7feb352dU);
  x = (x ^ (x >> 15)) * T(0x846ca68bU);
  return x ^ (x >> 16);
}

} // namespace

bool is_random(const Term& term) {
  const auto* call = term.as<Term::ExternCall>();
  return call && call->name == random_name;
}

RandomBinder::RandomBinder(const Function& function, std::vector<TermPtr> variables)
    : identity_{function.serial, static_cast<uint32_t>(function.definitions.size()), 0},
      variables_(std::move(variables)) {}

TermPtr RandomBinder::bind(const Term& random) {
  ++identity_.back();
  uint32_t key = 0;
  for (const uint32_t part : identity_) key = mix(key + part + 1);

  // The innermost variable goes in last, so that the rest of the hash leaves its loop.
  std::vector<TermPtr> inputs = random.operands;
  inputs.insert(inputs.end(), variables_.rbegin(), variables_.rend());
  Expr hash(key);
  for (const TermPtr& input : inputs) {
    // The odd multiplier keeps the rows of an image from being shifted copies of each other.
    hash = mix(hash ^ (cast<uint32_t>(Access::expr(input)) * Expr(0x9e3779b1U)));
  }
  return Access::term(hash);
}

} // namespace sylvite::frontend

namespace sylvite {

using namespace frontend;

Expr random_uint(Expr seed) {
  std::vector<TermPtr> operands;
  if (seed.defined()) {
    require_integer(seed, "random_uint");
    if (seed.type().bits() > 32) {
      refuse(site_of(seed), format("the seed {} has more than 32 bits", quote_typed(seed)),
             "convert it, as in `cast<int>(seed)`");
    }
    operands.push_back(Access::term(seed));
  }
  return node(Term::ExternCall{std::string(random_name)}, UInt(32), operands, site_of(seed));
}

Expr random_int(Expr seed) {
  return cast<int32_t>(random_uint(relayed(seed)));
}

Expr random_float(Expr seed) {
  return cast<float>(cast<int32_t>(random_uint(relayed(seed)) >> 8)) * 0x1p-24f;
}

} // namespace sylvite
