#include <sylvite/type.h>

#include <doctest/doctest.h>

#include <cmath>

namespace sylvite {
namespace {

TEST_CASE("C++ types have their Types") {
  CHECK(to_string(type_of<const uint8_t>()) == "uint8");
  CHECK(to_string(type_of<bool>().with_lanes(4)) == "boolx4");
  CHECK(to_string(type_of<bfloat16_t>()) == "bfloat16");
  CHECK((type_of<long long>() == Int(64)));
  CHECK((type_of<const char*>() == Handle()));
}

TEST_CASE("a type represents what a cast to it would keep") {
  CHECK(Int(16).can_represent(UInt(8)));
  CHECK(!UInt(64).can_represent(Int(8)));
  CHECK(Float(32).can_represent(Int(16)));
  CHECK(!Float(32).can_represent(Int(32)));
  CHECK(!Float(16).can_represent(BFloat(16)));
  CHECK(Int(8).can_represent(int64_t{-128}));
  CHECK(!Int(64).can_represent(UINT64_MAX));
  CHECK(!Float(64).can_represent(INT64_MAX));
  CHECK(!Float(16).can_represent(int64_t{2049}));
  CHECK(!UInt(8).can_represent(0.5));
  CHECK(UInt(64).is_max(UINT64_MAX));
}

TEST_CASE("16-bit floats have their known encodings") {
  CHECK(float16_t(1).to_bits() == 0x3c00);
  CHECK(float16_t(-65504.0).to_bits() == 0xfbff);
  CHECK(float16_t(0x1p-24).to_bits() == 1);
  CHECK(float16_t(65520.0).is_infinity());
  CHECK(float16_t(NAN).is_nan());
  CHECK(bfloat16_t(-2.5F).to_bits() == 0xc020);
  CHECK(static_cast<int>(float16_t(3) * float16_t(4) - float16_t(5)) == 7);
}

TEST_CASE_TEMPLATE("16-bit floats round to nearest, ties to even", T, float16_t, bfloat16_t) {
  int wrong = 0;
  for (uint16_t bits = 0; bits + 1 < T::exponent_mask; ++bits) {
    const auto low = static_cast<double>(T::make_from_bits(bits));
    const double middle = (low + static_cast<double>(T::make_from_bits(bits + 1))) / 2;
    wrong += T(-low).to_bits() != (bits | T::sign_mask);
    wrong += T(std::nextafter(middle, 0)).to_bits() != bits;
    wrong += T(middle).to_bits() != bits + bits % 2;
    wrong += T(std::nextafter(middle, INFINITY)).to_bits() != bits + 1;
  }
  CHECK(wrong == 0);
}

} // namespace
} // namespace sylvite
