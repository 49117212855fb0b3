// What each writer of files does when the disk is full.
#include "frontend/support.h"
#include "halide_image_io.h"
#include "scratch_folder.h"

#include <sys/resource.h>

#include <csignal>

namespace sylvite::testing {
namespace {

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
    CHECK(contains(message, name));
    CHECK(folder.read(name) == "old");
    CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  };
  for (const char* name : {"a.png", "a.jpg", "a.ppm", "a.tiff", "a.npy", "a.mat", "a.tmp"}) {
    check(name, [](auto path) { Tools::save_image(random_buffer<uint8_t>({9, 9, 3}, 1), path); });
  }
  const Var x("x");
  Func stored("stored"), out("out");
  stored(x) = x;
  out(x) = stored(x) + stored(x + 1);
  check("a.o", [&](auto path) { out.compile_to_object(path, {}, "a"); });
  check("a.hlpipe", [&](auto path) { serialize_pipeline(out, path); });
  check("a.json", [&](auto path) {
    Func f;
    f(x) = x;
    Pipeline(f.set_estimates({{0, 99}}))
        .apply_autoscheduler(get_host_target(),
                             {"Sylvite", {{"budget_seconds", "0"}, {"save_schedule", path}}});
  });
  check("a.npy", [&](auto path) {
    stored.compute_root().debug_to_file(path);
    out.realize({80});
  });
}

} // namespace
} // namespace sylvite::testing
