// The quantized kernels for machines other than this one.
#include "quantized/schedule.h"
#include "reference.h"
#include "scratch_folder.h"
#include "text.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cstring>

namespace sylvite::quantized {
namespace {

using testing::occurrences;

/// Reads the type, the shape and the bytes of seven buffers, and writes the bytes of the last.
constexpr const char* driver = R"(
  #include <sylvite/abi.h>
  #include <stdio.h>
  #include <stdlib.h>
  int multiply_argv(void**);

  int main(void) {
    halide_buffer_t buffers[7];
    halide_dimension_t shapes[7][3];
    int threads = 2;
    void* arguments[8] = {&threads};
    size_t size;
    for (int i = 0; i < 7; ++i) {
      halide_buffer_t* buffer = arguments[i + 1] = &buffers[i];
      if (!fread(buffer, sizeof *buffer, 1, stdin) || !fread(&size, sizeof size, 1, stdin) ||
          !fread(buffer->dim = shapes[i], sizeof **shapes, buffer->dimensions, stdin) ||
          !fread(buffer->host = malloc(size), size, 1, stdin)) return 1;
    }
    return multiply_argv(arguments) || !fwrite(buffers[6].host, size, 1, stdout);
  })";

/// qemu has no VNNI, so this spells its instruction in AVX2, for one thread. It takes the low bits
/// of the unsigned bytes and then their top ones, so that nothing saturates.
constexpr const char* vpdpbusd_macro = R"(
  .data
  masks: .fill 32, 1, 127
         .fill 32, 1, 128
  ones:  .fill 16, 2, 1
  saved: .fill 96, 1, 0
  .macro dot signed, unsigned, sum
    vmovdqu \sum, saved(%rip)
    vmovdqu \unsigned, saved+32(%rip)
    vmovdqu \signed, \sum
    vmovdqu \sum, saved+64(%rip)
    .irp mask, 0, 32
      vmovdqu saved+32(%rip), \sum
      vpand masks+\mask(%rip), \sum, \sum
      vpmaddubsw saved+64(%rip), \sum, \sum
      vpmaddwd ones(%rip), \sum, \sum
      vpaddd saved(%rip), \sum, \sum
      vmovdqu \sum, saved(%rip)
    .endr
  .endm
  .text
)";

template <typename T>
std::string bytes_of(const T* first, size_t count = 1) {
  return {reinterpret_cast<const char*>(first), count * sizeof(T)};
}

template <typename T>
std::string describe(const Buffer<T>& buffer) {
  const halide_buffer_t* raw = buffer.raw_buffer();
  const size_t size = buffer.size_in_bytes();
  return bytes_of(raw) + bytes_of(&size) + bytes_of(raw->dim, raw->dimensions) +
         bytes_of(raw->host, size);
}

/// One format's pipeline as it is scheduled for a target, and some operands for it.
struct Trial : testing::ScratchFolder {
  Trial(std::string_view format, Work work, const std::string& target_name)
      : target(target_name), layout(*find_format(format), target), algorithm(layout),
        problem(layout.format, 70, 512, work == Work::MatVec ? 1 : tile_columns + 1),
        weights(layout, problem.bytes, problem.rows, problem.depth),
        product(problem.rows, problem.activations.height()) {
    schedule(algorithm, work, target);
    product.fill(0);
  }

  std::string assembly() {
    algorithm.product.compile_to_assembly(*this / "a.s", algorithm.arguments(), "multiply",
                                          target.with_feature(Target::NoRuntime));
    return read("a.s");
  }

  double error_under_qemu() {
    algorithm.product.compile_to_object(*this / "a.o", algorithm.arguments(), "multiply", target);
    return error_of_running("a.o", 2);
  }

  double error_without_vnni() {
    compile_standalone_runtime(*this / "runtime.o", target);
    std::string text = assembly();
    const std::string_view mnemonic = "{vex}\tvpdpbusd";
    REQUIRE(text.find(mnemonic) != std::string::npos);
    write("a.s", vpdpbusd_macro + testing::replaced(text, mnemonic, "dot"));
    return error_of_running("a.s runtime.o", 1);
  }

  double error_of_running(std::string_view files, int threads) {
    write("driver.c", driver);
    write("in", describe(problem.activations) + describe(weights.codes) + describe(weights.d) +
                    describe(weights.m) + describe(weights.group_d) + describe(weights.group_m) +
                    describe(product));
    const std::string command = fmt::format(
        "cd '{0}' && {1}-linux-gnu-gcc -static -I '{2}' driver.c {3} -o driver && "
        "HL_NUM_THREADS={4} qemu-{1} -cpu max driver <in >out",
        path(), target.arch == Target::ARM ? "aarch64" : "x86_64", ABI_FOLDER, files, threads);
    REQUIRE(std::system(command.c_str()) == 0);
    const std::string out = read("out");
    REQUIRE(out.size() == product.size_in_bytes());
    std::memcpy(product.data(), out.data(), out.size());
    return problem.error_of(product);
  }

  /// The layout and the schedule are the target's, but the instructions are this machine's.
  double error_here() {
    algorithm.product.compile_to_callable(algorithm.arguments())(
        2, problem.activations, weights.codes, weights.d, weights.m, weights.group_d,
        weights.group_m, product);
    return problem.error_of(product);
  }

  Target target;
  Layout layout;
  Algorithm algorithm;
  Problem problem;
  Weights weights;
  Buffer<float> product;
};

