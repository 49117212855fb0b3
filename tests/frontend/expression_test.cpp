#include "support.h"

namespace sylvite::testing {
namespace {

using namespace ConciseCasts;
using Wide = __int128;

constexpr int count = 512;

template <typename T>
Wide saturated(Wide value) {
  return std::clamp<Wide>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max());
}

Wide floor_divide(Wide a, Wide b) {
  return (a - (a % b + b) % b) / b;
}

/// Several expressions of one variable, computed by one vectorized pipeline.
Realization compute(const Var& x, const Tuple& values) {
  Func f;
  f(x) = values;
  return f.vectorize(x, 16).realize({count});
}

std::string text_of(const Expr& e) {
  std::ostringstream stream;
  stream << e;
  return stream.str();
}

TEST_CASE("operands of different types are converted as in Halide") {
  const Var x;
  CHECK((u8(x) + u16(x)).type() == UInt(16));
  CHECK((u16(x) + i8(x)).type() == Int(16));
  CHECK((u8(x) * 2).type() == UInt(8));
  CHECK((u8(x) * Expr(2)).type() == Int(32));
  CHECK((u8(x) * 0.5f).type() == Float(32));
  CHECK((i64(x) + f16(x)).type() == Float(16));
  CHECK((f32(x) + f64(x)).type() == Float(64));
  CHECK((u8(x) << x).type() == UInt(32));
  CHECK(select(x > 0, 1, u8(x)).type() == UInt(8));
  CHECK(abs(i16(x)).type() == UInt(16));
  CHECK(widening_mul(u8(x), i8(x)).type() == Int(16));
  CHECK(pow(x, 3).type() == Int(32));
  CHECK(sqrt(x).type() == Float(32));

  Expr total = u8(x);
  total += 1.5f;
  CHECK(total.type() == UInt(8));
}

TEST_CASE("an operand of the wrong type is refused at the user's line") {
  const Var x("x");
  const Expr byte = u8(x);
  check_refused([&] { return byte + 300; }, "300 does not fit uint8");
  check_refused([&] { return (x + 1) * 2 && x > 0; }, "needs a bool");
  check_refused([&] { return byte & x; }, "differ in sign");
  check_refused([&] { return sin(x) >> 1; }, "needs an integer");
  check_refused([&] { return x + Expr(); }, "undefined Expr");
  check_refused([&] { return clamp(byte, 0, 256); }, "does not fit");
  check_refused([&] { return select(x > 0, byte, x > 1, byte, 0.5f); }, "cannot choose");
  check_refused([&] { return reinterpret<float>(byte); }, "cannot reinterpret");
  check_refused([&] { return cast(Int(32, 4), x); }, "cannot have the type");
  check_refused([&] { return lerp(byte, byte, x); }, "weight");
}

TEST_CASE("C++ numbers and enumerations keep their own operators") {
  enum Colour { Red, Green };
  const short index = 1;
  CHECK((index == Green && Green + 1 == 2));
  CHECK((u8(Var()) + Green).type() == UInt(8));
}

TEST_CASE("Halide's helper gives a new name each time") {
  CHECK(Halide::Internal::unique_name("f") != Halide::Internal::unique_name("f"));
  CHECK(Halide::Internal::unique_name('v').starts_with('v'));
}

TEST_CASE("an expression prints as it was written, and a shared graph in linear space") {
  const Var x("x");
  CHECK(text_of(min(x * 2 + 1, f32(x) / 0.5f)) ==
        "min(float32(((x*2) + 1)), (float32(x)/0.500000f))");
  Expr shared = x;
  for (int i = 0; i < 60; ++i) shared = shared * shared;
  CHECK(text_of(shared).size() < 20'000);
}

TEST_CASE("a sum of very many terms is defined, printed and freed without recursion") {
  const Var x;
  Expr total = 0;
  for (int i = 0; i < 99'000; ++i) total += x;
  Func f;
  f(x) = 0;
  f(x) += total;
  CHECK(text_of(f.update_value()).size() > 100'000);
}

TEST_CASE_TEMPLATE("fixed-point operators give the exact result, rounded and saturated", T, uint8_t,
                   int16_t, int32_t) {
  const Buffer<T> a = random_buffer<T>({count}, 1);
  const Buffer<T> b = random_buffer<T>({count}, 2);
  constexpr int shift = 8 * sizeof(T) - 1;
  const Var x;
  const Realization r = compute(
      x, {saturating_add(a(x), b(x)), saturating_sub(a(x), b(x)), halving_add(a(x), b(x)),
          halving_sub(a(x), b(x)), rounding_halving_add(a(x), b(x)), rounding_shift_right(a(x), 3),
          rounding_mul_shift_right(a(x), b(x), shift), div_round_to_zero(a(x), b(x)),
          mod_round_to_zero(a(x), b(x)), cast<T>(absd(a(x), b(x)))});
  const auto check = [&](int index, Wide (*expected)(Wide, Wide)) {
    INFO("operator ", index);
    check_values<T>(r[index], [&](int i) { return expected(a(i), b(i)); });
  };
  check(0, [](Wide p, Wide q) { return saturated<T>(p + q); });
  check(1, [](Wide p, Wide q) { return saturated<T>(p - q); });
  check(2, [](Wide p, Wide q) { return (p + q) >> 1; });
  check(3, [](Wide p, Wide q) { return (p - q) >> 1; });
  check(4, [](Wide p, Wide q) { return (p + q + 1) >> 1; });
  check(5, [](Wide p, Wide) { return (p + 4) >> 3; });
  check(6,
        [](Wide p, Wide q) { return saturated<T>((p * q + (Wide{1} << (shift - 1))) >> shift); });
  check(7, [](Wide p, Wide q) { return q == 0 ? 0 : p / q; });
  check(8, [](Wide p, Wide q) { return q == 0 ? 0 : p % q; });
  check(9, [](Wide p, Wide q) { return p < q ? q - p : p - q; });
}

TEST_CASE_TEMPLATE("lerp of integers is exactly rounded", T, uint8_t, int8_t, int16_t, uint32_t) {
  const Buffer<T> a = random_buffer<T>({count}, 3);
  const Buffer<T> b = random_buffer<T>({count}, 4);
  const auto narrow = random_buffer<uint8_t>({count}, 5);
  const auto wide = random_buffer<uint16_t>({count}, 6);
  const Var x;
  const Realization r = compute(x, {lerp(a(x), b(x), narrow(x)), lerp(a(x), b(x), wide(x)),
                                    lerp(a(x), b(x), narrow(x) / 256.0f)});
  const auto exact = [&](int i, Wide weight, Wide one) {
    return floor_divide(a(i) * (one - weight) + b(i) * weight + one / 2, one);
  };
  check_values<T>(r[0], [&](int i) { return exact(i, narrow(i), 255); });
  const Wide one = std::numeric_limits<std::make_unsigned_t<T>>::max();
  check_values<T>(r[1], [&](int i) { return exact(i, wide(i) * one / 65535, one); });
  check_values<T>(r[2], [&](int i) { return exact(i, narrow(i) * one / 256, one); });
}

TEST_CASE("bits are counted, extracted and joined") {
  const auto a = random_buffer<uint32_t>({count}, 7);
  const Var x;
  const Realization r =
      compute(x, {popcount(a(x)), count_leading_zeros(a(x)), count_trailing_zeros(a(x)),
                  extract_bits<uint8_t>(a(x), x % 50 - 10), concat_bits({u8(a(x)), u8(x)})});
  check_values<uint32_t>(r[0], [&](int i) { return std::popcount(a(i)); });
  check_values<uint32_t>(r[1], [&](int i) { return std::countl_zero(a(i)); });
  check_values<uint32_t>(r[2], [&](int i) { return std::countr_zero(a(i)); });
  check_values<uint8_t>(r[3], [&](int i) { return uint64_t{a(i)} << 10 >> (i % 50); });
  check_values<uint16_t>(r[4], [&](int i) { return (a(i) & 255) | i << 8; });
}

TEST_CASE("select and mux choose values and Tuples") {
  const auto a = uniform_buffer<int>({count}, -2, 5, 8);
  const Var x;
  const Tuple pair = select(a(x) < 0, {x, 1.0f}, a(x) < 2, {-x, 2.0f}, Tuple(7, 3.0f));
  const Realization r = compute(x, {pair[0], pair[1], mux(a(x), {x, x * 2, 5})});
  check_values<int>(r[0], [&](int i) { return a(i) < 0 ? i : a(i) < 2 ? -i : 7; });
  check_values<float>(r[1], [&](int i) { return a(i) < 0 ? 1 : a(i) < 2 ? 2 : 3; });
  check_values<int>(r[2], [&](int i) { return a(i) == 0 ? i : a(i) == 1 ? i * 2 : 5; });
}

TEST_CASE("16-bit floats round at each step") {
  const auto a = uniform_buffer<float>({count}, -100, 100, 9);
  const Var x;
  const Realization r = compute(x, {f32(f16(a(x)) * 3), f32(bf16(a(x)) + 1)});
  check_values<float>(r[0], [&](int i) { return float16_t(a(i)) * float16_t(3); });
  check_values<float>(r[1], [&](int i) { return bfloat16_t(a(i)) + bfloat16_t(1); });
}

TEST_CASE("strict_float keeps the rounding of each operation") {
  const auto a = uniform_buffer<float>({count}, -1, 1, 10);
  const Var x;
  const Realization r = compute(x, Tuple(strict_float(a(x) + 4096 - 4096)));
  check_values<float>(r[0], [&](int i) { return a(i) + 4096 - 4096; });
}

TEST_CASE("random variables are uniform and independent, and no schedule changes them") {
  const Var x, y;
  Param<int> seed(1);
  const Expr noise = random_float(seed);
  Func f, g;
  f(x, y) = {noise, noise, random_float(seed)};
  g(x, y) = noise;
  constexpr int side = 256;
  const Realization r = f.realize({side, side});
  const Buffer<float> first = r[0];
  check_values<float>(r[1], [&](int i, int j) { return first(i, j); });
  f.vectorize(x, 8).parallel(y);
  check_values<float>(f.realize({side, side})[0], [&](int i, int j) { return first(i, j); });

  seed.set(2);
  const Buffer<float> shifted = first.cropped(0, 1, side - 1).translated(0, -1);
  for (const Buffer<float>& other : std::vector<Buffer<float>>{
           r[2], g.realize({side, side}), f.realize({side, side})[0], shifted}) {
    double sum = 0;
    double covariance = 0;
    other.for_each_element([&](int i, int j) {
      sum += other(i, j);
      covariance += (other(i, j) - 0.5) * (first(i, j) - 0.5);
    });
    const auto points = static_cast<double>(other.number_of_elements());
    CHECK(std::abs(sum / points - 0.5) < 0.01);
    CHECK(std::abs(covariance / points) < 0.003);
  }
}

} // namespace
} // namespace sylvite::testing
