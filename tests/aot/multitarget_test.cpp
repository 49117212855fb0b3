// Libraries that choose among targets when they run.
#include "aot/support.h"

#include <fmt/core.h>

namespace sylvite::testing {
namespace {

const Var x;

/// A library whose function `which` computes 100 times the position of its target, plus x.
void compile_numbered(const Workshop& shop, const std::vector<std::string>& names) {
  const std::vector<Target> targets(names.begin(), names.end());
  int position = 0;
  compile_multitarget("which",
                      {{OutputFileType::static_library, shop / "which.a"},
                       {OutputFileType::c_header, shop / "which.h"}},
                      targets, {}, [&](const std::string& name, const Target& target) {
                        Func f;
                        f(x) = x + 100 * position++;
                        return f.vectorize(x, 16).parallel(x).compile_to_module({}, name, target);
                      });
  shop.write("main.c", R"(
    #include "which.h"
    #include <stdio.h>
    int no_avx(int count, const uint64_t* words) {
      return count > 0 && !(words[halide_target_feature_avx / 64] >> halide_target_feature_avx % 64 & 1);
    }
    int main(int argc, char** argv) {
      if (argc > 1) halide_set_custom_can_use_target_features(no_avx);
      int values[64];
      halide_dimension_t dim = {0, 64, 1};
      halide_buffer_t out = {0, 0, (uint8_t*)values, 0, {halide_type_int, 32, 1}, 1, &dim};
      int code = which(&out) || which_argv((void*[]){&out});
      printf("%d", code || which_metadata()->num_arguments != 1 ? -1 : values[42]);
    })");
}

TEST_CASE("an x86 library runs the best code that the processor supports") {
  const Workshop shop;
  compile_numbered(shop, {"x86-64-linux-avx512_skylake", "x86-64-linux-avx2", "x86-64-linux-sse41",
                          "x86-64-linux"});
  shop.output_of("x86_64-linux-gnu-gcc -static main.c which.a -o main");
  const auto on = [&](const char* cpu, const char* argument = "") {
    return shop.output_of(fmt::format("qemu-x86_64 -cpu {} main {}", cpu, argument));
  };
  CHECK(on("Haswell") == "142");
  CHECK(on("Haswell", "custom") == "242");
  CHECK(on("SandyBridge") == "242");
  CHECK(on("Nehalem") == "242");
  CHECK(on("core2duo") == "342");
}

TEST_CASE("an AArch64 library uses dot products where there are any") {
  const Workshop shop;
  compile_numbered(shop, {"arm-64-linux-armv86a", "arm-64-linux-arm_dot_prod", "arm-64-linux"});
  shop.output_of("aarch64-linux-gnu-gcc -static main.c which.a -o main");
  CHECK(shop.output_of("qemu-aarch64 -cpu max main") == "42");
  CHECK(shop.output_of("qemu-aarch64 -cpu neoverse-n1 main") == "142");
  CHECK(shop.output_of("qemu-aarch64 -cpu cortex-a53 main") == "242");
}

TEST_CASE("the objects of several targets have Halide's names") {
  const Workshop shop;
  Func f("f");
  f(x) = x;
  f.compile_to_multitarget_object_files(
      shop / "f", {}, {Target("x86-64-linux-avx2"), Target("x86-64-linux")}, {"new", "old"});
  CHECK(shop.output_of("echo $(LC_ALL=C ls)") == "f-new.o f-old.o f.h f_runtime.o f_wrapper.o\n");
}

TEST_CASE("targets that cannot share a library are refused") {
  const Workshop shop;
  const auto listing = [&](const std::vector<std::string>& names) {
    return refusal_of([&] { compile_numbered(shop, names); });
  };
  CHECK(listing({}) == Mentions{"empty"});
  CHECK(listing({"host", "host"}) == Mentions{"twice"});
  CHECK(listing({"x86-64-linux", "arm-64-linux"}) == Mentions{"differ in architecture"});
  CHECK(listing({"host-user_context", "host"}) == Mentions{"differ in `user_context`"});
}

} // namespace
} // namespace sylvite::testing