TEST_CASE("a mat-vec has one multiplying instruction for each vector of codes") {
  for (const auto& [target, mnemonic] : {std::pair{"x86-64-linux-avx2", "vpmaddubsw"},
                                         {"x86-64-linux-avx2-avxvnni", "vpdpbusd"},
                                         {"x86-64-linux-avx512_zen4", "vpdpbusd"},
                                         {"arm-64-linux-arm_dot_prod", "sdot"}}) {
    for (const std::string_view format : {"Q5_1", "Q8_0", "Q6_K"}) {
      INFO(format, " on ", std::string(target));
      Trial trial(format, Work::MatVec, target);
      const size_t vectors = streams * trial.layout.format.group_size / word_size;
      const int count = occurrences(trial.assembly(), mnemonic);
      CHECK(count >= vectors);
      CHECK(count <= vectors + 2); // These sum the activations.
    }
  }
}

TEST_CASE("a mat-mul keeps the range of the codes that it has unpacked") {
  const std::string assembly = Trial("Q4_K", Work::MatMul, "x86-64-linux-avx2").assembly();
  CHECK(occurrences(assembly, "vpmaddubsw") >= 2 * 2 * tile_columns);
  CHECK(occurrences(assembly, "vpmullw") == 0);
}

TEST_CASE("an unrolled tile of integer sums stays in registers") {
  constexpr int rows = 16, columns = 4, words = 8;
  ImageParam a(UInt(8), 3), b(Int(8), 2);
  a.dim(0).set_bounds(0, 4).dim(1).set_bounds(0, rows).set_stride(4);
  a.dim(2).set_min(0).set_stride(4 * rows);
  const Var row, column, lane;
  const RDom r(0, 4, 0, words);
  Func dot, out;
  dot(row, column) += cast<int>(a(r.x, row, r.y) & 127) * b(4 * r.y + r.x, column);
  out(row, column) = dot(row, column);
  out.bound(row, 0, rows).bound(column, 0, columns).vectorize(row, 8).unroll(row).unroll(column);
  dot.compute_root().vectorize(row, 8).unroll(row).unroll(column);
  Stage update = dot.update().split(row, row, lane, 8).reorder(r.x, lane, row, column, r.y);
  update.atomic().vectorize(r.x).vectorize(lane).unroll(row).unroll(column).unroll(r.y);

  const testing::ScratchFolder folder;
  out.compile_to_assembly(folder / "a.s", {a, b}, "f", Target("x86-64-linux-avx2-no_runtime"));
  const std::string assembly = folder.read("a.s");
  CHECK(occurrences(assembly, "vpmaddubsw") == 2 * columns * words);
  CHECK(occurrences(assembly, "32-byte Spill") == 0);
}

TEST_CASE("a mat-vec prefetches each line of codes, with no loop to do it") {
  const std::string assembly = Trial("Q4_0", Work::MatVec, "x86-64-linux-avx2").assembly();
  CHECK(occurrences(assembly, "prefetcht0") == 2 * streams);
}

TEST_CASE("a mat-mul for i8mm has one matrix instruction for each square of sums") {
  const std::string assembly = Trial("Q4_0", Work::MatMul, "arm-64-linux-armv86a").assembly();
  CHECK(occurrences(assembly, "smmla") == 32);
}

TEST_CASE("products are right under qemu") {
  for (const auto& [target, format, work] :
       {std::tuple{"arm-64-linux-arm_dot_prod", "Q4_0", Work::MatVec},
        {"arm-64-linux-arm_dot_prod", "Q8_0", Work::MatMul},
        {"arm-64-linux-arm_dot_prod", "Q4_K", Work::MatMul},
        {"arm-64-linux-armv86a", "Q4_K", Work::MatVec},
        {"arm-64-linux-armv86a", "Q5_1", Work::MatMul},
        {"arm-64-linux-armv86a", "Q6_K", Work::MatMul},
        {"arm-64-linux-armv86a", "Q8_0", Work::MatMul},
        {"arm-64-linux", "Q5_0", Work::MatVec},
        {"x86-64-linux-sse41", "Q8_0", Work::MatVec},
        {"x86-64-linux-avx2", "Q4_1", Work::MatMul}}) {
    INFO(std::string(format), " on ", std::string(target));
    CHECK(Trial(format, work, target).error_under_qemu() < tolerance);
  }
}

TEST_CASE("the code for AVX-VNNI is right when other instructions stand in for its own") {
  const std::string target = "x86-64-linux-avx2-avxvnni";
  CHECK(Trial("Q5_0", Work::MatVec, target).error_without_vnni() < tolerance);
  CHECK(Trial("Q8_0", Work::MatMul, target).error_without_vnni() < tolerance);
}

TEST_CASE("the layout and the schedule for AVX-512 give the right products") {
  CHECK(Trial("Q8_0", Work::MatVec, "x86-64-linux-avx512_zen4").error_here() < tolerance);
  CHECK(Trial("Q6_K", Work::MatMul, "x86-64-linux-avx512_zen4").error_here() < tolerance);
}

// It takes too long for every run: `--no-skip` asks for it.
TEST_CASE("every format is right on every target" * doctest::skip()) {
  for (const Format& format : formats()) {
    for (const Work work : {Work::MatVec, Work::MatMul}) {
      INFO(std::string(format.name), work == Work::MatVec ? " mat-vec" : " mat-mul");
      for (const std::string target : {"arm-64-linux-arm_dot_prod", "arm-64-linux-armv86a"}) {
        CHECK_MESSAGE(Trial(format.name, work, target).error_under_qemu() < tolerance, target);
      }
      CHECK(Trial(format.name, work, "x86-64-linux-avx2-avxvnni").error_without_vnni() < tolerance);
      CHECK(Trial(format.name, work, "x86-64-linux-avx512_zen4").error_here() < tolerance);
    }
  }
}

} // namespace
} // namespace sylvite::quantized
