// Each pass on statements, run alone on text IR.
#include "ir/core/text.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "text.h"

#include <doctest/doctest.h>

namespace sylvite::lowering {
namespace {

using testing::contains;
using Pass = void (*)(Context&);

/// The text in simplified form, after some passes.
std::string after(std::initializer_list<Pass> passes, std::string_view text) {
  const pipeline::Program program;
  const Options options;
  Context context(program, options);
  ir::Names names;
  Block& body = context.module.body;
  body = ir::parse_block(*context.module.arena, text, names);
  ir::for_each_stmt(body, [&](Stmt& stmt) {
    ir::for_each_expr(stmt, [&](Expr& e) { e = context.builder.simplify(e); });
  });
  // A copy gives the variables of loops their facts.
  body = Copier(context.builder, Copier::Symbols::Fresh)(body);
  for (const Pass pass : passes) pass(context);
  return ir::to_string(body);
}

/// `given` declares the free names of both texts, so that their terms sort alike.
void check_becomes(std::initializer_list<Pass> passes, const std::string& given,
                   const std::string& before, const std::string& expected) {
  CHECK(after(passes, given + before) == after({}, given + expected));
}

const std::string buffers =
    "given n: exact; given m: exact; given in: const i32[]; given out: i32[];";

TEST_CASE("simplify uses the loops and the branches round an expression") {
  check_becomes({simplify}, buffers,
                "for x in [m, n] { out[min(x, n)] = in[max(x, m)]; }"
                "if m == 1 { out[n*m] = 0; }",
                "for x in [m, n] { out[x] = in[x]; } if m == 1 { out[n] = 0; }");
}

TEST_CASE("a branch on memory tells nothing about a later load") {
  const std::string text = "if out[0] == 1 { out[0] = 2; if out[0] == 1 { out[1] = 3; } }";
  check_becomes({simplify}, buffers, text, text);
}

TEST_CASE("a loop with a constant bound on its extent gets that extent and a guard") {
  check_becomes({fix_extents, remove_hints}, buffers,
                "vectorized x in [m, min(m + 3, n)] { out[x] = 0; }",
                "vectorized x in [0, 3] { if m + x <= min(m + 3, n) { out[m + x] = 0; } }");
}

TEST_CASE("a vectorized loop with no constant extent is refused") {
  CHECK_THROWS_WITH_AS(after({fix_extents}, buffers + "vectorized x in [0, n] { out[x] = 0; }"),
                       doctest::Contains("its extent is not a constant"), CompileError);
}

TEST_CASE("unrolling decides the branches on the loop's variable") {
  check_becomes({unroll_loops}, buffers,
                "unrolled x in [0, 2] { if x != 1 { out[n + x] = in[x]; } }",
                "out[n] = in[0]; out[n + 2] = in[2];");
}

TEST_CASE("partitioning leaves the steady state without its clamp") {
  const std::string text =
      after({partition_loops},
            buffers + "for x in [0, 99] { out[x] = in[max(min(likely(x - 2), 89), 0)]; }");
  CHECK(contains(text, "in [0, 1]"));
  CHECK(contains(text, "in [2, 91]"));
  CHECK(contains(text, "in [92, 99]"));
  CHECK(contains(text, "= in[x$2 + -2];"));
}

TEST_CASE("a loop that holds only a guard is trimmed to it") {
  check_becomes({partition_loops}, buffers, "for x in [0, 7] { if m + x <= n { out[x] = 0; } }",
                "for x in [0, min(n - m, 7)] { out[x] = 0; }");
}

TEST_CASE("an unpartitioned loop stays whole") {
  const std::string text = "for x in [0, 99] unpartitioned { out[x] = in[min(likely(x), 89)]; }";
  check_becomes({partition_loops}, buffers, text, text);
}

TEST_CASE("vectorizing makes ramps of linear indices, and broadcasts what does not vary") {
  check_becomes({vectorize_loops}, buffers,
                "vectorized x in [0, 3] { out[n + x] = in[2*x] + in[m]; }",
                "out[ramp(n, 1, 4)] = in[ramp(0, 2, 4)] + broadcast(in[m], 4);");
}

TEST_CASE("a halved index is two dense loads, not a gather") {
  check_becomes({vectorize_loops}, buffers, "vectorized x in [0, 3] { out[x] = in[(n + x)/2]; }",
                "out[ramp(0, 1, 4)] ="
                "  shuffle(in[ramp(n/2, 1, 2)], in[ramp((n + 1)/2, 1, 2)], [0, 2, 1, 3]);");
}

TEST_CASE("a guard masks the lanes or runs them one by one, as it asks") {
  CHECK(contains(after({vectorize_loops},
                       buffers + "vectorized x in [0, 3] { if x <= n masked { out[x] = in[x]; } }"),
                 "masked_load"));
  check_becomes({vectorize_loops}, buffers,
                "vectorized x in [0, 3] { if x <= n { out[x] = in[x]; } }",
                "for x in [0, 3] { if x <= n { out[x] = in[x]; } }");
}

TEST_CASE("nested vector loops over a dense block make one vector") {
  const std::string text = after(
      {vectorize_loops},
      buffers +
          "vectorized y in [0, 1] { vectorized x in [0, 3] { out[y*4 + x] = in[y*4 + x]; } }");
  CHECK(contains(text, "= in[ramp(0, 1, 8)];"));
  CHECK(contains(text, "out[ramp(0, 1, 8)] ="));
}

TEST_CASE("lanes that update one place are reduced, in groups if other lanes do not") {
  check_becomes({vectorize_loops}, buffers,
                "vectorized r in [0, 7] reduction { out[n] = out[n] + in[r]; }",
                "out[n] = out[n] + reduce_add(in[ramp(0, 1, 8)]);");
  CHECK(contains(after({vectorize_loops}, buffers + "vectorized x in [0, 3] {"
                                                    "  vectorized r in [0, 3] reduction {"
                                                    "    out[x] = out[x] + in[x*4 + r]; } }"),
                 "reduce_add(in[ramp(0, 1, 16)], 4)"));
}

TEST_CASE("lanes that may update the same place run one by one") {
  check_becomes({vectorize_loops}, buffers,
                "vectorized r in [0, 7] reduction { out[exact(in[r])] = out[exact(in[r])] + 1; }",
                "for r in [0, 7] reduction { out[exact(in[r])] = out[exact(in[r])] + 1; }");
}

TEST_CASE("strided stores that fill a range become one") {
  check_becomes(
      {interleave_stores}, buffers,
      "out[ramp(n + 1, 2, 2)] = in[ramp(8, 1, 2)]; out[ramp(n, 2, 2)] = in[ramp(0, 1, 2)];",
      "out[ramp(n, 1, 4)] = shuffle(in[ramp(0, 1, 2)], in[ramp(8, 1, 2)], [0, 2, 1, 3]);");
  const std::string dependent =
      "out[ramp(n, 2, 2)] = in[ramp(0, 1, 2)]; out[ramp(n + 1, 2, 2)] = out[ramp(n, 2, 2)];";
  check_becomes({interleave_stores}, buffers, dependent, dependent);
}

TEST_CASE("a dot product keeps sums of four in its loop, and adds the rest after it") {
  const std::string text = after(
      {hoist_reductions},
      "given a: const i8[]; given out: i32[]; for r in [0, 9] reduction {"
      "  out[0] = out[0] + reduce_add(i32x32(a[ramp(r*32, 1, 32)])*i32x32(a[ramp(r, 1, 32)])); }");
  CHECK(contains(text, "allocate out.partial: i32[8] stack"));
  CHECK(contains(text.substr(text.rfind('}')), "out[0] ="));
}

} // namespace
} // namespace sylvite::lowering
