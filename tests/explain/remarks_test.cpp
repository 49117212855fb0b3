// Each remark appears where its cause is, and goes away when its help is followed.
#include "explain/support.h"

#include <iostream>

namespace sylvite::testing {
namespace {

using doctest::Contains;

/// Has a remark of the expected kind and no other, and that one holds the words.
struct Only {
  std::string kind;
  std::string words;

  friend bool operator==(const std::string& text, const Only& only) {
    return occurrences(text, "remark: ") == 1 && occurrences(text, " [" + only.kind + "]\n") == 1 &&
           occurrences(text, only.words) > 0;
  }
  friend std::ostream& operator<<(std::ostream& stream, const Only& only) {
    return stream << only.words << " [" << only.kind << "]";
  }
};

std::string remarks(const Func& h, const std::string& target = avx2) {
  return output_of(h, OutputFileType::remarks, target);
}

struct Names {
  Var x{"x"}, y{"y"}, xi{"xi"}, yi{"yi"};
  Func h{"h"}, g{"g"};
  ImageParam in{Int(32), 2, "in"};
  Param<int> n{"n"};

  void define_stencil() {
    g(x, y) = in(x, y) * 3;
    h(x, y) = g(x, y - 1) + g(x, y) + g(x, y + 1);
  }
};

TEST_CASE_FIXTURE(Names, "a remark has the line of its directive, the reason and a way out") {
  define_stencil();
  g.compute_at(h, y).bound_storage(x, 100);
  const int line = __LINE__ - 1;
  CHECK(remarks(h) == __FILE__ ":" + std::to_string(line) +
                          ": remark: `g` does not slide along `y` of `h`, so points are computed "
                          "3 times: it is stored inside that loop [slide]\n"
                          "  help: store it outside that loop, with `store_at` or `store_root`\n");

  std::ostringstream printed;
  std::streambuf* const usual = std::cerr.rdbuf(printed.rdbuf());
  h.print_remarks();
  std::cerr.rdbuf(usual);
  CHECK(printed.str() == remarks(h));
}

TEST_CASE_FIXTURE(Names, "edges and tails draw no remarks") {
  TailStrategy tail = TailStrategy::ShiftInwards;
  SUBCASE("shifted") {}
  SUBCASE("guarded") {
    tail = TailStrategy::GuardWithIf;
  }
  SUBCASE("masked") {
    tail = TailStrategy::Predicate;
  }
  const Func image = BoundaryConditions::repeat_edge(in);
  g(x, y) = image(x - 1, y) + image(x + 1, y);
  h(x, y) = g(x, y - 1) + g(x, y + 1);
  h.split(y, y, yi, 64, tail).vectorize(x, 8, tail).parallel(y);
  CHECK(remarks(h) == "");
  g.store_at(h, y).compute_at(h, yi).vectorize(x, 8, tail);
  CHECK(remarks(h) == "");
}

TEST_CASE_FIXTURE(Names, "a partition that has nothing to split off is warned of") {
  struct Reporter : CompileTimeErrorReporter {
    void warning(const char* message) override { warnings += message; }
    void error(const char* message) override { warnings += message; }
    std::string warnings;
  } reporter;
  g(x, y) = x + y;
  h(x, y) = g(x, y);
  h.partition(x, Partition::Always);
  g.compute_root().bound(x, 0, 8).split(x, x, xi, 4, TailStrategy::GuardWithIf);
  g.partition(x, Partition::Always);
  set_custom_compile_time_error_reporter(&reporter);
  remarks(h);
  set_custom_compile_time_error_reporter(nullptr);
  CHECK(occurrences(reporter.warnings, "`x` of `h` has no steady state") > 0);
  CHECK(occurrences(reporter.warnings, "of `g`") == 0);
}

TEST_CASE_FIXTURE(Names, "a vectorized loop that runs as scalars is remarked on") {
  const RDom r(0, 64, "r");
  SUBCASE("for an effect") {
    h(x) = print(in(x, 0));
    CHECK(remarks(h) == "");
    CHECK(remarks(h.vectorize(x, 8)) ==
          Only{"scalar", "`x` of `h` runs its lanes one by one: it prints"});
  }
  SUBCASE("for a histogram") {
    h(x) = 0;
    h(in(r, 0) & 15) += 1;
    h.update().atomic().vectorize(r, 8);
    CHECK(remarks(h) ==
          Only{"scalar", "of `h.update(0)` runs its lanes one by one: two lanes may"});
  }
  SUBCASE("for lanes that may be far apart") {
    h(x) = in(0, clamp(x * x, 0, 9));
    CHECK(remarks(h.vectorize(x, 8), avx2 + std::string("-large_buffers")).c_str() ==
          Contains("too far apart for 32-bit offsets [scalar]"));
  }
  SUBCASE("but not for a plain sum") {
    h() += in(r, 0);
    h.update().atomic().vectorize(r, 8);
    CHECK(remarks(h) == "");
  }
  SUBCASE("for storage that differs between lanes") {
    g(x) = in(x, 0);
    h(x) = g(x) + g(2 * x);
    g.compute_at(h, xi);
    CHECK(remarks(h.split(x, x, xi, 8).vectorize(xi)).c_str() ==
          Contains("differs in size between lanes [scalar]"));
  }
  SUBCASE("for an inner loop that differs between lanes") {
    g(x) = in(x, 0);
    h(x) = g(x) + g(min(2 * x, x + 5));
    g.compute_at(h, xi).bound_storage(x, 100);
    CHECK(remarks(h.split(x, x, xi, 8).vectorize(xi)).c_str() ==
          Contains("the length of a loop inside it differs between lanes [scalar]"));
  }
  SUBCASE("for a division by data") {
    h(x) = in(x, 0) / in(x, 1);
    g(x) = in(x, 0) / 7 + in(x, 1) / n;
    CHECK(remarks(h.vectorize(x, 8)) == Only{"scalar", "divides vectors of `i32`"});
    CHECK(remarks(g.vectorize(x, 8)) == "");
  }
  SUBCASE("for a C function") {
    h(x) = sin(cast<double>(in(x, 0)));
    g(x) = sqrt(cast<double>(in(x, 0)));
    CHECK(remarks(h.vectorize(x, 4)) == Only{"scalar", "calls `sin` for each lane"});
    CHECK(remarks(g.vectorize(x, 4)) == "");
  }
}

TEST_CASE_FIXTURE(Names, "a gather is remarked on, unless the back end finds shuffles for it") {
  SUBCASE("down a column") {
    h(x, y) = in(y, x);
    CHECK(
        remarks(h.vectorize(x, 8)) ==
        Only{"gather", "`x` of `h` gathers from `in`: its lanes are `in.stride.1` elements apart"});
  }
  SUBCASE("but not in a tile that is transposed") {
    h(x, y) = in(y, x);
    CHECK(remarks(h.tile(x, y, xi, yi, 8, 8).vectorize(xi).unroll(yi)) == "");
  }
  SUBCASE("by a long stride") {
    h(x) = in(2 * x, 0);
    g(x) = in(9 * x, 0);
    CHECK(remarks(h.vectorize(x, 8)) == "");
    CHECK(remarks(g.vectorize(x, 8)) == Only{"gather", "`9` elements apart"});
  }
  SUBCASE("from a table of words, but not of bytes") {
    const auto through_table = [&](Type type) {
      Func table("table");
      Func out("out");
      table(x) = cast(type, x * x);
      out(x) = table(cast<uint8_t>(in(x, 0)));
      table.compute_root();
      return remarks(out.vectorize(x, 32));
    };
    CHECK(through_table(Int(32)) == Only{"gather", "from `table`: the index depends on data"});
    CHECK(through_table(UInt(8)) == "");
  }
  SUBCASE("and so is a scatter") {
    h(x, y) = x + y;
    CHECK(remarks(h.vectorize(y, 8)) == Only{"gather", "`y` of `h` scatters to `h`"});
  }
}

TEST_CASE_FIXTURE(Names, "a window that does not slide is remarked on") {
  SUBCASE("in a parallel loop, but not in strips") {
    define_stencil();
    g.compute_at(h, y).bound_storage(x, 100);
    CHECK(remarks(h.parallel(y)) == Only{"slide", "3 times: that loop is parallel"});
    h.serial(y).split(y, y, yi, 32).parallel(y);
    CHECK(remarks(h) == "");
    g.store_at(h, y).compute_at(h, yi);
    CHECK(remarks(h) == "");
  }
  SUBCASE("if it moves diagonally") {
    g(x, y) = in(x, y) * 3;
    h(x) = g(x, x) + g(x + 1, x + 1);
    g.store_root().compute_at(h, x);
    CHECK(remarks(h) == Only{"slide", "`g` does not slide along `x` of `h`: more than one"});
  }
  SUBCASE("if it turns back") {
    g(x) = in(x, 0) * 3;
    h(x) = g(x % 8) + g(x % 8 + 1);
    g.store_root().compute_at(h, x);
    CHECK(remarks(h) == Only{"slide", "move in one direction"});
  }
  SUBCASE("if an update scatters along it") {
    const RDom r(0, 4, "r");
    g(x) = in(x, 0);
    g(r) += 1;
    h(x) = g(x) + g(x + 1);
    g.store_root().compute_at(h, x);
    CHECK(remarks(h).c_str() == Contains("an update may write anywhere along the dimension"));
  }
  SUBCASE("but not if there is no overlap") {
    g(x, y) = in(x, y) * 3;
    h(x, y) = g(x, y) + g(x + 1, y);
    g.store_root().compute_at(h, y);
    CHECK(remarks(h) == "");
  }
}

TEST_CASE_FIXTURE(Names, "a buffer that is not folded is remarked on") {
  g(x, y) = in(x, y) * 3;
  SUBCASE("if its window has no bound") {
    const RDom r(0, n);
    h(x, y) += g(x, y + r);
    g.store_root().compute_at(h, y);
    CHECK(remarks(h) == Only{"fold", "`y` of `g` is not folded: its window has no constant bound"});
    n.set_range(1, 8);
    CHECK(remarks(h) == "");
  }
  SUBCASE("if its window is long") {
    h(x, y) = g(x, y) + g(x, y + 2000);
    g.store_root().compute_at(h, y);
    CHECK(remarks(h) == Only{"fold", "too long"});
    g.fold_storage(y, 2048);
    CHECK(remarks(h) == "");
  }
  SUBCASE("if vectors run along it") {
    h(x) = g(x, 0) + g(x + 1, 0);
    g.store_root().compute_at(h.vectorize(x, 8), x);
    CHECK(remarks(h) == Only{"fold", "`x` of `g` is not folded: it is innermost"});
  }
}

TEST_CASE_FIXTURE(Names, "a guard in an inner loop is remarked on") {
  SUBCASE("if a tail may not be split off") {
    h(x) = in(x, 0);
    CHECK(remarks(h.vectorize(x, 8, TailStrategy::GuardWithIf)) == "");
    CHECK(remarks(h.partition(x, Partition::Never)) ==
          Only{"guard", "the schedule forbids a partition"});
  }
  SUBCASE("if a clamp has no likely side") {
    h(x) = in(clamp(x, 0, n), 0);
    g(x) = in(clamp(likely(x), 0, n), 0);
    CHECK(remarks(h) == Only{"guard", "each iteration of `x` of `h` clamps the index of `in`"});
    CHECK(remarks(h.vectorize(x, 8)) == Only{"guard", "clamps the index of `in`"});
    CHECK(remarks(g) == "");
    CHECK(remarks(g.vectorize(x, 8)) == "");
  }
  SUBCASE("if a domain's condition cannot be solved") {
    const auto summed_where = [&](const auto& condition) {
      RDom r(0, 100, "r");
      r.where(condition(r));
      Func total("total");
      total() += in(r, 0);
      return remarks(total);
    };
    CHECK(summed_where([&](const Expr& r) { return r * r < n; }) ==
          Only{"guard", "no steady state"});
    CHECK(summed_where([&](const Expr& r) { return r < n; }) == "");
    CHECK(summed_where([&](const Expr& r) { return in(r, 1) < n; }) == "");
  }
  SUBCASE("if it does not change") {
    RDom r(0, 100, "r");
    r.where(n > 0);
    h() += in(r, 0);
    CHECK(remarks(h) == "");
    g(x) = select(n > 0, in(x, 0), undef<int>());
    CHECK(remarks(g) == Only{"guard", "it is the same in all of them, but stands inside"});
    g.specialize(n > 0);
    CHECK(remarks(g) == "");
  }
  SUBCASE("if a check is not proved") {
    g(x) = in(x, 0) * 3;
    h(x) = g(x) + g(x + n);
    g.compute_at(h, x).bound_storage(x, 8).unroll(x, 8, TailStrategy::RoundUp).bound_extent(x, 8);
    CHECK(remarks(h).c_str() == Contains("it could not be proved [guard]"));
    CHECK(remarks(h, avx2 + "-no_asserts").c_str() != Contains("could not be proved"));
  }
}

TEST_CASE_FIXTURE(Names, "a modulo in an inner loop is remarked on") {
  SUBCASE("unless it is by a power of two, or is unrolled away") {
    h(x) = in(x % 3, 0);
    g(x) = in(x % 4, 0);
    CHECK(remarks(h) ==
          Only{"modulo", "`x` of `h` computes `h.x % 3`: the divisor is not a power of two"});
    CHECK(remarks(g) == "");
    h.output_buffer().dim(0).set_min(0);
    CHECK(remarks(h.unroll(x, 3, TailStrategy::GuardWithIf)) == "");
  }
  SUBCASE("if it is of a fused loop that is innermost") {
    h(x, y) = x * y;
    g(x, y) = x * y;
    CHECK(remarks(h.fuse(x, y, xi)) == Only{"modulo", "out of the `fuse`"});
    CHECK(remarks(g.tile(x, y, xi, yi, 8, 8).fuse(x, y, x)) == "");
  }
  SUBCASE("if it is of a fold") {
    g(x) = in(x, 0) * 3;
    h(x) = g(x) + g(x + 2);
    g.store_root().compute_at(h, x);
    CHECK(remarks(h) == "");
    g.fold_storage(x, 3);
    CHECK(remarks(h).c_str() == Contains("fold `g` by a power of two"));
  }
}

TEST_CASE_FIXTURE(Names, "a heap allocation is remarked on if it does little work") {
  g(x, y) = in(x, y) * 3;
  h(x, y) = g(x, y) + g(x + 1, y);
  g.compute_at(h, y);
  CHECK(remarks(h) ==
        Only{"heap", "each iteration of `y` of `h` allocates `g` on the heap: its size"});
  SUBCASE("but not once it is hoisted") {
    g.hoist_storage_root();
  }
  SUBCASE("but not once it is on the stack") {
    g.bound_storage(x, 1000).store_in(MemoryType::Heap);
    CHECK(remarks(h) == Only{"heap", "`store_in` asks for that"});
    g.store_in(MemoryType::Auto);
  }
  SUBCASE("but not for a whole strip") {
    h.split(y, y, yi, 32);
  }
  CHECK(remarks(h) == "");
}

/// A matrix times a vector, with so many lanes of the reduction vectorized.
Func product(Type factors, Type sum, int lanes) {
  const ImageParam a(factors, 2, "a");
  const ImageParam b(factors, 1, "b");
  const Var i("i");
  const RDom k(0, 96, "k");
  Func dot("dot");
  dot(i) = cast(sum, 0);
  dot(i) += cast(sum, a(k, i)) * cast(sum, b(k));
  if (lanes > 1) dot.update().atomic().vectorize(k, lanes);
  return dot;
}

TEST_CASE("a dot product that misses its instruction is remarked on") {
  const Type i8 = Int(8);
  const Type i32 = Int(32);
  for (const std::string& target : {avx2, neon_with_dot}) {
    CAPTURE(target);
    CHECK(remarks(product(i8, i32, 32), target) == "");
    CHECK(remarks(product(UInt(8), UInt(32), 32), target) == "");
    CHECK(remarks(product(i8, i32, 1), target) ==
          Only{"dot", "no variable of the reduction is vectorized"});
    CHECK(remarks(product(i8, i32, 3), target) == Only{"dot", "multiple of 4"});
    CHECK(remarks(product(i8, Float(32), 32), target) == Only{"dot", "`change_type(Int(32))`"});
    CHECK(remarks(product(i8, Int(64), 32), target) == Only{"dot", "does not have 32 bits"});
    CHECK(remarks(product(i32, i32, 1), target) == "");
    CHECK(remarks(product(Float(32), Float(32), 1), target) == "");
  }
  CHECK(remarks(product(i8, i32, 32), neon) == Only{"dot", "`arm_dot_prod`"});
  CHECK(remarks(product(Int(16), i32, 1), avx2) == Only{"dot", "the sum of `i16` times `i16`"});
  CHECK(remarks(product(Int(16), i32, 16), avx2) == "");
  CHECK(remarks(product(Int(16), i32, 1), neon_with_dot) == "");
}

TEST_CASE_FIXTURE(Names, "a scale inside a dot product is remarked on until it is hoisted") {
  const ImageParam a(Int(8), 1, "a");
  const ImageParam b(Int(8), 1, "b");
  const Param<float> scale("scale");
  const RDom k(0, 96, "k");
  h() = 0.0f;
  h() += scale * cast<float>(a(k)) * cast<float>(b(k));
  CHECK(remarks(h) == Only{"dot", "`hoist_invariants`"});
  Func dot = h.update().hoist_invariants().change_type(Int(32));
  dot.compute_root().update().atomic().vectorize(k, 32);
  CHECK(remarks(h) == "");
}

TEST_CASE_FIXTURE(Names, "the loops of a prefetch draw no remarks") {
  h(x, y) = in(x, y) + in(x, y + 3);
  CHECK(remarks(h.prefetch(in, y, y, 2)) == "");
}

TEST_CASE_FIXTURE(Names, "a name cannot add a line to the remarks") {
  Func odd("a\nb.cpp:1: remark: `{}`");
  odd(x) = in(x % 3, 0);
  CHECK(lines_of(remarks(odd)).size() == 2);
}

} // namespace
} // namespace sylvite::testing
