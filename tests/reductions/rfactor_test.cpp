// `rfactor`: partial results of each kind of reduction, under each kind of loop.
#include "reductions/support.h"

namespace sylvite::testing {
namespace {

const Var x("x"), u("u"), v("v");
const RVar ro("ro"), ri("ri"), rio("rio"), rii("rii"), fused("fused");

TEST_CASE("rfactor visits each point once under splits, fuses, aligned splits and where") {
  const Buffer<int> in = input({-3, 2, 0}, {23, 7, 3});
  Param<int> offset, factor;
  offset.set(-5);
  factor.set(6);
  using Schedule = std::function<Func(Stage, RDom)>;
  for (const Schedule& schedule : std::vector<Schedule>{
           [&](Stage s, RDom r) { return s.rfactor({{r.y, u}, {r.x, v}}); },
           [&](Stage s, RDom) { return s.rfactor({}); },
           [&](Stage s, RDom r) { return s.split(r.x, ro, ri, factor).rfactor(ri, u); },
           [&](Stage s, RDom r) { return s.split_aligned(r.x, ro, ri, 4, offset).rfactor(ro, u); },
           [&](Stage s, RDom r) {
             return s.fuse(r.x, r.y, fused).split(fused, ro, ri, 10).rfactor(ro, u);
           },
           [&](Stage s, RDom r) {
             return s.split(r.x, ro, ri, 8)
                 .split(ri, rio, rii, 3)
                 .rfactor(rii, u)
                 .update()
                 .rfactor(r.y, v);
           },
       }) {
    check_unchanged(
        [&](bool scheduled) {
          RDom r(-3, 23, 2, 7);
          r.where(r.x % 5 != r.y + x);
          Func f("f");
          f(x) = x;
          f(x) -= in(r.x, r.y, x) * r.x;
          if (scheduled) schedule(f.update(), r).compute_root();
          return f;
        },
        {3});
  }
}

TEST_CASE("partial results can be vectorized and computed within the merge") {
  const Buffer<float> in = uniform_buffer<float>({203}, -9, 9, 1);
  check_unchanged(
      [&](bool scheduled) {
        const RDom r(0, 203);
        Func f("f");
        f() = Tuple(100.f, 0);
        f() = Tuple(min(in(r), f()[0]), select(in(r) > 0, f()[1] + 1, f()[1]));
        if (!scheduled) return f;
        Func partial = f.update().split(r, ro, ri, 8).rfactor(ri, u);
        partial.compute_root().update().reorder(u, ro).vectorize(u);
        return f;
      },
      {});
}

TEST_CASE("a scatter through an RVar can preserve that RVar") {
  const Buffer<int> in = input({0, 0}, {6, 9});
  check_unchanged(
      [&](bool scheduled) {
        const RDom r(0, 6, 0, 9);
        Func f("f");
        f(x) = x;
        f(r.x) = max(f(r.x), in(r.x, r.y));
        if (scheduled)
          f.update().parallel(r.x).rfactor(r.x, u).compute_root().update().rfactor(r.y, v);
        return f;
      },
      {8});
}

TEST_CASE("argmin keeps the first or the last of equal keys, even past tiles with no terms") {
  Buffer<int> in = uniform_buffer<int>({40, 4}, 0, 3, 2);
  for (int i = 0; i < 40; ++i) in(i, 3) = std::numeric_limits<int>::max();
  for (const bool takes_last : {false, true}) {
    check_unchanged(
        [&](bool scheduled) {
          RDom r(0, 40);
          r.where(r < 22);
          Func f("f");
          f(x) = Tuple(-1, Int(32).max());
          const Expr keeps = takes_last ? f(x)[1] < in(r, x) : f(x)[1] <= in(r, x);
          f(x) = select(keeps, f(x), Tuple(r, in(r, x)));
          if (scheduled) f.update().split(r, ro, ri, 8).rfactor(ro, u);
          return f;
        },
        {4});
  }
}

TEST_CASE(
    "argmin and argmax break ties in the order of the domain, whichever loops are preserved") {
  Buffer<int> in = uniform_buffer<int>({19, 3, 4}, 0, 3, 6);
  in.sliced(2, 3).fill(std::numeric_limits<int>::max());
  for (const int form : {0, 1, 2, 3}) {
    check_unchanged(
        [&](bool scheduled) {
          RDom r(0, 19, 0, 3);
          r.where(x != 1 && r.x + r.y > 2);
          const Expr key = in(r.x, r.y, x);
          Func f("f");
          f(x) = Tuple(select(x == 2, 0, form < 2 ? Int(32).max() : Expr(-1)), -1, -1, 0);
          const Expr best = f(x)[0];
          const Expr wins = std::array{key<best, key <= best, key> best, key >= best}[form];
          f(x) = Tuple(form < 2 ? min(best, key) : max(best, key), select(wins, r.x, f(x)[1]),
                       select(wins, r.y, f(x)[2]), f(x)[3] + key);
          if (!scheduled) return f;
          Func lanes = f.update().split(r.x, ro, ri, 4).rfactor(ri, u);
          lanes.compute_at(f, form % 2 == 0 ? VarOrRVar(x) : ri).update().vectorize(u);
          return f;
        },
        {4});
  }
}

TEST_CASE("a fold is found however it is spelled") {
  using namespace ConciseCasts;
  const Buffer<uint8_t> in = uniform_buffer<uint8_t>({22, 40}, 0, 24, 7);
  const RDom r(0, 22);
  const Expr a = in(r, x);
  const auto steps = [&](const Tuple& old) {
    return Tuple(saturating_add(old[0], a), select(old[1] > 255 - a, 255, a + old[1]),
                 u8(min(u16(old[2]) + a, 255)), u8_sat(i32(a) + old[3]),
                 u8(min(i32(old[4]) + 11, 255)), u8_sat(widening_add(old[5], a)),
                 select(old[6] + a < old[6], 255, old[6] + a), max(max(old[7], a), old[7]),
                 select(a == 0, x == x, old[8]));
  };
  check_unchanged(
      [&](bool scheduled) {
        std::vector<Expr> starts(8, u8(x));
        starts.push_back(x == 3);
        Func f("f");
        f(x) = Tuple(starts);
        f(x) = steps(f(x));
        if (scheduled) f.update().split(r, ro, ri, 4).rfactor(ri, u);
        return f;
      },
      {40});
  Func f("f");
  f(x) = i8(0);
  f(x) = saturating_add(f(x), i8(a) - 12);
  check_refused([&] { f.update().rfactor(r, u); }, "associative");
}

TEST_CASE("complex products commute, and matrix products keep their order") {
  const Buffer<uint32_t> in = random_buffer<uint32_t>({4, 21}, 3);
  const RDom r(0, 21);
  const auto at = [&](int part) { return in(part, r) | (part % 3 == 0 ? 1 : 0); };
  check_unchanged(
      [&](bool scheduled) {
        Func f("f");
        f() = Tuple(Expr(2U), Expr(3U));
        f() = Tuple(at(1) * f()[1] + f()[0] * at(0), f()[1] * at(0) - f()[0] * at(1));
        if (scheduled) f.update().split(r, ro, ri, 4).rfactor(ri, u);
        return f;
      },
      {});
  const auto matrices = [&](bool scheduled) {
    Func f("f");
    f() = Tuple(Expr(1U), Expr(2U), Expr(3U), Expr(5U));
    const Tuple m = f();
    f() = Tuple(at(0) * m[0] + at(1) * m[2], at(0) * m[1] + at(1) * m[3],
                at(2) * m[0] + at(3) * m[2], at(2) * m[1] + at(3) * m[3]);
    if (scheduled) f.update().split(r, ro, ri, 4).rfactor(ro, u);
    return f;
  };
  check_unchanged(matrices, {});
  check_refused([&] { matrices(false).update().split(r, ro, ri, 4).rfactor(ri, u); }, "order");
}

TEST_CASE("rfactor refuses what no law allows, and leaves the update as it was") {
  const Buffer<int> in = input({0}, {8});
  const RDom r(0, 8);
  const auto update = [&](const std::function<Expr(Expr)>& step) {
    Func f("f");
    f(x) = 1.f;
    return f(x) = step(f(x));
  };
  Stage sum = update([&](Expr old) { return old + in(r); });
  Stage reversed = update([&](Expr old) { return in(r)-old; });
  Stage strict = update([&](Expr old) { return strict_float(old + in(r)); });
  check_refused([&] { reversed.rfactor(r, u); }, "associative");
  check_refused([&] { strict.rfactor(r, u); }, "associative");
  check_refused([&] { sum.rfactor(ro, u); }, "no RVar `ro`");
  check_refused([&] { sum.rfactor(r, x); }, "`x` is taken");
  Func pairs("pairs");
  pairs(x) = 0;
  pairs(scatter(r, r + 1)) += gather(1, 2);
  check_refused([&] { pairs.update().rfactor(r, u); }, "`scatter`");
  check_refused([&] { pairs.change_type(Int(8)); }, "not a sum");
  Func partial = sum.rfactor(r, u);
  const Target target = get_jit_target_from_environment().with_feature(Target::StrictFloat);
  CHECK(contains(message_of([&] { partial.compile_jit(target); }), "strict_float"));
}

} // namespace
} // namespace sylvite::testing
