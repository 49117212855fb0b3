// Pipelines that fail as they run.
#include "frontend/support.h"

#include <atomic>

namespace {

/// Counts the allocations and the extern calls of a run, and fails one of them.
struct Faults : sylvite::JITUserContext {
  explicit Faults(int victim) : steps_left(victim) {
    handlers.custom_malloc = [](JITUserContext* context, size_t bytes) -> void* {
      auto& self = *static_cast<Faults*>(context);
      if (self.strikes()) return nullptr;
      ++self.live_blocks;
      return std::aligned_alloc(128, (bytes + 127) / 128 * 128);
    };
    handlers.custom_free = [](JITUserContext* context, void* memory) {
      --static_cast<Faults*>(context)->live_blocks;
      std::free(memory);
    };
  }

  bool strikes() { return steps_left-- == 0; }

  std::atomic<int> steps_left;
  std::atomic<int> live_blocks = 0;
};

} // namespace

extern "C" int unreliable_copy(Faults* faults, halide_buffer_t* from, halide_buffer_t* to) {
  if (faults->strikes()) return 7;
  if (from->is_bounds_query()) {
    std::copy_n(to->dim, to->dimensions, from->dim);
  } else if (!to->is_bounds_query()) {
    Halide::Runtime::Buffer<int>(*to).copy_from(Halide::Runtime::Buffer<int>(*from));
  }
  return 0;
}

namespace sylvite::testing {
namespace {

const Var x("x"), y("y"), yi("yi");

struct Stages {
  Stages() {
    first(x, y) = require(y != bad_row, 3 * x + y, "bad row");
    copy.define_extern("unreliable_copy", {user_context_value(), first}, Int(32), {x, y});
    second(x, y) = copy(x, y) + copy(x, y + 1);
    out(x, y) = second(x, y) + second(x + 1, y + 1);
    for (Func stored : {first, copy, second}) stored.compute_root().store_in(MemoryType::Heap);
    out.split(y, y, yi, 4);
  }

  Param<int> bad_row{"bad_row", -1};
  Func first{"first"}, copy{"copy"}, second{"second"}, out{"out"};
};

const std::function<void(Stages&)> concurrent_schedules[] = {
    [](Stages& s) {
      for (Func f : {s.first, s.copy, s.second}) f.compute_at(s.out, yi);
      s.out.parallel(y).parallel(yi);
      s.first.parallel(y);
    },
    [](Stages& s) {
      for (Func f : {s.first, s.copy, s.second}) f.async();
      s.first.parallel(y);
    },
    [](Stages& s) {
      s.out.parallel(y);
      s.second.store_at(s.out, y).compute_at(s.out, yi).fold_storage(y, 4).async();
      s.copy.compute_at(s.second, y).async();
      s.first.compute_at(s.second, y).parallel(y);
    },
    [](Stages& s) {
      s.first.compute_at(s.out, y).hoist_storage_root().ring_buffer(2).async();
      s.copy.compute_at(s.out, y);
      s.second.compute_at(s.out, yi);
      s.out.parallel(yi);
    }};

TEST_CASE("whichever allocation, extern call or task fails, the run says where and frees all") {
  const int threads = Internal::JITSharedRuntime::set_num_threads(4);
  for (const auto& schedule : concurrent_schedules) {
    Stages stages;
    schedule(stages);
    Buffer<int> result(5, 12);
    const auto run = [&](Faults& faults) {
      const std::string message =
          message_of<RuntimeError>([&] { stages.out.realize(&faults, result); });
      CHECK(faults.live_blocks == 0);
      return message;
    };
    for (int row = 0; row < 14; ++row) {
      stages.bad_row.set(row);
      Faults none(-1);
      CHECK(contains(run(none), "bad row"));
    }
    stages.bad_row.set(-1);
    for (int victim = 0;; ++victim) {
      Faults faults(victim);
      const std::string message = run(faults);
      if (faults.steps_left >= 0) break;
      INFO(message);
      CHECK(message.starts_with(__FILE__ ":"));
      CHECK((message.ends_with("out of memory") || message.ends_with("returned 7")));
    }
    check_values<int>(result, [](int i, int j) { return 12 * i + 4 * j + 10; });
  }
  Internal::JITSharedRuntime::set_num_threads(threads);
}

} // namespace
} // namespace sylvite::testing
