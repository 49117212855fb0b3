#include "support.h"

namespace sylvite::testing {
namespace {

constexpr int width = 23;
constexpr int height = 9;

Buffer<int> small_numbers(unsigned seed) {
  return uniform_buffer<int>({width, height}, -50, 50, seed);
}

TEST_CASE("a definition that breaks the rules is refused at its line, and changes nothing") {
  const Var x("x"), y("y");
  const RDom r(0, 4, "r"), s(0, 4, "s");
  Func f("f"), g("g");
  check_refused([&] { g(x) = f(x); }, "cannot call `f`");
  check_refused([&] { f(x + 1) = 0; }, "not a Var");
  check_refused([&] { f(x, x) = 0; }, "twice");
  check_refused([&] { f(x) = y; }, "the Var `y`");
  check_refused([&] { f(x) = r; }, "the RVar `r.x`");
  check_refused([&] { f(x) = Expr(); }, "undefined Expr");
  CHECK(!f.defined());

  f(x) = x;
  check_refused([&] { f(x, y) = 0; }, "has 1 dimension");
  check_refused([&] { f(x) += 0.5f; }, "has type int32");
  check_refused([&] { f(x) = f(x - 1); }, "another argument");
  check_refused([&] { f(r) = s; }, "two RDoms");
  check_refused([&] { f(y) = 1; }, "the Var `y`");
  check_refused([&] { g(x) = f(x * 0.5f); }, "must fit int32");
  check_refused([&] { g(x) = f(x)[1]; }, "none at index 1");
  check_refused([&] { RDom(0, x); }, "cannot depend on the Var `x`");
  check_refused([&] { g(x) = sum(f(x)); }, "does not use its RDom");
  CHECK(!f.has_update_definition());

  g(x) = f(x);
  check_refused([&] { f(x) += 1; }, "another Func uses it");
  check_values<int>(g.realize({4}), [](int i) { return i; });
}

TEST_CASE("a Func with a declared type takes only that, and += starts from it") {
  const Var x;
  Func f(Float(32), 1, "f");
  check_refused([&] { f(x) = x; }, "has type float32");
  f(x) += x;
  check_values<float>(f.realize({5}), [](int i) { return i; });
}

TEST_CASE("updates scatter, scan and skip the points that a predicate rules out") {
  const Buffer<int> in = small_numbers(1);
  const Var x;
  RDom pixel(in);
  pixel.where(pixel.x > pixel.y);
  const RDom bin(1, 7);
  Func counts;
  counts(in(pixel.x, pixel.y) & 7) += 1;
  counts(bin) += counts(bin - 1);
  check_refused([&] { pixel.where(pixel.x < 3); }, "already uses");

  check_values<int>(counts.realize({8}), [&](int last) {
    int total = 0;
    in.for_each_element([&](int i, int j) { total += i > j && (in(i, j) & 7) <= last; });
    return total;
  });
}

TEST_CASE("a predicate may read the Func that it updates") {
  const Buffer<int> in = small_numbers(2);
  const Var x;
  Func f;
  f(x) = in(x, 0);
  RDom r(0, width);
  r.where(f(r) < 0);
  f(r) = -f(r);
  check_values<int>(f.realize({width}), [&](int i) { return std::abs(in(i, 0)); });
}

TEST_CASE("a Tuple is updated at once, or one value at a time") {
  const Buffer<int> in = small_numbers(3);
  const Var x;
  Func f;
  f(x) = {in(x, 0), in(x, 1)};
  f(x) = {f(x)[1], f(x)[0]};
  f(x)[1] *= 3;
  f(x) += Tuple(1, 2);
  const Realization r = f.realize({width});
  check_values<int>(r[0], [&](int i) { return in(i, 1) + 1; });
  check_values<int>(r[1], [&](int i) { return in(i, 0) * 3 + 2; });
}

TEST_CASE("inline reductions nest, and keep their free variables") {
  const Buffer<int> in = small_numbers(4);
  const Var x;
  const RDom row(0, height), tap(0, 3);
  const Tuple best = argmax(in(x, row));
  Func f;
  f(x) = {minimum(row, sum(tap, in(x + tap, row))), product(in(x, tap)), best[0], best[1]};
  const Realization r = f.realize({width - 2});

  const auto best_row = [&](int i) {
    int found = 0;
    for (int j = 1; j < height; ++j) found = in(i, j) > in(i, found) ? j : found;
    return found;
  };
  check_values<int>(r[0], [&](int i) {
    int least = INT32_MAX;
    for (int j = 0; j < height; ++j)
      least = std::min(least, in(i, j) + in(i + 1, j) + in(i + 2, j));
    return least;
  });
  check_values<int>(r[1], [&](int i) { return in(i, 0) * in(i, 1) * in(i, 2); });
  check_values<int>(r[2], best_row);
  check_values<int>(r[3], [&](int i) { return in(i, best_row(i)); });
}

TEST_CASE("the placeholder stands for the dimensions that are left") {
  const Buffer<int> in = small_numbers(5);
  const Var x;
  Func f;
  f(x, _) = lambda(in(_) * 2)(x + 1, _) + _0;
  f(x, _) += Func(in)(x, _);
  CHECK(f.dimensions() == 2);
  check_values<int>(f.realize({width - 1, height}),
                    [&](int i, int j) { return in(i + 1, j) * 2 + j + in(i, j); });
}

TEST_CASE("a number of dimensions that nothing can have is refused") {
  check_refused([] { const ImageParam image(Int(32), AnyDims); }, "must be 0 to 255");
  check_refused([] { const ImageParam image(Int(32), 256); }, "must be 0 to 255");
  Func f;
  check_refused([&] { f(_) = Var::implicit(INT32_MAX); }, "more than 255 dimensions");
}

TEST_CASE("boundary conditions extend an image on every side") {
  Buffer<int> in = uniform_buffer<int>({5, 1}, -99, 99, 6);
  in.set_min(-2, 3);
  ImageParam image(Int(32), 2);
  image.set(in);
  const Var x, y;
  using namespace BoundaryConditions;
  Func f;
  f(x, y) = {repeat_edge(in)(x, y), repeat_image(image)(x, y), mirror_image(image)(x, y),
             mirror_interior(Func(in), {{-2, 5}, {3, 1}})(x, y), constant_exterior(image, 7)(x, y)};
  std::vector<Buffer<>> buffers;
  for (int i = 0; i < 5; ++i) buffers.emplace_back(Buffer<int>(48, 4)).set_min(-22, 1);
  Realization r(buffers);
  f.vectorize(x, 4).realize(r);

  const auto at = [&](int offset) { return in(offset - 2, 3); };
  check_values<int>(r[0], [&](int i, int) { return at(std::clamp(i + 2, 0, 4)); });
  check_values<int>(r[1], [&](int i, int) { return at((i + 42) % 5); });
  check_values<int>(r[2],
                    [&](int i, int) { return at(std::min((i + 42) % 10, 9 - (i + 42) % 10)); });
  check_values<int>(r[3], [&](int i, int) { return at(4 - std::abs((i + 42) % 8 - 4)); });
  check_values<int>(r[4], [&](int i, int j) { return j == 3 && std::abs(i) <= 2 ? in(i, j) : 7; });
}

TEST_CASE("everything that a pipeline refers to is freed with its last handle") {
  Buffer<int> in = small_numbers(7);
  Buffer<int> bound = small_numbers(8);
  {
    const Var x;
    ImageParam a(Int(32), 2), b(Int(32), 2);
    a.dim(0).set_extent(b.width()).dim(1).set_stride(a.width());
    b.dim(1).set_extent(a.height());
    a.set(bound);
    b.set(bound);
    Func f, g, h;
    f(x) = in(x, 0) + a(x, 0) + b(x, 1);
    RDom r(0, 4);
    r.where(f(r) > r);
    f(r) += f(0);
    g(x) = f(x);
    h(x) = f(x) + g(x);
    f.in(g).in().compute_at(g, x);
    f.clone_in(h).compute_root();
    f.compute_root();
    g.compute_root();
    h.output_buffer().dim(0).set_extent(a.width());
    h.realize({width});
    CHECK(in.contents().use_count() > 1);
  }
  CHECK(in.contents().use_count() == 1);
  CHECK(bound.contents().use_count() == 1);
}

TEST_CASE("a wrapper or a value outlives every handle to its Func") {
  const Buffer<int> in = small_numbers(9);
  const Var x;
  const auto make = [&] {
    Func f;
    f(x) = in(x, 0);
    f(x) *= 2;
    return f;
  };
  Func wrapper = make().in();
  Func user;
  user(x) = make().update_value();
  check_values<int>(wrapper.realize({width}), [&](int i) { return in(i, 0) * 2; });
  check_values<int>(user.realize({width}), [&](int i) { return in(i, 0) * 4; });
}

} // namespace
} // namespace sylvite::testing
