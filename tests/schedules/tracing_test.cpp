// The events that a traced pipeline reports.
#include "frontend/support.h"

namespace sylvite::testing {
namespace {

const Var x("x"), y("y");

TEST_CASE("tracing reports spans and accesses in order, with their parents") {
  static std::string log;
  static int next_id = 0;
  Func g("g");
  Func f("f");
  g(x) = x + 5;
  f(x) = g(x);
  g.compute_root().trace_realizations().trace_stores().trace_loads();
  f.jit_handlers().custom_trace = [](JITUserContext*, const halide_trace_event_t* event) {
    log += std::to_string(event->event) + "<" + std::to_string(event->parent_id);
    if (event->value) log += "=" + std::to_string(*static_cast<const int*>(event->value));
    log += " ";
    return ++next_id;
  };
  f.realize({1});
  CHECK(log == "8<0 10<1 2<1 4<3 1<4=5 5<4 6<3 0<7=5 7<7 3<3 9<1 ");
}

TEST_CASE("a traced vector is one event, and a guarded tail has one for each point") {
  static std::string log;
  Func f;
  f(x, y) = x * 10;
  f.vectorize(x, 4, TailStrategy::GuardWithIf).trace_stores();
  f.jit_handlers().custom_trace = [](JITUserContext*, const halide_trace_event_t* event) {
    if (event->event != halide_trace_store) return 0;
    CHECK(event->dimensions == 2 * event->type.lanes);
    for (int lane = 0; lane < event->type.lanes; ++lane) {
      CHECK(static_cast<const int*>(event->value)[lane] == event->coordinates[lane] * 10);
      log += std::to_string(event->coordinates[lane]);
    }
    log += " ";
    return 0;
  };
  f.realize({10, 1});
  CHECK(log == "0123 4567 8 9 ");
}

TEST_CASE("tracing does not change a vectorized reduction") {
  const RDom r(0, 16);
  Func f;
  f(x) = 0;
  f(x) += r + x;
  f.trace_stores().update().atomic().vectorize(r, 4);
  f.jit_handlers().custom_trace = [](JITUserContext*, const halide_trace_event_t*) { return 0; };
  check_values<int>(f.realize({3}), [](int i) { return 120 + 16 * i; });
}

} // namespace
} // namespace sylvite::testing
