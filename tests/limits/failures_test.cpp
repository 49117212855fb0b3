// Pipelines that fail as they run, buffers at the edges of what is possible, and a full disk.
#include "frontend/support.h"
#include "halide_image_io.h"
#include "scratch_folder.h"

#include <sys/mman.h>
#include <sys/resource.h>

#include <atomic>
#include <csignal>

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

const Var x("x"), y("y"), xi("xi"), yi("yi");

bool is_from_this_file(const std::string& message) {
  return message.starts_with(__FILE__ ":");
}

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
      CHECK(mentions(run(none), "bad row"));
    }
    stages.bad_row.set(-1);
    for (int victim = 0;; ++victim) {
      Faults faults(victim);
      const std::string message = run(faults);
      if (faults.steps_left >= 0) break;
      INFO(message);
      CHECK(is_from_this_file(message));
      CHECK((message.ends_with("out of memory") || message.ends_with("returned 7")));
    }
    check_values<int>(result, [](int i, int j) { return 12 * i + 4 * j + 10; });
  }
  Internal::JITSharedRuntime::set_num_threads(threads);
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
  CHECK(mentions(message_of<RuntimeError>([&] { first.realize({3}); }), "`values` is too small"));
}

TEST_CASE("a region past the range of int is refused by name for an input, and stored for a Func") {
  Blur blur;
  Buffer<int> last(4, 4);
  last.set_min(INT32_MAX - 3, INT32_MAX - 3);
  CHECK(mentions(message_of<RuntimeError>([&] { blur.out.infer_input_bounds(last); }),
                 "input `in` is needed at coordinates"));
  blur.in.set(last.copy());
  CHECK(mentions(message_of<RuntimeError>([&] { blur.out.realize(last); }),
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
  CHECK(mentions(message_of<RuntimeError>([&] { fill.realize(vast); }), "`fill` spans 2^31"));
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
  CHECK(mentions(message, "`stored` needs 10000400004 bytes"));

  Func cube("cube");
  cube(x, y, xi) = 0;
  message = message_of<RuntimeError>([&] { cube.realize({50'000, 50'000, 2}); });
  CHECK(is_from_this_file(message));
  CHECK(mentions(message, "`cube`"));
}

/// While it lives, a write past a file's first bytes fails, as it would on a full disk.
class FullDisk {
public:
  FullDisk() {
    getrlimit(RLIMIT_FSIZE, &usual_);
    const rlimit small{40, usual_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
  }
  FullDisk(const FullDisk&) = delete;
  FullDisk& operator=(const FullDisk&) = delete;
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &usual_);
    std::signal(SIGXFSZ, handler_);
  }

private:
  rlimit usual_{};
  void (*handler_)(int) = std::signal(SIGXFSZ, SIG_IGN);
};

TEST_CASE("on a full disk, each writer names its file and leaves the folder as it was") {
  const auto check = [](const std::string& name, const std::function<void(std::string)>& write) {
    const ScratchFolder folder;
    const std::string path = folder.write(name, "old");
    const std::string message = message_of<Error>([&] {
      const FullDisk full;
      write(path);
    });
    INFO(name, ": ", message);
    CHECK(mentions(message, name));
    CHECK(folder.read(name) == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  };
  for (const char* name : {"a.png", "a.jpg", "a.ppm", "a.tiff", "a.npy", "a.mat", "a.tmp"}) {
    check(name, [](auto path) { Tools::save_image(random_buffer<uint8_t>({9, 9, 3}, 1), path); });
  }
  Blur blur;
  check("a.o", [&](auto path) { blur.out.compile_to_object(path, {blur.in}, "a"); });
  check("a.hlpipe", [&](auto path) { serialize_pipeline(blur.out, path); });
  check("a.json", [](auto path) {
    Func f;
    f(x) = x;
    Pipeline(f.set_estimates({{0, 99}}))
        .apply_autoscheduler(get_host_target(),
                             {"Sylvite", {{"budget_seconds", "0"}, {"save_schedule", path}}});
  });
  check("a.npy", [&](auto path) {
    blur.in.set(random_buffer<int>({9, 9}, 1));
    blur.wide.compute_root().debug_to_file(path);
    blur.out.realize({8, 8});
  });
}

} // namespace
} // namespace sylvite::testing
