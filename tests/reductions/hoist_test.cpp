// `eager_inline` and `hoist_invariants`.
#include "reductions/support.h"

namespace sylvite::testing {
namespace {

const Var x("x"), y("y"), u("u");
const RVar ro("ro"), ri("ri");

TEST_CASE("eager_inline substitutes in any order, and the result of a call still wraps") {
  check_unchanged(
      [&](bool scheduled) {
        Func a("a"), b("b"), f("f");
        a(x) = x * 100000;
        b(x, y) = Tuple(a(x + y), a(y) * a(y) / 7);
        f(y) = b(y, y + 1)[1] + b(1, y)[0];
        if (!scheduled) return f;
        f.eager_inline(a, b);
        a.compute_root();
        CHECK(!contains(lowered(f), "produce a"));
        return f;
      },
      {9});
}

TEST_CASE("eager_inline refuses a Func that cannot be inlined") {
  Func updated, stored, specialized, f;
  const Param<bool> flag;
  updated(x) += x;
  stored(x) = x;
  specialized(x) = x;
  f(x) = updated(x) + stored(x) + specialized(x);
  stored.compute_root();
  specialized.specialize(flag);
  check_refused([&] { f.eager_inline(updated); }, "updates");
  check_refused([&] { f.eager_inline({stored}); }, "computed");
  check_refused([&] { f.eager_inline(specialized, stored); }, "specialize");
}

TEST_CASE("factors leave from any depth, and splits carry over") {
  const Buffer<int> in = input({0, 0}, {20, 5});
  const RDom r(0, 20);
  Func f("f");
  f(y) = 7;
  f(y) -= (y + 2) * (in(r, y) * (in(0, y) * r));
  Func sums = f.update().split(r, ro, ri, 8).hoist_invariants();
  sums.compute_root().update().atomic().vectorize(ri);
  const auto sum = [&](int row) {
    int total = 0;
    for (int i = 0; i < 20; ++i) total += in(i, row) * i;
    return total;
  };
  check_values<int>(f.realize({5}),
                    [&](int row) { return 7U - (row + 2U) * in(0, row) * sum(row); });
  check_values<int>(sums.realize({5}), sum);
}

TEST_CASE("an operand of a widening product is a factor, in a Tuple too") {
  const Buffer<int8_t> in = random_buffer<int8_t>({20, 5}, 7);
  check_unchanged(
      [&](bool scheduled) {
        const RDom r(0, 20);
        Func f("f");
        f(y) = Tuple(1.f, cast<int16_t>(y));
        f(y) += Tuple(in(r, y) * (y + 0.5f), widening_mul(in(0, y), in(r, y)));
        if (!scheduled) return f;
        Func sums = f.update().hoist_invariants();
        sums.change_type(Int(16));
        return f;
      },
      {5});
}

TEST_CASE("a point with no terms keeps its value, whatever the factor") {
  const Buffer<uint8_t> in = uniform_buffer<uint8_t>({30}, 0, 6, 1);
  Param<float> scale;
  scale.set(INFINITY);
  check_unchanged(
      [&](bool scheduled) {
        const RDom r(0, 30);
        Func f("f");
        f(x) = Tuple(1.f, 500);
        const Expr bin = in(r) % 9;
        f(bin) = Tuple(f(bin)[0] + scale * (r + 1), min(f(bin)[1], cast<int>(scale > 0) + r));
        if (scheduled) f.update().hoist_invariants().compute_root();
        return f;
      },
      {12});
}

TEST_CASE("a factor is read only where a condition or a tail let the terms read it") {
  const Buffer<int> in = input({0, 0}, {160, 9}), scale = input({0}, {5});
  for (int shape = 0; shape < 3; ++shape) {
    check_unchanged(
        [&](bool scheduled) {
          RDom r(2, 30);
          r.where(shape == 0 ? x < 5 && r != x : shape == 1 ? x + r < 7 : x + 27 <= r);
          Func f("f");
          f(x) = x;
          f(x) += scale(x) * in(r, x);
          if (scheduled) f.update().hoist_invariants();
          return f;
        },
        {9});
  }
  check_unchanged(
      [&](bool scheduled) {
        const RDom r(0, 160);
        const RVar block("block");
        Func f("f");
        f(x) += scale(r / 32) * in(r, x);
        if (!scheduled) return f;
        f.update().split(r, block, ri, 32).split(block, ro, block, 4);
        f.update().rfactor({{block, u}, {ro, y}}).compute_root().update().hoist_invariants();
        return f;
      },
      {9});
}

TEST_CASE("min over + is allowed only where no term wraps") {
  const Buffer<uint8_t> bytes = random_buffer<uint8_t>({9, 4}, 2);
  const RDom r(0, 9);
  const auto least = [&](const Expr& term, bool scheduled) {
    Func f("f");
    f(y) = term.type().max();
    f(y) = min(f(y), term);
    if (scheduled) f.update().hoist_invariants();
    return f;
  };
  check_unchanged([&](bool s) { return least(bytes(r, y) / 2 + bytes(0, y) / 2, s); }, {4});
  Func wraps = least(bytes(r, y) + bytes(0, y), false);
  check_refused([&] { wraps.update().hoist_invariants(); }, "may wrap");

  // The two parts that vary overflow when they are added to each other first.
  const Buffer<int> large = uniform_buffer<int>({9, 4}, 9e8, 1.3e9, 3);
  check_unchanged([&](bool s) { return least(large(r, y) - large(0, y) + large(8 - r, y), s); },
                  {4});
}

TEST_CASE("a block's scale and offset leave it, and the sum that all rows share stands alone") {
  for (const int depth : {96, 75}) {
    const Buffer<uint8_t> q = uniform_buffer<uint8_t>({depth, 5}, 0, 16, 4);
    const Buffer<int8_t> v = random_buffer<int8_t>({depth}, 5);
    const Buffer<int8_t> d = uniform_buffer<int8_t>({3, 5}, -9, 9, 6);
    check_unchanged(
        [&](bool scheduled) {
          const RDom r(0, depth);
          Func f("f");
          const Expr scale = cast<float>(d(r / 32, y)) / 4;
          f(y) += (scale * q(r, y) + d(r / 32, 4 - y)) * cast<float>(v(r));
          if (!scheduled) return f;
          std::vector<Func> shared;
          Func sums =
              f.update().split(r, ro, ri, 32).rfactor(ro, u).update().hoist_invariants(shared);
          sums.change_type(Int(32)).compute_root().update().atomic().vectorize(ri);
          REQUIRE(shared.size() == 1);
          CHECK(shared[0].dimensions() == 1);
          shared[0].change_type(Int(16)).compute_root();
          return f;
        },
        {5});
  }
}

TEST_CASE("a stand-in serves the Func that takes over the calls") {
  const RDom r(0, 4);
  Func g("g"), f("f");
  g(x) = x * x;
  f(y) += y * g(r);
  Func wrapper = g.in(f).compute_root();
  f.update().hoist_invariants();
  CHECK(g.in(f).name() == wrapper.name());
  CHECK(contains(lowered(f), "produce g_in_f"));
}

} // namespace
} // namespace sylvite::testing
