// The cache of JIT code on disk.
#include "frontend/support.h"
#include "scratch_folder.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <map>

namespace sylvite::testing {
namespace {

HalideExtern_1(int, given, int);

struct Cache : ScratchFolder {
  Cache() { setenv("SYLVITE_JIT_CACHE", (*this / "new/cache").c_str(), 1); }
  ~Cache() { unsetenv("SYLVITE_JIT_CACHE"); }

  /// An entry that is written again gets another inode.
  std::map<std::string, ino_t> entries() const {
    std::map<std::string, ino_t> all;
    for (const auto& file : std::filesystem::directory_iterator(*this / "new/cache")) {
      struct stat status{};
      REQUIRE(stat(file.path().c_str(), &status) == 0);
      if (file.path().extension() == ".timestamp") continue;
      all["new/cache/" + file.path().filename().string()] = status.st_ino;
    }
    return all;
  }
};

/// Compiles a new pipeline, which is the same for the same arguments, and says if it is right.
bool scales(int factor, int lanes = 4, const Target& target = get_jit_target_from_environment()) {
  const Buffer<int> data = uniform_buffer<int>({16}, -99, 99, factor);
  const ImageParam in(Int(32), 1, "in");
  const Var x("x"), inner("inner");
  Func f("f");
  f(x) = in(x)*factor;
  f.split(x, x, inner, lanes).vectorize(inner);
  const Buffer<int> out(16);
  f.compile_to_callable({in}, target)(data, out);
  return std::equal(data.begin(), data.end(), out.begin(),
                    [&](int a, int b) { return a * factor == b; });
}

TEST_CASE("code is reused unless the algorithm, the schedule or the target differs") {
  const Cache cache;
  CHECK(scales(3));
  const auto first = cache.entries();
  CHECK(first.size() == 1);
  CHECK(scales(3));
  CHECK(cache.entries() == first);

  CHECK(scales(5));
  CHECK(scales(3, 8));
  const Target host = get_host_target();
  CHECK(scales(3, 4, Target(host.os, host.arch, host.bits, {Target::NoAsserts})));
  CHECK(cache.entries().size() == 4);
}

TEST_CASE("reused code calls the extern functions that it is given now") {
  const Cache cache;
  for (int (*function)(int) : {+[](int x) { return x + 1; }, +[](int x) { return x * 7; }}) {
    const Var x("x");
    Func out("out");
    out(x) = given(x);
    Pipeline pipeline(out);
    pipeline.set_jit_externs({{"given", JITExtern(function)}});
    check_values<int>(pipeline.realize({5}), function);
  }
  CHECK(cache.entries().size() == 1);
}

TEST_CASE("a damaged entry is made again") {
  const Cache cache;
  REQUIRE(scales(5));
  const std::string other = cache.read(cache.entries().begin()->first);
  std::filesystem::remove(cache / cache.entries().begin()->first);
  REQUIRE(scales(3));
  const std::string name = cache.entries().begin()->first;
  const std::string whole = cache.read(name);
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& damaged :
       {std::string(), whole.substr(0, 20), whole.substr(0, whole.size() - 1), flipped, other}) {
    cache.write(name, damaged);
    CHECK(scales(3));
    CHECK((cache.read(name) == whole));
  }
}

TEST_CASE("threads and processes may fill one cache at once") {
  const Cache cache;
  const auto in_threads = [] {
    std::vector<std::future<bool>> results;
    for (int i = 0; i < 4; ++i) {
      results.push_back(std::async(std::launch::async, [i] { return scales(2 + i % 2); }));
    }
    return std::ranges::all_of(results, [](auto& result) { return result.get(); });
  };
  const pid_t child = fork();
  if (child == 0) _exit(in_threads() ? 0 : 1);
  CHECK(in_threads());
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  CHECK(cache.entries().size() == 2);
}

TEST_CASE("a folder that cannot be made costs only the cache") {
  const Cache cache;
  cache.write("new", "a file");
  CHECK(scales(3));
}

} // namespace
} // namespace sylvite::testing
