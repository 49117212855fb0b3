// `merge_loops`: what it accepts and refuses, and what is left of its divisions.
#include "reductions/support.h"

#include <numeric>
#include <regex>

namespace sylvite::testing {
namespace {

const Var c("c"), x("x"), y("y"), t("t"), u("u");

/// Whether a store has a quotient or a remainder.
bool divides(const std::string& text) {
  return std::regex_search(text, std::regex(R"([/%].*\] = |\] = .*[/%])"));
}

std::string names_in(const std::vector<std::vector<VarOrRVar>>& chains) {
  std::string text;
  for (const auto& chain : chains) {
    for (const VarOrRVar& loop : chain) text += loop.name() + (&loop == &chain.back() ? ";" : " ");
  }
  return text;
}

void make_dense_rgb(OutputImageParam image, const Expr& width) {
  image.dim(0).set_bounds(0, 3).dim(1).set_stride(3).dim(2).set_stride(3 * width);
}

TEST_CASE("interleaved RGB is one loop of dense vectors, whatever its width") {
  for (const bool is_constant : {true, false}) {
    ImageParam in(UInt(8), 3, "in");
    Func f("f");
    f(c, x, y) = in(c, x, y) * 3 + 7;
    OutputImageParam out = f.output_buffer();
    if (is_constant) out.dim(1).set_extent(13);
    make_dense_rgb(in, out.dim(1).extent());
    make_dense_rgb(out, out.dim(1).extent());
    f.merge_loops({c, x, y}, t).vectorize(t, 32);

    const std::string text = lowered(f);
    INFO(text);
    CHECK(!divides(text));
    CHECK(contains(text, ", 1, 32)"));
    CHECK(!contains(text, "shuffle"));

    Buffer<uint8_t> image = random_buffer<uint8_t>({3, 13, 9}, 1);
    Buffer<uint8_t> result(3, 13, 5);
    image.set_min(0, -4, 2);
    result.set_min(0, -4, 3);
    in.set(image);
    f.realize(result);
    result.for_each_element(
        [&](int i, int j, int k) { REQUIRE(result(i, j, k) == (image(i, j, k) * 3 + 7) % 256); });
  }
}

TEST_CASE("every tail and every vector length leaves the rows of an RGB image dense") {
  using enum TailStrategy;
  const Buffer<uint8_t> gain = random_buffer<uint8_t>({3}, 3);
  ImageParam in(UInt(8), 3, "in");
  in.dim(0).set_stride(3).dim(2).set_stride(1);
  for (const TailStrategy tail : {ShiftInwards, GuardWithIf, Predicate}) {
    for (const int lanes : {6, 16, 48}) {
      Func f("f");
      f(x, y, c) = in(x, y, c) * gain(c);
      f.output_buffer().dim(0).set_stride(3).dim(2).set_stride(1).set_bounds(0, 3);
      f.reorder(c, x, y).merge_loops({c, x}, t).vectorize(t, lanes, tail);
      const std::string text = lowered(f);
      INFO(text);
      CHECK(!std::regex_search(text, std::regex(R"(\b(f|in)\[[^\]]*[/%])")));
      if (lanes != 48) continue;

      Buffer<uint8_t> image = random_buffer<uint8_t>({3, 21, 2}, 4);
      image.transpose(0, 1);
      image.transpose(1, 2);
      in.set(image);
      auto result = Buffer<uint8_t>::make_interleaved(19, 2, 3);
      f.realize(result);
      result.for_each_element(
          [&](int i, int j, int k) { REQUIRE(result(i, j, k) == image(i, j, k) * gain(k) % 256); });
    }
  }
}

TEST_CASE("strides that only a call knows choose between a dense loop and a general one") {
  ImageParam in(Int(32), 2, "in");
  Func f("f");
  f(x, y) = in(x, y) * 3 + x;
  f.merge_loops({x, y}, t).vectorize(t, 8, TailStrategy::GuardWithIf);
  const std::string text = lowered(f);
  INFO(text);
  CHECK(contains(text, "in[ramp("));
  CHECK(divides(text));
  for (const int width : {5, 6}) {
    const Buffer<int> image = input({-1, -2}, {width, 11});
    in.set(image);
    for (const std::vector<int>& extents : {std::vector{5, 7}, {1, 9}, {0, 3}, {3, 0}}) {
      Buffer<int> result(extents);
      result.set_min(-1, 0);
      f.realize(result);
      check_values<int>(result, [&](int i, int j) { return image(i, j) * 3 + i; });
    }
  }
}

TEST_CASE("a Func's own storage is dense, and needs no second loop") {
  Func g("g"), f("f");
  g(x, y) = 5;
  g(x, y) *= 3;
  f(x, y) = g(x, y) + x;
  g.compute_root().merge_loops({x, y}, t).vectorize(t, 4, TailStrategy::GuardWithIf);
  g.update().merge_loops({x, y}, t);
  const std::string text = lowered(f);
  INFO(text);
  CHECK(!divides(text));
  check_values<int>(f.realize({7, 4}), [](int i, int) { return 15 + i; });
}

TEST_CASE("a reduction over two short loops becomes one that is tiled and vectorized") {
  for (const bool factors : {false, true}) {
    ImageParam in(Int(16), 3, "in");
    in.dim(0).set_bounds(0, 6).dim(1).set_bounds(0, 7).set_stride(6);
    const RDom r(0, 6, 0, 7, "r");
    const RVar all("t"), lane("lane");
    Func f("f");
    f(y) = 100;
    f(y) += cast<int>(in(r.x, r.y, y));
    f.update().merge_loops({r.x, r.y}, all).split(all, all, lane, 8);
    if (factors) {
      f.update().rfactor(lane, u).compute_at(f, y).vectorize(u).update().vectorize(u);
    } else {
      f.update().atomic().vectorize(lane);
    }
    const std::string text = lowered(f);
    INFO(text);
    CHECK(!divides(text));
    CHECK(std::regex_search(text, std::regex(R"(in\[ramp\(.*, 1, 8\))")));

    const Buffer<int16_t> image = random_buffer<int16_t>({6, 7, 4}, 2);
    in.set(image);
    check_values<int>(f.realize({4}), [&](int j) {
      return std::accumulate(&image(0, 0, j), &image(0, 0, j) + 42, 100);
    });
  }
}

TEST_CASE("merged RVars keep their order and their conditions, for any extents") {
  Param<int> width("width"), height("height");
  const auto make = [&](bool merges) {
    RDom r(-2, width, 3, height, 0, 2, "r");
    r.where(r.x != r.y - 4);
    Func f("f");
    f(x) = cast<uint32_t>(x);
    f(x) = f(x) * 31 + cast<uint32_t>(r.x * 100 + r.y * 10 + r.z);
    if (merges) f.update().merge_loops({r.x, r.y, r.z}, r.y);
    return f;
  };
  Func plain = make(false), merged = make(true);
  for (const auto& [w, h] : {std::pair{3, 4}, {1, 1}, {0, 5}, {5, 0}}) {
    width.set(w);
    height.set(h);
    check_same(plain.realize({3}), merged.realize({3}));
  }
  width.set(70'000);
  height.set(70'000);
  CHECK(contains(message_of<RuntimeError>([&] { merged.realize({1}); }), "iterations"));
}

TEST_CASE("more iterations than one loop can count are an error") {
  for (const bool factors : {false, true}) {
    const RDom r(0, 70'000, 0, 70'000, "r");
    const RVar all("all"), lane("lane");
    Func f("f");
    f() = 0;
    f() += r.x ^ r.y;
    f.update().merge_loops({r.x, r.y}, all);
    if (factors) f.update().split(all, all, lane, 8).rfactor(lane, u).compute_root();
    CHECK(contains(message_of<RuntimeError>([&] { f.realize(); }), "4900000000"));
  }
}

TEST_CASE("merged parallel loops are one range of tasks") {
  static std::vector<int> ranges;
  Func f("f");
  f(x, y, c) = x + y * 10 + c * 100;
  f.parallel(y).parallel(c).merge_loops({y, c}, t);
  f.jit_handlers().custom_do_par_for = [](JITUserContext* context,
                                          int (*task)(JITUserContext*, int, uint8_t*), int min,
                                          int extent, uint8_t* closure) {
    ranges.push_back(extent);
    for (int i = min; i < min + extent; ++i) task(context, i, closure);
    return 0;
  };
  const Buffer<int> result = f.realize({4, 5, 3});
  CHECK(ranges == std::vector{15});
  result.for_each_element(
      [&](int i, int j, int k) { REQUIRE(result(i, j, k) == i + j * 10 + k * 100); });
}

TEST_CASE("loops are not merged across an accumulator, a window, or work between them") {
  const RDom r(0, 4, 0, 5, "r");
  Func g("g"), h("h"), f("f"), total("total");
  g(c, x, y) = c + x + y;
  h(c, x, y) = g(c, x, y - 1) + g(c, x, y + 1);
  f(c, x, y) = h(c, x, y) + sum(r.x * r.y + x);
  total(x, y) += r.x * x + r.y * y;
  const std::string before = lowered(f);

  check_refused([&] { f.merge_loops({x}, t); }, "1 loop");
  check_refused([&] { f.merge_loops({x, u}, t); }, "no such loop");
  check_refused([&] { f.merge_loops({x, x}, t); }, "each loop once");
  check_refused([&] { f.merge_loops({y, x}, t); }, "innermost first");
  check_refused([&] { f.merge_loops({y, Var::outermost()}, t); }, "only marks");
  check_refused([&] { f.merge_loops({c, y}, t); }, "the loop `x` stands between");
  check_refused([&] { f.merge_loops({c, x}, y); }, "already has a loop");
  check_refused([&] { f.merge_loops({r.y, c}, t); }, "accumulator is reset");
  check_refused([&] { total.update().merge_loops({r.y, x}, t); }, "`x` starts another");
  CHECK(lowered(f) == before);
  CHECK(names_in(total.update().mergeable_loops()) == "r.x r.y;x y;");
  CHECK(names_in(f.mergeable_loops()) == "c x y;");

  g.compute_at(f, y);
  check_refused([&] { f.merge_loops({c, x, y}, t); }, "`g` is computed between `y` and `x`");
  CHECK(names_in(f.mergeable_loops()) == "c x;");
  g.compute_at(f, c).hoist_storage(f, x);
  check_refused([&] { f.merge_loops({c, x}, t); }, "`g` is allocated between");
  g.hoist_storage_root().store_root();
  check_refused([&] { f.merge_loops({x, y}, t); }, "`g` keeps a sliding window");
  h.compute_at(f, c);
  g.compute_at(h, c);
  CHECK(f.mergeable_loops().empty());

  total.parallel(y);
  check_refused([&] { total.merge_loops({x, y}, t); }, "run in different ways");
  total.serial(y).prefetch(g, y, y);
  check_refused([&] { total.merge_loops({x, y}, t); }, "a prefetch");
  g.compute_with(h, y);
  CHECK(names_in(g.mergeable_loops()) == "c x;");
}

TEST_CASE("a Func may be computed in a merged loop, and not in one that is gone") {
  const auto make = [](bool merges) {
    Func g("g"), f("f");
    g(x, y) = x * 7 + y;
    f(x, y) = g(x - 1, y) * g(x, y + 1);
    if (merges) g.compute_at(f.merge_loops({x, y}, t).split(t, t, u, 4), t);
    return f;
  };
  check_unchanged(make, {5, 3});

  Func g("g"), f("f");
  g(x, y) = x + y;
  f(x, y) = g(x, y);
  f.merge_loops({x, y}, t);
  g.compute_at(f, y);
  CHECK(contains(message_of([&] { f.compile_jit(); }), "is part of `t`"));
}

TEST_CASE("merged loops are saved with a pipeline") {
  Func f("f");
  f(c, x, y) = c + x * y;
  f.merge_loops({c, x, y}, t).parallel(t, 16);
  std::vector<uint8_t> bytes;
  serialize_pipeline(Pipeline(f), bytes);
  const std::string text = lowered(deserialize_pipeline(bytes, {}).outputs().front());
  CHECK(text == lowered(f));
  CHECK(contains(text, "f.t"));
}

} // namespace
} // namespace sylvite::testing
