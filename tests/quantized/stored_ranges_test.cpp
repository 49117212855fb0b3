// A dot product may rely on the range of a stored Func only if nothing else writes there.
#include <doctest/doctest.h>
#include <sylvite/sylvite.h>

#include <random>

namespace sylvite {
namespace {

constexpr int sums = 32;
constexpr int size = 4 * sums;

extern "C" int fill_with_255(halide_buffer_t* out) {
  if (out->host != nullptr) std::fill_n(out->host, out->dim[0].extent, 255);
  return 0;
}

/// The other factors are large enough for pmaddubsw to saturate, if it is given large bytes.
void check_dot_products(Func bytes, const std::function<int(int)>& expected_byte) {
  std::mt19937 random(3);
  Buffer<int8_t> factors(size);
  factors.for_each_value([&](int8_t& value) { value = static_cast<int8_t>(127 - random() % 20); });
  const Var x;
  const RDom r(0, 4);
  Func dot;
  dot(x) += cast<int>(bytes(4 * x + r)) * factors(4 * x + r);
  dot.update().atomic().vectorize(r).vectorize(x, 8);
  bytes.compute_root();

  Buffer<int> expected(sums);
  expected.fill(0);
  for (int i = 0; i < size; ++i) expected(i / 4) += expected_byte(i) * factors(i);
  const Buffer<int> actual = dot.realize({sums});
  CHECK(std::equal(actual.begin(), actual.end(), expected.begin()));
}

TEST_CASE("dot products of stored bytes are right whoever has stored them") {
  const Var x;
  Func bytes;
  SUBCASE("one definition") {
    bytes(x) = cast<uint8_t>(5 * x) & 127;
    check_dot_products(bytes, [](int i) { return 5 * i % 128; });
  }
  SUBCASE("an update, past the range of the first definition") {
    bytes(x) = cast<uint8_t>(x) & 15;
    bytes(x) = bytes(x) + 240;
    check_dot_products(bytes, [](int i) { return i % 16 + 240; });
  }
  SUBCASE("an extern stage") {
    bytes.define_extern("fill_with_255", {}, UInt(8), 1);
    check_dot_products(bytes, [](int) { return 255; });
  }
}

} // namespace
} // namespace sylvite
