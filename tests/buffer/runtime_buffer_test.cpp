#include <sylvite/runtime_buffer.h>

#include <doctest/doctest.h>

#include <random>

namespace {

using sylvite::RuntimeError;
using sylvite::Runtime::Buffer;

Buffer<int> random_buffer(const std::vector<int>& extents, const std::vector<int>& order = {}) {
  std::mt19937 random(1);
  Buffer<int> buffer(extents, order);
  buffer.for_each_value([&](int& value) { value = static_cast<int>(random()); });
  return buffer;
}

std::vector<int> strides(const auto& buffer) {
  std::vector<int> result(buffer.dimensions());
  for (int d = 0; d < buffer.dimensions(); ++d) result[d] = buffer.stride(d);
  return result;
}

bool same_elements(const Buffer<const int>& a, const Buffer<const int>& b) {
  bool same = true;
  a.for_each_element([&](const int* point) { same &= a(point) == b(point); });
  return same;
}

TEST_CASE("a new buffer is dense and aligned, in the storage order given") {
  const Buffer<float> planar(5, size_t{4}, 3);
  CHECK(strides(planar) == std::vector{1, 5, 20});
  CHECK(planar.size_in_bytes() == 240);
  CHECK(reinterpret_cast<uintptr_t>(planar.data()) % 128 == 0);
  CHECK(strides(Buffer<float>({5, 4, 3}, {1, 2, 0})) == std::vector{12, 1, 4});
  CHECK(strides(Buffer<uint8_t, 3>::make_interleaved(5, 4, 3)) == std::vector{3, 15, 1});
}

TEST_CASE("a buffer views memory that it does not own") {
  int array[2][3] = {{1, 2, 3}, {4, 5, 6}};
  Buffer<int> whole(array);
  CHECK(whole(2, 0) == 3);
  CHECK(!whole.owns_host_memory());
  CHECK(Buffer<const int>(&array[0][0], 2, 3)(0, 2) == 5);
  const halide_dimension_t backwards(0, 6, -1);
  const Buffer<int> reversed(&array[1][2], 1, &backwards);
  CHECK(reversed(1) == 5);
  CHECK(reversed.begin() == &array[0][0]);
  CHECK(reversed.copy()(4) == 2);
  CHECK(Buffer<int>(nullptr, 4, 4).is_bounds_query());
}

TEST_CASE("views keep the elements alive and at their coordinates") {
  Buffer<int> original = random_buffer({7, 6, 5});
  original.set_min(-3, 10, 1);
  const int value = original(1, 12, 4);
  const auto cropped = original.cropped({{0, 3}, {11, 2}});
  const auto sliced = original.sliced(1, 12);
  const auto embedded = original.embedded(1, 9);
  const auto moved = original.translated({1, -2});
  const auto swapped = original.transposed(0, 2);
  const auto rotated = original.transposed({1, 2, 0});
  original.reset();
  CHECK(cropped(1, 12, 4) == value);
  CHECK(cropped.contains(2, 12));
  CHECK(!cropped.contains(3, 12));
  CHECK(sliced(1, 4) == value);
  CHECK(embedded(1, 9, 12, 4) == value);
  CHECK(moved(2, 10, 4) == value);
  CHECK(swapped(4, 12, 1) == value);
  CHECK(rotated(4, 1, 12) == value);
}

TEST_CASE("a fixed number of dimensions follows slices and embeddings") {
  const Buffer<int, 2> plane = random_buffer({4, 3});
  const Buffer<int, 1> row = plane.sliced(1, 2);
  const Buffer<int, 3> volume = plane.embedded(2);
  CHECK(row(1) == volume(1, 2, 0));
  CHECK(Buffer<int, 2>().dimensions() == 2);
}

TEST_CASE("a copy has the same values in memory of its own") {
  const Buffer<int> source = random_buffer({9, 8, 3}, {1, 0, 2}).cropped(0, 2, 5);
  CHECK(strides(source.copy()) == std::vector{8, 1, 40});
  CHECK(strides(source.copy_to_planar()) == std::vector{1, 5, 40});
  CHECK(strides(source.copy_to_interleaved()) == std::vector{3, 15, 1});
  for (const auto& copy : {source.copy(), source.copy_to_planar(), source.copy_to_interleaved()}) {
    CHECK(copy.data() != source.data());
    CHECK(same_elements(source, copy));
  }
}

TEST_CASE("copy_from writes only where the buffers overlap") {
  const Buffer<int> source = random_buffer({6, 6}).translated({3, -2});
  Buffer<int> target(5, 5);
  target.fill(7).copy_from(source);
  target.for_each_element(
      [&](int x, int y) { CHECK(target(x, y) == (source.contains(x, y) ? source(x, y) : 7)); });
}

TEST_CASE("for_each_element visits x fastest, and only the dimensions that it names") {
  Buffer<int> buffer(2, 2, 3);
  buffer.set_min(1, 5);
  std::vector<int> visited;
  buffer.for_each_element([&](int x, int y) { visited.push_back(10 * y + x); });
  CHECK(visited == std::vector{51, 52, 61, 62});
  Buffer<int>(4, 0).for_each_element([](const int*) { FAIL("an empty buffer has no points"); });
}

TEST_CASE("for_each_value pairs elements by their coordinates") {
  const Buffer<int> source = random_buffer({4, 5, 3}, {2, 0, 1});
  Buffer<int> target(4, 5, 3);
  target.for_each_value([](int& to, int from) { to = from; }, source);
  CHECK(same_elements(source, target));
}

TEST_CASE("fill takes a value or a function of the point") {
  Buffer<bool> flags(3, 2);
  CHECK(flags.fill(true).all_equal(true));
  flags.fill([](int x, int y) { return x == y; });
  CHECK(flags(1, 1));
  CHECK(!flags(2, 1));
  auto scalar = Buffer<double>::make_scalar();
  CHECK(scalar.fill(3)() == 3.0);
}

TEST_CASE("a buffer passes as const, as untyped and as a halide_buffer_t") {
  Buffer<int> buffer = random_buffer({3});
  CHECK([](Buffer<const int>& view) { return view(1); }(buffer) == buffer(1));
  CHECK([](Buffer<>& view) { return view.as<int>()(2); }(buffer) == buffer(2));
  CHECK([](halide_buffer_t* raw) { return raw->dim[0].extent; }(buffer) == 3);
  std::vector<Buffer<const void>> list;
  list.push_back(buffer);
  list[0] = buffer;
  CHECK(list[0].as<const int, 1>()(0) == buffer(0));
}

TEST_CASE("a custom allocator gets back what it gave") {
  static int live = 0;
  {
    Buffer<int> buffer(nullptr, 100);
    buffer.allocate([](size_t size) { return ++live, std::malloc(size); },
                    [](void* memory) { --live, std::free(memory); });
    CHECK(buffer.fill(1).all_equal(1));
    CHECK(live == 1);
  }
  CHECK(live == 0);
}

TEST_CASE("misuse is an error") {
  Buffer<> untyped = Buffer<int>(3, 3);
  CHECK_THROWS_WITH_AS(untyped.as<float>(),
                       "error: cannot use a 2-dimensional buffer of int32 as a Buffer<float32>",
                       RuntimeError);
  CHECK_THROWS_AS((Buffer<int, 3>(untyped)), RuntimeError);
  CHECK_THROWS_AS(untyped.dim(2), RuntimeError);
  CHECK_THROWS_AS(untyped.slice(0, 3), RuntimeError);
  CHECK_THROWS_AS(untyped.transpose({0, 0}), RuntimeError);
  CHECK_THROWS_AS(untyped.copy_from(Buffer<float>(3, 3)), RuntimeError);
  CHECK_THROWS_AS(Buffer<int>(-1), RuntimeError);
  CHECK_THROWS_AS(Buffer<int>(1 << 20, 1 << 20, 2), RuntimeError);
  CHECK_THROWS_AS(Buffer<int>(nullptr, 3).fill(0), RuntimeError);
  CHECK_THROWS_AS(Buffer<int>(3).for_each_value([](int, int) {}, Buffer<int>(4)), RuntimeError);
}

} // namespace
