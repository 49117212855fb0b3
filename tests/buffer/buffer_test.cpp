#include <sylvite/buffer.h>

#include <doctest/doctest.h>

namespace sylvite {
namespace {

TEST_CASE("every way of making a Buffer takes a name") {
  float data[6] = {};
  const halide_dimension_t shape[] = {{0, 3, 2}};
  const std::vector<int> extents{3, 2};
  const std::vector<Buffer<>> buffers{
      Buffer<float>(3, "a"),
      Buffer<float>(3, size_t{2}, std::string("a")),
      Buffer<float>({3, 2}, "a"),
      Buffer<float>(extents, {1, 0}, "a"),
      Buffer<float>(data, 3, 2, "a"),
      Buffer<float>(data, {3, 2}, "a"),
      Buffer<float>(data, 1, shape, "a"),
      Buffer<>(Float(32), 3, 2, "a"),
      Buffer<>(Float(32), {3, 2}, "a"),
      Buffer<>(Float(32), data, 3, "a"),
      Buffer<>(Float(32), nullptr, extents, "a"),
      Buffer<float>::make_interleaved(3, 2, 4, "a"),
      Buffer<float>::make_with_shape_of(Buffer<int>({3, 2}), nullptr, nullptr, "a"),
      Buffer<float>(Runtime::Buffer<float, 2>(3, 2), "a"),
  };
  for (const Buffer<>& buffer : buffers) {
    CHECK(buffer.name() == "a");
    CHECK(buffer.width() == 3);
    CHECK(buffer.type() == Float(32));
  }
  CHECK(Buffer<float>(data, "a").width() == 6);
  CHECK(Buffer<int>(1).name() != Buffer<int>(1).name());
}

TEST_CASE("copies of a Buffer are one buffer, and its views are others") {
  Buffer<int> buffer(8, 8);
  buffer.fill([](int x, int y) { return 10 * y + x; });
  const Buffer<const void> same = buffer;
  const Buffer<int> view = buffer.cropped(0, 4, 2);
  const Buffer<int> copy = buffer.copy();
  buffer.crop({{1, 5}, {2, 3}});
  buffer(4, 3) = -1;
  CHECK(same.same_as(buffer));
  CHECK(same.width() == 5);
  CHECK(view.width() == 2);
  CHECK(view(4, 3) == -1);
  CHECK(copy(4, 3) == 34);
  CHECK(buffer.get()->width() == 5);
}

TEST_CASE("a Buffer holds 16-bit floats and scalars") {
  auto scalar = Buffer<float16_t>::make_scalar();
  scalar() = float16_t(1.5);
  CHECK(scalar.type() == Float(16));
  CHECK(scalar.dimensions() == 0);
  CHECK(static_cast<float>(scalar.copy()()) == 1.5F);
}

TEST_CASE("the wrong element type is an error at the user's line") {
  const Buffer<> bytes = Buffer<uint8_t>(4);
  CHECK_THROWS_WITH_AS(bytes.as<float>(), doctest::Contains("buffer_test.cpp"), CompileError);
  CHECK(!Buffer<float>::can_convert_from(bytes));
}

TEST_CASE("an undefined Buffer converts, but has no shape") {
  const Buffer<int> undefined = Buffer<>();
  CHECK(!undefined.defined());
  CHECK_THROWS_AS(undefined.width(), CompileError);
}

TEST_CASE("a list in braces after the extents is the storage order, and text is the name") {
  const std::vector<int> extents{3, 4, 5};
  CHECK(Buffer<float>({3, 4, 5}, {2, 0, 1}).stride(2) == 1);
  CHECK(Buffer<float>(extents, {2, 0, 1}).stride(2) == 1);
  CHECK(Buffer<>(Float(32), {3, 4, 5}, {2, 0, 1}).stride(2) == 1);
  CHECK(Buffer<float>({3, 4}, {1, 0}, "columns").stride(0) == 4);
  CHECK(Buffer<float>({3, 4}, {0, 1}).stride(0) == 1);
  CHECK(Runtime::Buffer<float>({3, 4, 5}, {2, 0, 1}).stride(2) == 1);
  CHECK(Buffer<float>({3, 4}, "rows").name() == "rows");
  CHECK(Buffer<float>(extents, std::string("rows")).name() == "rows");
}

TEST_CASE("a buffer may end at the greatest int, but cannot be moved past it") {
  Buffer<int> last(3);
  last.set_min(INT32_MAX - 2);
  int count = 0;
  for (const int x : last.dim(0)) last(x) = ++count;
  CHECK(last(INT32_MAX) == 3);
  CHECK_THROWS_WITH(last.translate(0, 3), "error: cannot translate dimension 0 beyond 32 bits");
}

} // namespace
} // namespace sylvite
