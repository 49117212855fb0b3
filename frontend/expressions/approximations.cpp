// Each function reduces its argument to a short interval, and there uses a minimax polynomial.
#include "frontend/expressions/approximations.h"

#include "frontend/terms.h"

#include <sylvite/maths.h>
#include <sylvite/operators.h>

#include <cmath>
#include <numbers>

namespace sylvite::frontend::approximate {
namespace {

constexpr int fraction_bits = 23;
constexpr int exponent_bias = 127;
constexpr float infinity = INFINITY;
constexpr float not_a_number = NAN;

// The high part has few bits, so that its product with any exponent is exact.
constexpr float ln2_high = 0x1.62e4p-1f;
constexpr auto ln2_low = static_cast<float>(std::numbers::ln2 - ln2_high);
constexpr float log2_e = std::numbers::log2e_v<float>;

/// The last step of `e` as IEEE arithmetic: one that relies on rounding, or that may meet a NaN.
Expr ieee(const Expr& e) {
  const TermPtr term = Access::term(e);
  const Term::Operation step{term->as<Term::Operation>()->op, true};
  return Access::expr(pipeline::make_term(step, term->type, term->operands));
}

/// The constant term comes first, and is added last, which rounds least. The others are summed in
/// pairs, which halves the chain of steps that wait for each other.
Expr polynomial(const Expr& x, std::initializer_list<double> coefficients) {
  const auto term = [&](size_t power) {
    return float_literal(x.type(), coefficients.begin()[power]);
  };
  Expr total;
  for (size_t power = coefficients.size() / 2 * 2; power > 0; power -= 2) {
    const Expr pair =
        power < coefficients.size() ? term(power) * x + term(power - 1) : term(power - 1);
    total = total.defined() ? total * (x * x) + pair : pair;
  }
  return total * x + term(0);
}

Expr bits_of(const Expr& x) {
  return reinterpret<int32_t>(x);
}

/// A NaN stays as it is.
Expr limited(const Expr& x, float low, float high) {
  return ieee(max(low, ieee(min(high, x))));
}

/// `magnitude` is not negative.
Expr with_sign_of(const Expr& x, const Expr& magnitude) {
  return reinterpret<float>(bits_of(magnitude) | (bits_of(x) & INT32_MIN));
}

/// The nearest whole number to a small float.
struct Rounded {
  Rounded(const Expr& x, int bias) {
    // A float of this size has no fraction, and its low bits hold the integer.
    const float shifter = 0x1.8p23f + static_cast<float>(bias);
    const Expr shifted = x + shifter;
    real = ieee(shifted - shifter);
    biased = bits_of(shifted);
  }

  Expr real;
  Expr biased; ///< Its low bits are those of the number plus the bias.
};

Expr power_of_two(const Expr& biased) {
  return reinterpret<float>(biased << fraction_bits);
}

/// Multiplies `1 + excess` in two steps, so that it overflows and underflows as it should.
Expr scaled(const Expr& excess, const Expr& twice_biased) {
  const Expr half = twice_biased >> 1;
  return ieee((excess * power_of_two(half) + power_of_two(half)) *
              power_of_two(twice_biased - half));
}

/// A positive normal float as `(1 + fraction) * 2^exponent`, with the fraction near zero.
struct Decomposed {
  explicit Decomposed(const Expr& x) {
    constexpr auto least = std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2);
    exponent = (bits_of(x) - least) >> fraction_bits;
    fraction = ieee(reinterpret<float>(bits_of(x) - (exponent << fraction_bits)) - 1);
  }

  Expr exponent;
  Expr fraction;
};

Decomposed decompose_subnormal_too(const Expr& x) {
  const Expr is_tiny = bits_of(x) < (1 << fraction_bits);
  Decomposed parts(select(is_tiny, ieee(x * 0x1p23f), x));
  parts.exponent -= select(is_tiny, fraction_bits, 0);
  return parts;
}

/// `log(1 + f) - f`.
Expr log_correction(const Expr& f) {
  return f * f *
         polynomial(f, {-0.499999892, 0.333333083, -0.250015221, 0.200030154, -0.166111489,
                        0.141634735, -0.132088122, 0.130048076, -0.0782330508});
}

/// `ordinary` where `x` is positive and finite, and elsewhere what every logarithm gives.
Expr with_logarithm_limits(const Expr& x, const Expr& ordinary) {
  const Expr positive = ieee(select(ieee(x < infinity), ordinary, x));
  const Expr other = ieee(select(ieee(x == 0), -infinity, not_a_number));
  return ieee(select(ieee(x > 0), positive, other));
}

/// `x` is not negative.
Expr log2(const Expr& x) {
  const auto [exponent, f] = decompose_subnormal_too(x);
  const Expr ordinary = cast<float>(exponent) + (f + log_correction(f)) * log2_e;
  return ieee(select(ieee(x < infinity), ieee(select(ieee(x == 0), -infinity, ordinary)), x));
}

Expr exp2(const Expr& x) {
  const Expr within = limited(x, -151, 129);
  const Rounded whole(within, 2 * exponent_bias);
  const Expr rest = ieee(within - whole.real);
  return scaled(rest * polynomial(rest, {0.693147203, 0.240226479, 0.0555033247, 0.00961843737,
                                         0.00133988749, 0.000153533606}),
                whole.biased);
}

Expr nearest_remainder(const Expr& x) {
  return ieee(x - ieee(round(x)));
}

/// An angle as the equivalent number of turns from -1/2 to 1/2, in double precision.
Expr turns(const Expr& radians) {
  // 1/(2 pi) in two parts. The first has 29 bits, so its product with a float is exact.
  const Expr x = cast<double>(radians);
  const Expr coarse = nearest_remainder(ieee(x * Expr(0x1.45f306dp-3)));
  return nearest_remainder(ieee(coarse + ieee(x * Expr(0x1.9391054a7f09dp-32))));
}

Expr fast_turns(const Expr& radians) {
  return nearest_remainder(radians * (std::numbers::inv_pi_v<float> / 2));
}

// The angle within a quarter turn of zero whose sine is the sine, or the cosine, of the given one.

Expr folded_for_sine(const Expr& t) {
  return max(min(t, ieee(0.5f - t)), ieee(-0.5f - t));
}

Expr folded_for_cosine(const Expr& t) {
  return ieee(0.25f - abs(t));
}

Expr sine_of_turns(const Expr& t) {
  return cast<float>(t *
                     polynomial(t * t, {6.2831853071791999, -41.341702239818439, 81.605249133420301,
                                        -76.705846494120195, 42.058102834349725,
                                        -15.081031541576735, 3.6634634122636776}));
}

Expr fast_sine_of_turns(const Expr& t) {
  return t * polynomial(t * t, {6.28317941, -41.3389425, 81.3953584, -71.4746924});
}

} // namespace

