#include "ir/algebra/auditor.h"
#include "ir/algebra/bounds_tracker.h"
#include "ir/algebra/cancel.h"
#include "workspace.h"

#include <sylvite/error.h>

namespace sylvite::testing {
namespace {

using doctest::Contains;
using Topic = Auditor::Topic;
using enum Context::Fact::Kind;

struct Audited : Workspace {
  Audited() { auditor.enter("guess"); }

  void equal(const char* e, const char* result) {
    auditor.check_equal(raw(e), raw(result), {&context});
  }
  void assume(const char* text) {
    const Expr condition = raw(text);
    context.add({Condition, innermost_symbol(condition), condition});
  }
  Interval between(const char* min, const char* max) {
    return {min ? raw(min) : Expr(), max ? raw(max) : Expr()};
  }

  const Symbol* const n = declare("n");
  const Symbol* const x = declare("x", types::exact, {}, 1);
  Context context{builder};
  Auditor auditor{builder};
};

TEST_CASE_FIXTURE(Audited, "a false claim is reported with its pass, facts and counterexample") {
  context.add({Loop, x, {}, between("0", "7")});
  equal("min(x, 7)", "x");
  CHECK_THROWS_WITH_AS(equal("min(x, 6)", "x"),
                       "internal error: `guess` made a false claim: `min(x, 6)` equals `x`\n"
                       "  given: x in [0, 7]\n"
                       "  counterexample: x = 7\n"
                       "  gives: `min(x, 6)` = 6, `x` = 7",
                       InternalError);
}

TEST_CASE_FIXTURE(Audited, "false simplifications are caught at extremes, in lanes and in loads") {
  for (const auto& [e, result] : Examples{
           {"x/2*2", "x"},
           {"min(x, 2000000000)", "x"},
           {"a:i32 < a + 1", "true"},
           {"b:u64*2/2", "b"},
           {"f:f32 == f", "true"},
           {"g:f32 + 0.0", "g"},
           {"r:real/3.0", "r*0.3333"},
           {"ramp(x*4, 1, 5)/4", "broadcast(x, 5)"},
           {"table:u8[x]", "table[x + 1]"},
       }) {
    INFO(std::string(e));
    const Expr before = raw(e);
    const Expr after = raw(result);
    CHECK_THROWS_WITH_AS(auditor.check_equal(before, after), Contains("counterexample"),
                         InternalError);
  }
}

TEST_CASE_FIXTURE(Audited, "rounding does not refute an identity of the real numbers") {
  equal("(r:real*0.1 + s:real) - s", "r*0.1");
  CHECK(auditor.tally(Topic::Simplification).claims == 1);
  CHECK(auditor.tally(Topic::Simplification).unsampled == 0);
}

TEST_CASE_FIXTURE(Audited, "a range or an alignment that is slightly wrong is caught") {
  const Expr e = raw("x % 4*6 + 1");
  auditor.check_facts(e, {1, 19, 6, 1});
  for (const Facts& facts : {Facts{2, 19}, {1, 18}, {1, 19, 12, 1}, {1, 19, 6, 0}}) {
    CHECK_THROWS_AS(auditor.check_facts(e, facts), InternalError);
  }
}

TEST_CASE_FIXTURE(Audited, "an interval that is too short by one is caught") {
  const Auditor::Range ranges[] = {{raw("x"), between("n", "n + 1000")}};
  const Expr e = raw("3 - x");
  auditor.check_interval(e, between("-997 - n", "3 - n"), ranges);
  for (const Interval& wrong :
       {between("-996 - n", nullptr), between(nullptr, "2 - n"), Interval::point(e)}) {
    CHECK_THROWS_WITH_AS(auditor.check_interval(e, wrong, ranges),
                         Contains("for x in [n, n + 1000]"), InternalError);
  }
}

TEST_CASE_FIXTURE(Audited, "a wrong direction is caught") {
  auditor.check_direction(raw("x/4"), x, Direction::Rising);
  CHECK_THROWS_AS(auditor.check_direction(raw("x/4"), x, Direction::Constant), InternalError);
  CHECK_THROWS_AS(auditor.check_direction(raw("x/4"), x, Direction::Falling), InternalError);
  CHECK_THROWS_WITH_AS(auditor.check_direction(raw("x*n"), x, Direction::Rising),
                       Contains("`x*n` never falls as x grows"), InternalError);
}

TEST_CASE_FIXTURE(Audited, "a solution that is off by one is caught, on the side that matters") {
  const Expr condition = raw("x*3 + 5000 <= n");
  const Solution wide{between(nullptr, "(n - 4999)/3"), raw("true")};
  const Solution narrow{between(nullptr, "(n - 5001)/3"), raw("true")};
  auditor.check_inner(condition, x, narrow);
  auditor.check_outer(condition, x, wide);
  CHECK_THROWS_AS(auditor.check_inner(condition, x, wide), InternalError);
  CHECK_THROWS_AS(auditor.check_outer(condition, x, narrow), InternalError);
}

TEST_CASE_FIXTURE(Audited, "a proof is tried at the edge of the conditions in scope") {
  assume("n == 123456");
  assume("x + 777 <= n");
  auditor.check_true(raw("x < 122680"), {&context});
  CHECK_THROWS_WITH_AS(auditor.check_true(raw("x < 122679"), {&context}),
                       Contains("x = 122679, n = 123456"), InternalError);
}

TEST_CASE_FIXTURE(Audited, "an equation between two variables is satisfied, with their own facts") {
  assume("0 <= n");
  assume("x*1000 == n");
  equal("max(x, 0)", "x");
  CHECK_THROWS_WITH_AS(equal("min(x, 0)", "x"), Contains("given: x*1000 == n"), InternalError);
}

TEST_CASE_FIXTURE(Audited, "a claim whose premises no sample satisfies is counted and shown") {
  context.add({Loop, x, {}, between("n", "n - 1")});
  equal("x", "0");
  CHECK(auditor.tally(Topic::Simplification).unsampled == 1);
  CHECK(auditor.report().find("no sample in `guess`: `x` equals `0`") != std::string::npos);
}

TEST_CASE_FIXTURE(Audited, "a false fact on a node is caught where the builder acts on it") {
  const Expr wrong = simplified("x*n");
  arena.learn(wrong, {.min = 0});
  CHECK_THROWS_AS(builder.max(wrong, builder.coordinate(0)), InternalError);
}

TEST_CASE_FIXTURE(Audited, "a binding that breaks the facts of its symbol is caught") {
  BoundsTracker tracker(builder);
  CHECK_THROWS_AS(tracker.bind(declare("size", types::exact, {.min = 0}), raw("n")), InternalError);
}

TEST_CASE("each analysis tells the auditor, which refutes nothing that they conclude") {
  std::map<Topic, int64_t> sampled;
  for (int seed = 0; seed < trials(60); ++seed) {
    RandomExpressions random(seed);
    Builder& builder = random.builder;
    const Auditor auditor(builder);
    const Symbol* const x = random.variable(types::exact, 0);
    const Expr n = builder.variable(random.variable(types::exact, 1));
    const Interval range{n, builder.add(n, 7)};
    builder.simplify(random.any(random.any_type(), 4));
    const Expr e = builder.simplify(random.coordinates(types::exact, 3));
    const Expr condition = builder.simplify(random.coordinates(types::boolean, 2));

    cancel_correlated(builder, e);
    direction(builder, e, x);
    solve_inner(builder, condition, x);
    solve_outer(builder, condition, x);
    IntervalAnalysis(builder, [&](const Symbol* symbol) {
      return symbol == x ? std::optional(range) : std::nullopt;
    })(e);
    BoundsTracker tracker(builder);
    tracker.enter_loop(x, range.min, range.max);
    tracker.assume(condition);
    tracker.simplify_with_context(e);
    tracker.find_constant_bound_aggressive(e, End::Upper);
    tracker.can_prove(builder.le(n, builder.variable(x)));

    for (const Topic topic : {Topic::Simplification, Topic::Range, Topic::Interval,
                              Topic::Direction, Topic::Solution, Topic::Proof}) {
      sampled[topic] += auditor.tally(topic).claims - auditor.tally(topic).unsampled;
    }
  }
  for (const auto& [topic, count] : sampled) CHECK(count >= 5);
}

} // namespace
} // namespace sylvite::testing
