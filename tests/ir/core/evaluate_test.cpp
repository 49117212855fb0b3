#include "ir/core/definitions.h"
#include "ir/core/evaluate.h"
#include "ir/core/text.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace sylvite::ir {
namespace {

using namespace types;

/// The lanes of a closed expression, between spaces.
std::string value_of(std::string_view text) {
  Arena arena;
  Names names;
  const std::optional<Value> value = evaluate(parse_expr(arena, text, names));
  if (!value) return "unspecified";
  std::string lanes;
  for (const Scalar& lane : *value) lanes += (lanes.empty() ? "" : " ") + to_string(lane);
  return lanes;
}

/// Half of the values are at an end of the type or near zero.
Integer random_value(std::mt19937_64& random, Type type) {
  const Integer near = static_cast<Integer>(random() % 5) - 2;
  const std::array<Integer, 4> choices{near, type.max() + near, random(), random()};
  return Scalar::of(type, choices[random() % choices.size()]).integer;
}

/// What a derived operator means in arithmetic that cannot overflow.
Integer in_wide_arithmetic(Op op, Type type, Integer x, Integer y, int amount) {
  const auto saturated = [&](Integer value) { return std::clamp(value, type.min(), type.max()); };
  const Integer half = (Integer{1} << amount) >> 1;
  switch (op) {
  case Op::Abs: return x < 0 ? -x : x;
  case Op::Absd: return x < y ? y - x : x - y;
  case Op::WideningAdd: return x + y;
  case Op::WideningSub: return x - y;
  case Op::WideningMul: return x * y;
  case Op::SaturatingAdd: return saturated(x + y);
  case Op::SaturatingSub: return saturated(x - y);
  case Op::HalvingAdd: return (x + y) >> 1;
  case Op::HalvingSub: return Scalar::of(type, (x - y) >> 1).integer;
  case Op::RoundingHalvingAdd: return (x + y + 1) >> 1;
  case Op::RoundingShiftRight: return (x + half) >> amount;
  case Op::MulShiftRight: return saturated((x * y) >> amount);
  case Op::RoundingMulShiftRight: return saturated((x * y + half) >> amount);
  default: return x;
  }
}

TEST_CASE("integer division is Euclidean and never traps") {
  CHECK(value_of("-7/2") == "-4");
  CHECK(value_of("-7/-2") == "4");
  CHECK(value_of("-7 % -2") == "1");
  CHECK(value_of("7/0 + 7 % 0") == "0");
  CHECK(value_of("i8(-128)/-1") == "-128");
}

TEST_CASE("wrapping types wrap and exact ones do not") {
  CHECK(value_of("i32(2147483647) + 1") == "-2147483648");
  CHECK(value_of("2147483647 + 1") == "2147483648");
  CHECK(value_of("u64(18446744073709551615)*u64(18446744073709551615)") == "1");
  CHECK(value_of("(1 << 100)*(1 << 100)") == "unspecified");
  CHECK(value_of("data(2147483647 + 1)") == "unspecified");
}

TEST_CASE("a negative shift goes the other way, and one of the width is unspecified") {
  CHECK(value_of("u8(3) >> -2") == "12");
  CHECK(value_of("i8(-8) << -2") == "-2");
  CHECK(value_of("u8(1) << 8") == "unspecified");
  CHECK(value_of("select(true, 5, u8(1) << 8)") == "5");
}

TEST_CASE("a float converts to an integer by truncating and saturating") {
  CHECK(value_of("i8(f32(-2.9))") == "-2");
  CHECK(value_of("u8(f32(300))") == "255");
  CHECK(value_of("i64(f64(1e30))") == "9223372036854775807");
  CHECK(value_of("i32(f32(nan))") == "0");
}

TEST_CASE("narrow floats round once, to the nearest and ties to even") {
  CHECK(value_of("f16(2048) + 1") == "2048.0");
  CHECK(value_of("f16(2048) + 3") == "2052.0");
  CHECK(value_of("f16(65504) + 16") == "inf");
  CHECK(value_of("bf16(256) + 1.5") == "258.0");
  // Each of these lies just above a tie, which rounding to a double first would hide.
  CHECK(value_of("u64(f32(u64(0x8000008000000001)))") == "9223373136366403584");
  CHECK(value_of("fma(bf16(3), 87, 1e-30)") == "262.0");
}

TEST_CASE("every 16-bit float keeps its bits through a Scalar") {
  for (const Type type : {f16, bf16}) {
    for (uint64_t bits = 0; bits <= 0xFFFF; ++bits) {
      const Scalar value = Scalar::of_bits(type, bits);
      REQUIRE(value.bits() == bits);
      REQUIRE(Scalar::of_float(type, value.floating) == value);
    }
  }
}

TEST_CASE("rounding to f32 agrees with the machine") {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    const double value = std::ldexp(static_cast<double>(static_cast<int64_t>(random())),
                                    static_cast<int>(random() % 300) - 220);
    REQUIRE(Scalar::of_float(f32, value).bits() ==
            std::bit_cast<uint32_t>(static_cast<float>(value)));
  }
}

TEST_CASE("vector operators order their lanes from 0") {
  CHECK(value_of("ramp(u8(250), 3, 3)") == "250 253 0");
  CHECK(value_of("reduce_add(ramp(1, 1, 6), 2)") == "6 15");
  CHECK(value_of("shuffle(ramp(0, 10, 2), 7, [2, 1, 0])") == "7 10 0");
  CHECK(value_of("reinterpret<u8x2>(u16(0x0102))") == "2 1");
}

TEST_CASE("each derived operator and its definition agree with wide arithmetic") {
  std::mt19937_64 random(2);
  for (const OpInfo& op : all_ops()) {
    if (op.category != Category::Derived || op.typing == Typing::Given) continue;
    for (const Type type : {i8, u8, i16, u16, i32, u32, i64, u64}) {
      if (type.bits == 64 && (op.typing == Typing::Widening || op.arity == 3)) continue;
      Arena arena;
      for (int trial = 0; trial < 200; ++trial) {
        const Integer x = random_value(random, type);
        const Integer y = random_value(random, type);
        const int amount = static_cast<int>(random() % type.bits);
        std::vector<Expr> operands{
            arena.literal(type, x),
            arena.literal(type, op.op == Op::RoundingShiftRight ? amount : y),
            arena.literal(type, amount)};
        operands.resize(op.arity);
        const Expr e = arena.intern(op.op, result_type(op.op, operands), operands);
        const Value expected{{e.type(), in_wide_arithmetic(op.op, type, x, y, amount)}};
        INFO(to_string(e));
        REQUIRE((evaluate(e) == expected));
        REQUIRE((evaluate(definition_of(arena, e)) == expected));
      }
    }
  }
}

TEST_CASE("a saturating cast clamps between any two integer types") {
  std::mt19937_64 random(3);
  for (const Type from : {i8, u8, i16, u16, i32, u32, i64, u64, exact}) {
    for (const Type to : {i8, u8, i16, u16, i32, u32, i64, u64}) {
      for (int trial = 0; trial < 50; ++trial) {
        const Scalar x = Scalar::of(from, random_value(random, from.storage()));
        REQUIRE((apply(Op::SaturatingCast, to, {&x, 1}) ==
                 Scalar{to, std::clamp(x.integer, to.min(), to.max())}));
      }
    }
  }
}

} // namespace
} // namespace sylvite::ir
