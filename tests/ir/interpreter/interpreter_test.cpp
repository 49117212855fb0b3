#include "frontend/access.h"
#include "ir/pipeline/interpreter.h"

#include <sylvite/sylvite.h>

#include <doctest/doctest.h>

#include <random>

namespace sylvite {
namespace {

using Cause = pipeline::Unpredictable::Cause;
using Values = std::vector<int>;

const Var x("x");
const Var y("y");

std::optional<pipeline::Unpredictable> interpret(const Func& f, std::vector<Buffer<int>> buffers) {
  std::vector<halide_buffer_t*> raw;
  raw.reserve(buffers.size());
  for (Buffer<int>& buffer : buffers) raw.push_back(buffer.raw_buffer());
  return pipeline::interpret({{Internal::Access::function(f)}}, raw);
}

/// The first values of a Func of one dimension, in a buffer that starts full of -1.
Values first_values(const Func& f, int count) {
  Buffer<int> buffer(count);
  buffer.fill(-1);
  REQUIRE(!interpret(f, {buffer}));
  return {buffer.data(), buffer.data() + count};
}

std::optional<Cause> trouble_with(const Expr& value) {
  const auto trouble = interpret(lambda(x, value), {Buffer<int>(4)});
  return trouble ? std::optional(trouble->cause) : std::nullopt;
}

Buffer<int> random_image(int width, int height) {
  std::mt19937 random(5);
  Buffer<int> image(width, height);
  image.for_each_value([&](int& value) { value = static_cast<int>(random() % 8); });
  return image;
}

TEST_CASE("a stencil reads its input at the output's own coordinates") {
  const Buffer<int> image = random_image(9, 7);
  Buffer<int> result(4, 3);
  result.set_min(2, 1);
  REQUIRE(!interpret(lambda(x, y, image(x - 1, y) * 10 + image(x, y + 2)), {result}));
  result.for_each_element(
      [&](int i, int j) { CHECK(result(i, j) == image(i - 1, j) * 10 + image(i, j + 2)); });
}

TEST_CASE("a histogram counts only where its predicate holds") {
  const Buffer<int> image = random_image(9, 7);
  RDom r(image);
  r.where(r.x < r.y);
  Func counts;
  counts(x) = 0;
  counts(clamp(image(r.x, r.y), 0, 7)) += 1;
  Values expected(8);
  image.for_each_element([&](int i, int j) { expected[image(i, j)] += i < j ? 1 : 0; });
  CHECK(first_values(counts, 8) == expected);
}

TEST_CASE("updates run in order, and each sees its own earlier steps") {
  Func f;
  const RDom r(1, 4);
  f(x) = x + 1;
  f(r) += f(r - 1);
  f(x) *= 2;
  f(0) = f(4);
  CHECK(first_values(f, 6) == Values{30, 6, 12, 20, 30, 12});
}

TEST_CASE("the first dimension of a domain is innermost, and an empty domain does nothing") {
  Func digits;
  const RDom r(0, 2, 0, 2);
  const RDom none(0, 0);
  digits(x) = x;
  digits(x) = digits(x) * 10 + 1 + r.x + 2 * r.y;
  digits(x) = none;
  CHECK(first_values(digits, 2) == Values{1234, 11234});
}

TEST_CASE("a Tuple update evaluates every component before it stores one") {
  Func pair;
  const RDom r(0, 6);
  pair(x) = {0, 1};
  pair(x) = {pair(x)[1], pair(x)[0] + pair(x)[1] + 0 * r};
  const Buffer<int> first(1);
  const Buffer<int> second(1);
  REQUIRE(!interpret(pair, {first, second}));
  CHECK(first(0) == 8);
  CHECK(second(0) == 13);
}

TEST_CASE("an undefined value leaves the output as it was") {
  CHECK(first_values(lambda(x, select(x == 1, undef<int>(), x)), 3) == Values{0, -1, 2});
}

TEST_CASE("a shared graph is not walked as a tree") {
  Expr e = cast<uint32_t>(x);
  for (int level = 0; level < 60; ++level) e = max(e, e + 1);
  CHECK(first_values(lambda(x, cast<int>(e)), 2) == Values{60, 61});
}

TEST_CASE("a program with no one right result is reported") {
  const Buffer<int> image = random_image(3, 1);
  CHECK((trouble_with(x * 0x40000000) == Cause::CoordinateOverflow));
  CHECK((trouble_with(image(x, 0)) == Cause::ReadOutsideInput));
  CHECK((trouble_with(image(x % 2, 0) << (x + 30)) == Cause::UnspecifiedValue));
  CHECK(!trouble_with((image(x % 2, 0) + x) * 0x40000000));
  CHECK(!trouble_with(select(x < 2, image(x % 2, 0) << (x + 30), 0)));
}

TEST_CASE("a failed requirement raises its message") {
  CHECK_THROWS_WITH_AS(trouble_with(require(x < 2, x, "too far:", x)),
                       doctest::Contains("too far: 2"), RuntimeError);
}

} // namespace
} // namespace sylvite
