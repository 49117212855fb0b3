// Tail strategies in combination.
#include <sylvite/sylvite.h>

#include <doctest/doctest.h>

namespace sylvite {
namespace {

using enum TailStrategy;

struct Copy {
  Copy() {
    stored(x, y) = x * 37 + y * 101 + 5;
    stored.compute_root();
    out(x, y) = stored(x, y);
  }

  void check(int width, int height) {
    const Buffer<int> result = out.realize({width, height});
    result.for_each_element([&](int i, int j) { REQUIRE(result(i, j) == i * 37 + j * 101 + 5); });
  }

  Var x{"x"}, y{"y"}, a{"a"}, b{"b"}, c{"c"};
  Func stored{"stored"}, out{"out"};
};

TEST_CASE_FIXTURE(Copy, "PredicateLoads stores no junk in a tile that is shifted inwards") {
  stored.split(x, x, a, 2, ShiftInwards).split(x, x, b, 4, PredicateLoads);
  check(5, 2);
}

TEST_CASE_FIXTURE(Copy, "PredicateLoads stores no junk where an aligned inner split reaches back") {
  stored.split(x, x, a, 2, RoundUp)
      .split_aligned(a, a, b, 3, 1, RoundUp)
      .split(x, x, c, 2, PredicateLoads);
  check(2, 2);
}

TEST_CASE_FIXTURE(Copy, "a blend does not undo the store of another lane at the same point") {
  stored.split(x, x, a, 4, ShiftInwards).split(x, x, b, 4, RoundUpAndBlend).vectorize(b);
  check(7, 2);
}

TEST_CASE_FIXTURE(Copy, "a blend does not load the rows that PredicateStores leaves unallocated") {
  stored.split(x, x, a, 4, RoundUpAndBlend).split(y, y, b, 4096, PredicateStores);
  check(4001, 1);
}

TEST_CASE_FIXTURE(Copy, "a producer outside a guard is not computed for the points that it skips") {
  Func producer;
  Func consumer;
  producer(x) = require(x == 0, x, "read past the end");
  consumer(x) = producer(x);
  consumer.bound(x, 0, 1).split(x, x, a, 2, GuardWithIf).reorder(x, a);
  consumer.split(x, b, c, 2, GuardWithIf);
  producer.compute_at(consumer, b);
  CHECK_NOTHROW(consumer.realize({1}));
}

} // namespace
} // namespace sylvite
