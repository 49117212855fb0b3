// Checks the errors that docs/language.md states.
#include "support.h"

namespace sylvite::testing {
namespace {

constexpr int count = 1 << 16;
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// Half are spread evenly over the range, and half over the magnitudes within it.
Buffer<float> arguments_in(float low, float high, unsigned seed = 1) {
  Buffer<float> values = uniform_buffer<float>({count}, low, high, seed);
  std::mt19937 random(seed);
  for (int i = 0; i < count;) {
    const auto value = std::bit_cast<float>(static_cast<uint32_t>(random()));
    if (value >= low && value <= high) values(std::exchange(i, i + 2)) = value;
  }
  return values;
}

Buffer<float> with_special_values(Buffer<float> values) {
  const float tiny = std::numeric_limits<float>::denorm_min();
  for (int i = 0;
       const float special : {0.f, -0.f, 1.f, -1.f, tiny, infinity, -infinity, not_a_number}) {
    values(i++) = special;
  }
  return values;
}

Buffer<float> compute(const Var& x, const Expr& value) {
  Func f;
  f(x) = value;
  return f.vectorize(x, 8).realize({count});
}

/// In units in the last place of the exact result.
double error_in_ulps(float actual, double exact) {
  const auto rounded = static_cast<float>(exact);
  if (std::isnan(exact) || std::isnan(actual)) {
    return std::isnan(exact) == std::isnan(actual) ? 0 : infinity;
  }
  if (std::isinf(rounded)) return actual == rounded ? 0 : infinity;
  return std::abs(actual - exact) / std::ldexp(1.0, std::max(std::ilogb(exact), -126) - 23);
}

double absolute_error(float actual, double exact) {
  return std::isnan(actual) ? infinity : std::abs(actual - exact);
}

double worst_error(Expr (*function)(Expr), double (*exact)(double), const Buffer<float>& arguments,
                   double (*error)(float, double) = error_in_ulps) {
  const Var x;
  const Buffer<float> results = compute(x, function(arguments(x)));
  double worst = 0;
  for (int i = 0; i < count; ++i) worst = std::max(worst, error(results(i), exact(arguments(i))));
  return worst;
}

TEST_CASE("the vectorized functions are within their stated errors, at special values too") {
  const auto range = [](float low, float high) {
    return with_special_values(arguments_in(low, high));
  };
  CHECK(worst_error(exp, std::exp, range(-110, 100)) <= 1.5);
  CHECK(worst_error(log, std::log, range(-1, 4)) <= 1.5);
  CHECK(worst_error(log, std::log, range(0, 3e38f)) <= 1.5);
  CHECK(worst_error(sin, std::sin, range(-1e6f, 1e6f)) <= 1);
  CHECK(worst_error(cos, std::cos, range(-1e6f, 1e6f)) <= 1);
  CHECK(worst_error(sin, std::sin, arguments_in(-1e15f, 1e15f), absolute_error) <= 1e-7);
  CHECK(worst_error(tanh, std::tanh, range(-12, 12)) <= 2);
  CHECK(worst_error(erf, std::erf, range(-5, 5)) <= 2);
}

TEST_CASE("the fast functions are within their stated errors") {
  CHECK(worst_error(fast_exp, std::exp, arguments_in(-10, 10)) <= 16);
  CHECK(worst_error(fast_exp, std::exp, arguments_in(-87, 88)) <= 100);
  CHECK(worst_error(fast_log, std::log, arguments_in(1e-37f, 4)) <= 32);
  CHECK(worst_error(fast_sin, std::sin, arguments_in(-50, 50), absolute_error) <= 1e-5);
  CHECK(worst_error(fast_cos, std::cos, arguments_in(-50, 50), absolute_error) <= 1e-5);
}

TEST_CASE("the error of pow grows only with the logarithm of its result") {
  Buffer<float> bases = arguments_in(-2, 20, 2);
  Buffer<float> exponents = uniform_buffer<float>({count}, -6, 6, 3);
  for (int i = 0; i < count; i += 3) exponents(i) = std::round(exponents(i));
  const Buffer<float> special = with_special_values(Buffer<float>(8));
  for (int i = 0; i < 64; ++i) {
    bases(i) = special(i % 8);
    exponents(i) = special(i / 8);
  }

  const Var x;
  const Buffer<float> results = compute(x, pow(bases(x), exponents(x)));
  double worst = 0;
  for (int i = 0; i < count; ++i) {
    const double exact = std::pow(static_cast<double>(bases(i)), exponents(i));
    const double size = std::isnormal(exact) ? std::abs(std::log2(std::abs(exact))) : 0;
    worst = std::max(worst, error_in_ulps(results(i), exact) / (2 + 2 * size));
  }
  CHECK(worst <= 1);
}

TEST_CASE("other functions, and all on doubles, are those of the C library") {
  const auto a = uniform_buffer<double>({64}, -1, 1, 4);
  const Var x;
  Func f;
  f(x) = {exp(a(x)), atan2(a(x), 0.5f), asin(cast<float>(a(x))), pow(a(x) + 1, a(x))};
  const Realization r = f.vectorize(x, 4).realize({64});
  check_values<double>(r[0], [&](int i) { return std::exp(a(i)); });
  check_values<double>(r[1], [&](int i) { return std::atan2(a(i), 0.5); });
  check_values<float>(r[2], [&](int i) { return std::asin(static_cast<float>(a(i))); });
  check_values<double>(r[3], [&](int i) { return std::pow(a(i) + 1, a(i)); });
}

TEST_CASE("NaN and infinity are recognised without strict_float") {
  const Buffer<float> a = with_special_values(uniform_buffer<float>({16}, -1, 1, 5));
  const Var x;
  Func f;
  f(x) = {is_nan(a(x)), is_inf(a(x)), is_finite(a(x))};
  const Realization r = f.realize({16});
  check_values<bool>(r[0], [&](int i) { return std::isnan(a(i)); });
  check_values<bool>(r[1], [&](int i) { return std::isinf(a(i)); });
  check_values<bool>(r[2], [&](int i) { return std::isfinite(a(i)); });
}

} // namespace
} // namespace sylvite::testing
