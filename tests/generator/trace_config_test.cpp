#include "halide_trace_config.h"

#include <doctest/doctest.h>

TEST_CASE("a trace tag has each field as one word, and each list after its length") {
  Halide::Trace::FuncConfig func;
  func.pos = {3, 4};
  func.strides = {{1, 0}, {0, 2}};
  func.max = 9;
  func.labels = {{"an input"}};
  CHECK(func.to_trace_tag() ==
        "htv_func_config: -1 -1 -1 3 4 2 1 0 0 2 -2 nan 9 1 an\\x20input 0 0 0 1 -1 4294967295");

  Halide::Trace::GlobalConfig all;
  all.auto_layout = true;
  CHECK(all.to_trace_tag() ==
        "htv_global_config: 1920 1080 1 2 250 10000 1 -1 -1 32 32 4294967295");
}
