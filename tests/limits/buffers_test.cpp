// Buffers at the edges of what is possible.
#include "frontend/support.h"

#include <sys/mman.h>

namespace sylvite::testing {
namespace {

const Var x("x"), y("y"), xi("xi"), yi("yi");

bool is_from_this_file(const std::string& message) {
  return message.starts_with(__FILE__ ":");
}

struct Blur {
  Blur() {
    wide(x, y) = in(x, y) + in(x + 1, y);
    out(x, y) = wide(x, y) + wide(x, y + 1);
  }

  ImageParam in{Int(32), 2, "in"};
  Func wide{"wide"}, out{"out"};
};

const std::function<void(Blur&)> tiled_schedules[] = {
    [](Blur& b) {
      b.out.vectorize(x, 8, TailStrategy::GuardWithIf).parallel(y, 3, TailStrategy::GuardWithIf);
      b.wide.compute_root().vectorize(x, 4, TailStrategy::Predicate).parallel(y);
    },
    [](Blur& b) {
      b.out.vectorize(x, 8, TailStrategy::Predicate);
      b.wide.store_root().compute_at(b.out, y).unroll(x, 3);
    },
    [](Blur& b) {
      b.out.tile(x, y, xi, yi, 8, 4).vectorize(xi).fuse(x, y, x).parallel(x);
      b.wide.compute_at(b.out, x).vectorize(x, 4);
    }};

TEST_CASE("buffers may be empty, and may lie anywhere in the range of int") {
  for (const auto& schedule : tiled_schedules) {
    Blur blur;
    schedule(blur);
    Buffer<int> input = uniform_buffer<int>({14, 8}, -999, 999, 1);
    blur.in.set(input);
    CHECK(Buffer<int>(blur.out.realize({0, 5})).height() == 5);
    CHECK(Buffer<int>(blur.out.realize({5, 0})).width() == 5);
    for (const auto [left, top] :
         {std::pair(-7, -3), {INT32_MIN, INT32_MIN}, {INT32_MAX - 13, INT32_MAX - 7}}) {
      Buffer<int> result(13, 7);
      input.set_min(left, top);
      result.set_min(left, top);
      blur.out.realize(result);
      check_values<int>(result, [&](int i, int j) {
        return input(i, j) + input(i + 1, j) + input(i, j + 1) + input(i + 1, j + 1);
      });
    }
  }
}

TEST_CASE("an empty input is no bounds query when `realize` makes the output") {
  ImageParam values(Int(32), 1, "values");
  values.set(Buffer<int>(0));
  const RDom all(values);
  Func total, first;
  total(x) = 42 + sum(values(all));
  CHECK(Buffer<int>(total.realize({3})).all_equal(42));
  first(x) = values(0);
  CHECK(contains(message_of<RuntimeError>([&] { first.realize({3}); }), "`values` is too small"));
}

TEST_CASE("a region past the range of int is refused by name for an input, and stored for a Func") {
  Blur blur;
  Buffer<int> last(4, 4);
  last.set_min(INT32_MAX - 3, INT32_MAX - 3);
  CHECK(contains(message_of<RuntimeError>([&] { blur.out.infer_input_bounds(last); }),
                 "input `in` is needed at coordinates"));
  blur.in.set(last.copy());
  CHECK(contains(message_of<RuntimeError>([&] { blur.out.realize(last); }),
                 "input `in` is too small"));

  Func ones, sum;
  ones(x, y) = 1;
  sum(x, y) = ones(x + 100, y + 100) + ones(x + 101, y + 101);
  ones.compute_root().parallel(y).vectorize(x, 4, TailStrategy::Predicate);
  sum.realize(last);
  CHECK(last.all_equal(2));
}

TEST_CASE("a buffer of 2^31 elements or more needs large_buffers") {
  // Only the pages at the starts of the rows take memory.
  constexpr size_t bytes = size_t{5} << 30;
  void* const memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  REQUIRE(memory != MAP_FAILED);
  const halide_dimension_t shape[] = {{0, 8, 1}, {0, 5, 1 << 30}};
  Buffer<uint8_t> vast(static_cast<uint8_t*>(memory), 2, shape, "vast");
  const Target large = get_host_target().with_feature(Target::LargeBuffers);

  Func fill("fill"), columns("columns");
  fill(x, y) = cast<uint8_t>(10 * y + x);
  CHECK(contains(message_of<RuntimeError>([&] { fill.realize(vast); }), "`fill` spans 2^31"));
  fill.vectorize(y, 4).realize(vast, large);
  columns(x, y) = vast(y, clamp(x * x, 0, 4));
  columns.vectorize(x, 4);
  check_values<uint8_t>(columns.realize({4, 8}, large),
                        [](int i, int j) { return 10 * std::min(i * i, 4) + j; });
  Func scatter;
  const RDom r(0, 3);
  scatter(x, y) = undef<uint8_t>();
  scatter(7, r * r) = cast<uint8_t>(100 + r);
  scatter.update().allow_race_conditions().vectorize(r);
  scatter.realize(vast, large);
  CHECK(vast(7, 4) == 102);
  Func masked;
  masked(x, y) = vast(x, y) + cast<uint8_t>(1);
  masked.tile(x, y, xi, yi, 4, 8, TailStrategy::Predicate).vectorize(xi).vectorize(yi);
  check_values<uint8_t>(masked.realize({7, 5}, large), [](int i, int j) { return 10 * j + i + 1; });
  munmap(memory, bytes);

  Func stored("stored"), ends;
  stored(x, y) = x + y;
  ends(x) = stored(x, 0) + stored(50'000, 50'000);
  stored.compute_root();
  std::string message = message_of<RuntimeError>([&] { ends.realize({1}); });
  CHECK(is_from_this_file(message));
  CHECK(contains(message, "`stored` needs 10000400004 bytes"));

  Func cube("cube");
  cube(x, y, xi) = 0;
  message = message_of<RuntimeError>([&] { cube.realize({50'000, 50'000, 2}); });
  CHECK(is_from_this_file(message));
  CHECK(contains(message, "`cube`"));
}

} // namespace
} // namespace sylvite::testing
