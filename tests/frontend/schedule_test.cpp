#include "support.h"

namespace sylvite::testing {
namespace {

using Tail = TailStrategy;

struct Fixture {
  Var x{"x"}, y{"y"}, xo{"xo"}, xi{"xi"}, yi{"yi"};
  RVar ro{"ro"}, ri{"ri"};
  RDom r{0, 8, 0, 6, "r"};
  Buffer<int> in = uniform_buffer<int>({64, 64}, 0, 8, 1);
  Func out{"f"};

  /// A new Func that is updated over the domain.
  template <typename Update>
  Stage updated(const Update& update) {
    out = Func("f");
    out(x, y) = in(x, y);
    return update();
  }
};

TEST_CASE_FIXTURE(Fixture, "a directive that makes no sense is refused at its line") {
  check_refused([&] { out.vectorize(x, 4); }, "no definition yet");
  out(x, y) = x + y;
  check_refused([&] { out.unroll(xi); }, "name one of its loops: `x`, `y`");
  check_refused([&] { out.split(x, y, xi, 4); }, "already has a loop named `y`");
  check_refused([&] { out.split(x, xi, xi, 4); }, "both parts");
  check_refused([&] { out.vectorize(x, 0); }, "at least 1");
  check_refused([&] { out.split(x, xo, xi, y); }, "cannot depend on the Var `y`");
  check_refused([&] { out.reorder(x, y, x); }, "twice");
  check_refused([&] { out.reorder(Var::outermost(), x); }, "outside of the loops");
  check_refused([&] { out.bound(xi, 0, 4); }, "no such argument");
  check_refused([&] { out.reorder_storage(y, y); }, "twice");
  check_refused([&] { out.specialize(x > 0); }, "cannot depend on");
  check_refused([&] { out.update(); }, "0 updates");
  check_refused([&] { out.in(out); }, "in itself");
  check_refused([&] { out.gpu_tile(x, y, xi, yi, 8, 8); }, "not supported");
  check_refused([&] { out.store_in(MemoryType::GPUShared); }, "not supported");
}

TEST_CASE_FIXTURE(Fixture, "an alignment is refused until its LoopLevel names a loop") {
  Func g("g");
  out(x, y) = x + y;
  g(x, y) = x - y;
  LoopLevel later;
  check_refused([&] { g.compute_with(later, LoopAlignStrategy::AlignEnd); }, "names no loop");
  CHECK_NOTHROW(g.compute_with(later));
  later.set(LoopLevel(out, y));
  CHECK_NOTHROW(g.compute_with(later, LoopAlignStrategy::AlignEnd));
}

TEST_CASE_FIXTURE(Fixture, "a directive of several steps happens whole or not at all") {
  out(x, y) = x + y;
  check_refused([&] { out.tile(x, y, xi, yi, 4, -4); }, "at least 1");
  CHECK(Stage(out).dump_argument_list() == "Vars: x y __outermost\n");
  out.tile(x, y, xi, yi, 4, 4).fuse(x, y, xo).rename(xi, x);
  CHECK(Stage(out).dump_argument_list() == "Vars: x yi xo __outermost\n");
}

TEST_CASE_FIXTURE(Fixture, "a tail that would change an update is refused") {
  Stage s = updated([&] { return out(x, y) += r.x; });
  check_refused([&] { s.vectorize(x, 4, Tail::ShiftInwards); }, "twice");
  check_refused([&] { s.split(r.x, ro, ri, 3, Tail::RoundUp); }, "the RVar visits");
  check_refused([&] { s.split(r.x, xo, xi, 3); }, "as an RVar");
  s.split(x, xo, xi, 8, Tail::RoundUpAndBlend);
  check_refused([&] { s.vectorize(xi, 3, Tail::RoundUp); }, "twice");
  check_refused([&] { s.vectorize(xi, 3, Tail::PredicateLoads); }, "next tile");
  check_refused([&] { s.parallel(xo); }, "blending tail");
}

TEST_CASE_FIXTURE(Fixture, "automatic tails apply each update once, whatever the sizes") {
  Stage s = updated([&] { return out(x, y) += r.x * r.y; });
  out.vectorize(x, 4).unroll(x, 2);
  s.split(x, xo, xi, 8).vectorize(xi, 3).unroll(r.x, 3);
  check_values<int>(out.realize({21, 3}), [&](int i, int j) { return in(i, j) + 28 * 15; });
}

TEST_CASE_FIXTURE(Fixture, "an RVar may be concurrent only if its iterations are independent") {
  const auto is_allowed = [&](const auto& update) {
    Stage s = updated(update);
    return message_of([&] { s.split(r.x, ro, ri, 4).parallel(ro).vectorize(ri); }).empty();
  };
  const Param<int> offset;
  CHECK(is_allowed([&] { return out(r.x, r.y) += 1; }));
  CHECK(is_allowed([&] { return out(r.x, r.y) += out(r.x, r.y - 1); }));
  CHECK(is_allowed([&] { return out(offset - r.x, y) *= 2; }));
  CHECK(is_allowed([&] { return out(r.x * 2, y) = out(r.x * 2 + 1, y); }));
  CHECK(is_allowed([&] { return out(r.x, y) = out(r.x + 8, y); }));
  CHECK(!is_allowed([&] { return out(r.x, y) = out(r.x + 7, y); }));
  CHECK(!is_allowed([&] { return out(r.x, y) = out(r.x - 1, y); }));
  CHECK(!is_allowed([&] { return out(r.x, r.y) = out(r.y, r.x); }));
  CHECK(!is_allowed([&] { return out(r.x / 2, y) += 1; }));
  CHECK(!is_allowed([&] { return out(r.x + r.y, y) += 1; }));
  CHECK(!is_allowed([&] { return out(in(r.x, 0), y) += 1; }));
  CHECK(!is_allowed([&] { return out(x, y) += r.x; }));

  Stage s = updated([&] { return out(x, y) += in(r.x, r.y); });
  check_refused([&] { s.parallel(r.y); }, "cannot parallelize `r.y` of `f.update(0)`");
  s.atomic().parallel(r.y).vectorize(r.x);
  int total = 0;
  in.cropped({{0, 8}, {0, 6}}).for_each_value([&](int value) { total += value; });
  check_values<int>(out.realize({5, 3}), [&](int i, int j) { return in(i, j) + total; });
}

TEST_CASE_FIXTURE(Fixture, "RVars may change places only if that keeps the result") {
  const auto is_allowed = [&](const auto& update) {
    Stage s = updated(update);
    const bool can_reorder = message_of([&] { s.reorder(r.y, r.x); }).empty();
    s = updated(update);
    CHECK(message_of([&] { s.fuse(r.y, r.x, ro); }).empty() == can_reorder);
    return can_reorder;
  };
  const Expr term = in(r.x, r.y);
  CHECK(is_allowed([&] { return out(x, y) = term + out(x, y) - r.x; }));
  CHECK(is_allowed([&] { return out(term, y) = max(out(term, y), r.x); }));
  CHECK(is_allowed([&] { return out(x, y) = select(term > 3, out(x, y) * term, out(x, y)); }));
  CHECK(is_allowed([&] { return out(r.x, r.y) += out(r.x - 1, r.y); }));
  CHECK(is_allowed([&] { return out(term, y) = 1; }));
  CHECK(!is_allowed([&] { return out(term, y) = r.x; }));
  CHECK(!is_allowed([&] { return out(x, y) = out(x, y) * 3 + term; }));
  CHECK(!is_allowed([&] { return out(x, y) = term - out(x, y); }));
  CHECK(!is_allowed([&] { return out(x, y) = max(out(x, y) + 1, term); }));
  CHECK(!is_allowed([&] { return out(r.x, r.y) += out(r.x + 1, r.y - 1); }));
}

TEST_CASE_FIXTURE(Fixture, "a specialization starts from the schedule so far, and is found again") {
  Param<int> mode("mode");
  out(x, y) = in(x, y) * mode;
  out.split(x, xo, xi, 4);
  out.specialize(mode == 1).vectorize(xi);
  out.specialize(mode == 2);
  out.specialize_fail("no such mode");
  CHECK(out.specialize(mode == 1).dump_argument_list() == "Vars: xi xo y __outermost\n");
  check_refused([&] { out.specialize(mode == 3); }, "specialize_fail");

  for (const int value : {1, 2}) {
    mode.set(value);
    check_values<int>(out.realize({9, 3}), [&](int i, int j) { return in(i, j) * value; });
  }
  mode.set(3);
  CHECK_THROWS_WITH_AS(out.realize({9, 3}), doctest::Contains("no such mode"), RuntimeError);
}

TEST_CASE_FIXTURE(Fixture, "aligned tiles, stand-ins and storage directives keep the values") {
  Param<int> phase(-5);
  Func g("g"), h("h");
  out(x, y) = in(x, y) * 3;
  g(x, y) = out(x + 1, y) - out(x, y + 1);
  h(x, y) = g(x, y) + out(x, y);
  h.tile_aligned(x, y, xi, yi, 4, 3, phase, 1, Tail::GuardWithIf).vectorize(xi);
  g.compute_at(h, x).reorder_storage(y, x).align_storage(y, 4);
  out.in(g).compute_at(h, x).store_in(MemoryType::Stack);
  out.clone_in(h).compute_root().align_extent(x, 8);
  CHECK(out.in(g).name() == "f_in_g");
  check_values<int>(h.realize({19, 11}),
                    [&](int i, int j) { return (in(i + 1, j) - in(i, j + 1) + in(i, j)) * 3; });
}

} // namespace
} // namespace sylvite::testing
