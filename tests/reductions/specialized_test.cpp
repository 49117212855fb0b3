// The directives on an update that is specialized, prefetches or is computed with another.
#include "reductions/support.h"

namespace sylvite::testing {
namespace {

const Var x("x"), u("u"), v("v");
const RVar ro("ro"), ri("ri");

TEST_CASE("rfactor rewrites one specialization, and the others keep the update") {
  const Buffer<int> in = input({0, 0}, {12, 7});
  Param<int> p("p");
  const auto make = [&](bool scheduled) {
    RDom r(0, 12, 0, 7);
    r.where(r.x < r.y + 8);
    Func f("f"), out("out");
    f(x) = Tuple(x, 50);
    f(r.x % 5) = Tuple(f(r.x % 5)[0] + p * in(r.x, r.y), min(f(r.x % 5)[1], in(r.x, r.y)));
    f(x) = Tuple(f(x)[0] * 3, f(x)[1]);
    out(x) = f(x)[0] - f(x)[1];
    if (!scheduled) return out;
    f.compute_root().update(1).vectorize(x, 4, TailStrategy::GuardWithIf);
    f.update().specialize(p == 9).unroll(r.y);
    Stage large = f.update().specialize(p >= 5);
    Func rows = large.rfactor(r.y, u).compute_at(f, r.y);
    large.specialize(p == 6).reorder(x, r.y);
    rows.update().specialize(p == 7).split(r.x, ro, ri, 4).rfactor(ri, v).compute_root();
    f.update().specialize(p < 0).hoist_invariants().compute_root();
    f.update().rfactor(r.x, u).compute_root();
    return out;
  };
  Func plain = make(false), scheduled = make(true);
  for (const int value : {-1, 2, 5, 6, 7, 9}) {
    p.set(value);
    check_same(plain.realize({6}), scheduled.realize({6}));
  }
}

TEST_CASE("partial results are neither computed nor checked outside their specialization") {
  Param<int> length("length");
  const RDom r(0, length);
  Func f("f");
  f(x) = 0;
  f(x) += counted(r) & 1;
  f.update().specialize(length < 200).rfactor({}).change_type(UInt(8)).compute_root();
  Func copy = lambda(x, f(x));
  f.clone_in(copy);
  for (const int terms : {100, 1000}) {
    length.set(terms);
    for (Func one : {f, copy}) {
      evaluations = 0;
      check_values<int>(one.realize({1}), [&](int) { return terms / 2; });
      CHECK(evaluations == terms);
    }
  }
  check_refused([&] { f.change_type(Int(64)); }, "specializations");
}

TEST_CASE("a prefetch goes with the terms, and compute_with stays with the Func") {
  const Buffer<int> in = input({0, 0}, {64, 6});
  const auto make = [&](bool scheduled) {
    const RDom r(0, 64);
    Func g("g"), f("f"), other("other"), out("out");
    g(u, x) = in(u, x) + 1;
    f(x) += g(r, x);
    other(x) = x * 2;
    out(x) = f(x) + other(x);
    if (!scheduled) return out;
    for (Func one : {g, f, other}) one.compute_root();
    f.update().split(r, ro, ri, 16).prefetch(g, ro, ro, 1).compute_with(other, x);
    f.update().rfactor(ro, v).compute_root();

    CHECK(contains(lowered(out), "prefetch"));
    return out;
  };
  check_unchanged(make, {6});
}

} // namespace
} // namespace sylvite::testing