Expr exp(const Expr& x) {
  const Expr within = limited(x, -105, 89);
  const Rounded whole(within * log2_e, 2 * exponent_bias);
  const Expr r = ieee(within - whole.real * ln2_high) - whole.real * ln2_low;
  const Expr curve =
      polynomial(r, {0.499999931, 0.166665148, 0.0416684568, 0.00836941904, 0.00138131424});
  return scaled(r + r * r * curve, whole.biased);
}

Expr log(const Expr& x) {
  const auto [exponent, f] = decompose_subnormal_too(x);
  const Expr e = cast<float>(exponent);
  const Expr small_parts = ieee(f + (log_correction(f) + e * ln2_low));
  return with_logarithm_limits(x, ieee(small_parts + e * ln2_high));
}

/// What depends on `y` alone is made into masks and limits, which leave a loop if `y` is fixed.
Expr pow(const Expr& x, const Expr& y) {
  const Expr size = ieee(abs(x));
  const Expr product = ieee(select(ieee(size == 1), 0.0f, ieee(y * log2(size))));
  const Expr magnitude = exp2(reinterpret<float>(bits_of(product) & select(ieee(y == 0), 0, -1)));
  const Expr half = ieee(y * 0.5f);
  const Expr is_whole = ieee(y == ieee(floor(y)));
  const Expr is_odd = is_whole && ieee(half != ieee(floor(half)));
  const Expr value = bits_of(magnitude) | (bits_of(x) & select(is_odd, INT32_MIN, 0));
  // Taken as integers and less one, the finite negative floats are the least.
  constexpr int32_t past_negatives = std::bit_cast<int32_t>(-infinity) - 1;
  const Expr has_no_root = bits_of(x) - 1 < select(is_whole, INT32_MIN, past_negatives);
  return ieee(select(has_no_root, not_a_number, reinterpret<float>(value)));
}

Expr sin(const Expr& x) {
  return sine_of_turns(folded_for_sine(turns(x)));
}

Expr cos(const Expr& x) {
  return sine_of_turns(folded_for_cosine(turns(x)));
}

Expr tanh(const Expr& x) {
  const Expr a = limited(ieee(abs(x)), 0, 10);
  const Expr square = a * a;
  const Expr curve =
      polynomial(square, {-0.333332839, 0.133314912, -0.0537434953, 0.020650579, -0.00571703656});
  const Expr near = ieee(a + a * square * curve);
  const Expr far = ieee(1 - 2 / (approximate::exp(a * 2) + 1));
  return with_sign_of(x, ieee(select(ieee(a < 0.625f), near, far)));
}

Expr erf(const Expr& x) {
  const Expr a = limited(ieee(abs(x)), 0, 4);
  const Expr curve = polynomial(a * a, {0.128379166, -0.376126271, 0.112836002, -0.0268544446,
                                        0.00518953534, -0.000802084128, 7.88911953e-05});
  const Expr log2_complement =
      polynomial(ieee(a - 1), {-2.66841671, -3.80722434, -1.21636264, -0.0598728402, 0.0142695464,
                               -0.00263460117, 0.000267727978});
  const Expr near = ieee(a + a * curve);
  const Expr far = ieee(1 - exp2(log2_complement));
  return with_sign_of(x, ieee(select(ieee(a < 1), near, far)));
}

Expr fast_exp(const Expr& x) {
  const Expr within = max(x, -exponent_bias / log2_e);
  const Rounded whole(within * log2_e, exponent_bias);
  const Expr r = within - whole.real * std::numbers::ln2_v<float>;
  return power_of_two(whole.biased) *
         polynomial(r, {1, 0.999999708, 0.499991496, 0.166676362, 0.0418979303, 0.00829031265});
}

Expr fast_log(const Expr& x) {
  const auto [exponent, f] = Decomposed(x);
  return cast<float>(exponent) * std::numbers::ln2_v<float> +
         f * polynomial(f, {1, -0.500011258, 0.333203055, -0.249054613, 0.20410702, -0.187128039,
                            0.122742108});
}

Expr fast_sin(const Expr& x) {
  return fast_sine_of_turns(folded_for_sine(fast_turns(x)));
}

Expr fast_cos(const Expr& x) {
  return fast_sine_of_turns(folded_for_cosine(fast_turns(x)));
}

} // namespace sylvite::frontend::approximate
