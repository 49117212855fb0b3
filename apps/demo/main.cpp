// Steps 2 to 4 of `./dev demo`: sharpens a photograph, multiplies an int8 matrix by a vector, and
// holds both against plain C++.
#include "demo/assembly.h"
#include "demo/mat_vec.h"
#include "demo/plain.h"
#include "demo/sharpen.h"

#include <sylvite/benchmark.h>
#include <sylvite/image_io.h>

#include <fmt/core.h>

#include <cmath>
#include <random>
#include <span>

namespace sylvite::apps {
namespace {

struct Comparison {
  std::string name;
  bool is_identical;
  double plain_seconds = std::numeric_limits<double>::infinity();
  double one_thread_seconds = plain_seconds;
  double all_threads_seconds = plain_seconds;
};

double seconds_for(const std::function<void()>& run) {
  return Tools::benchmark(run, {.min_time = 0.02, .max_time = 0.02});
}

std::string duration(double seconds) {
  return seconds < 1e-3 ? fmt::format("{:.1f} us", seconds * 1e6)
                        : fmt::format("{:.1f} ms", seconds * 1e3);
}

/// The contenders take turns, so that a busy moment does not count against just one.
template <typename T>
Comparison compare(const std::string& name, const Buffer<T>& ours,
                   const std::function<void()>& run_ours,
                   const std::function<void(T*)>& run_plain) {
  Buffer<T> plain = Buffer<T>::make_with_shape_of(ours);
  run_plain(plain.data());
  Comparison result{name, std::equal(ours.begin(), ours.end(), plain.begin())};

  const auto improve = [](double& best, const auto& run) {
    best = std::min(best, seconds_for(run));
  };
  for (int round = 0; round < 3; ++round) {
    improve(result.plain_seconds, [&] { run_plain(plain.data()); });
    const int threads = Internal::JITSharedRuntime::set_num_threads(1);
    improve(result.one_thread_seconds, run_ours);
    Internal::JITSharedRuntime::set_num_threads(threads);
    improve(result.all_threads_seconds, run_ours);
  }
  return result;
}

template <typename Sample>
Comparison sharpen_photo(const Buffer<Sample>& photo, const std::string& path) {
  // Opacity, where there is any, is the last of two or four channels, and is kept as it is.
  const int colours = photo.channels() < 3 ? 1 : 3;
  const Buffer<Sample> input = photo.cropped(2, 0, colours);
  Buffer<Sample> result = photo.copy();
  const Buffer<Sample> output = result.cropped(2, 0, colours);

  const Target target = get_jit_target_from_environment();
  const ImageParam parameter(photo.type(), 3, "photo");
  const auto start = Tools::benchmark_now();
  const Callable callable = sharpen(parameter, target).compile_to_callable({parameter}, target);
  const double seconds = Tools::benchmark_duration_seconds(start, Tools::benchmark_now());
  fmt::print("   compiled a tiled, vectorized, parallel unsharp mask in {:.0f} ms\n",
             seconds * 1e3);

  callable(input, output);
  Tools::save_image(result, path);
  fmt::print("   wrote {}\n", path);
  return compare<Sample>(
      "sharpen", output, [&] { callable(input, output); },
      [&](Sample* out) {
        plain::sharpen(input.data(), out, photo.width(), photo.height(), colours);
      });
}

Comparison sharpen_file(const std::string& from, const std::string& to) {
  fmt::print("\n2. Sharpening a photograph\n");
  Buffer<> photo = Tools::load_image(from);
  if (photo.dimensions() == 2) photo.add_dimension();
  constexpr const char* kinds[] = {"grey", "grey and alpha", "RGB", "RGBA"};
  fmt::print("   read {}: {}x{}, {}-bit {}\n", from, photo.width(), photo.height(),
             photo.type().bits(), kinds[photo.channels() - 1]);
  return photo.type() == UInt(8) ? sharpen_photo<uint8_t>(photo, to)
                                 : sharpen_photo<uint16_t>(photo, to);
}

void print_loop(const char* target, const MultiplyLoop& loop) {
  constexpr size_t most_lines = 40;
  fmt::print("\n   The inner loop for {}:\n", target);
  const size_t shown = std::min(loop.lines.size(), most_lines);
  for (const std::string& line : std::span(loop.lines).first(shown)) fmt::print("     {}\n", line);
  if (shown < loop.lines.size()) fmt::print("       ... and {} more\n", loop.lines.size() - shown);
}

/// The scales are powers of two, so that every order of summing gives the same floats.
struct Operands {
  static constexpr int size = 1024;
  Buffer<int8_t> matrix{size, size}, packed{4, size, size / 4}, vector{size};
  Buffer<float> row_scale{size};
  float input_scale = 0.25f;

  Operands() {
    std::mt19937 random(1);
    for (Buffer<int8_t> operand : {matrix, vector})
      operand.for_each_value([&](int8_t& value) { value = static_cast<int8_t>(random()); });
    row_scale.for_each_value([&](float& value) { value = std::exp2f(random() % 8) / 64; });
    matrix.for_each_element([&](int k, int i) { packed(k % 4, i, k / 4) = matrix(k, i); });
  }
};

using Schedule = Func (MatVec::*)(const Target&);

std::function<void()> compile_mat_vec(Schedule schedule, const Operands& in,
                                      const Buffer<float>& out) {
  const Target host = get_jit_target_from_environment();
  MatVec mat_vec(Operands::size);
  const Callable code = (mat_vec.*schedule)(host).compile_to_callable(mat_vec.arguments(), host);
  return [=, &in] { code(in.packed, in.row_scale, in.vector, in.input_scale, out); };
}

void print_loops() {
  const auto loop_for = [](const Target& target) {
    MatVec mat_vec(Operands::size);
    return find_multiply_loop(mat_vec.in_integers(target), mat_vec.arguments(), target);
  };
  const Target host = get_jit_target_from_environment().without_feature(Target::JIT);
  const MultiplyLoop used = loop_for(host);
  fmt::print("   ran on {}\n   with `{}`{}\n", host.to_string(), used.instruction,
             used.is_dot_product ? "" : ", since this target has neither SDOT nor VNNI");
  for (const char* target : {"arm-64-linux-arm_dot_prod", "x86-64-linux-avx512_zen4"})
    print_loop(target, loop_for(Target(target)));
}

void print_gain(const std::function<void()>& in_integers, const std::function<void()>& in_floats) {
  const int threads = Internal::JITSharedRuntime::set_num_threads(1);
  double fast = std::numeric_limits<double>::infinity();
  double slow = fast;
  for (int round = 0; round < 10; ++round) {
    fast = std::min(fast, seconds_for(in_integers));
    slow = std::min(slow, seconds_for(in_floats));
  }
  Internal::JITSharedRuntime::set_num_threads(threads);
  fmt::print("\n   One thread takes {}, and {} without hoisting and retyping: {:.1f}x\n",
             duration(fast), duration(slow), slow / fast);
}

Comparison multiply() {
  fmt::print("\n3. Multiplying a {0}x{0} matrix by a vector, both scaled int8, written in floats\n",
             Operands::size);
  const Operands in;
  const Buffer<float> product(Operands::size), float_product(Operands::size);
  const auto in_integers = compile_mat_vec(&MatVec::in_integers, in, product);
  in_integers();
  print_loops();
  print_gain(in_integers, compile_mat_vec(&MatVec::in_floats, in, float_product));

  Comparison result = compare<float>("mat-vec", product, in_integers, [&](float* out) {
    plain::matrix_times_vector(in.matrix.data(), in.row_scale.data(), in.vector.data(),
                               in.input_scale, out, Operands::size);
  });
  result.is_identical &= std::equal(product.begin(), product.end(), float_product.begin());
  return result;
}

bool report(const std::vector<Comparison>& comparisons) {
  constexpr const char* row = "   {:<10}{:<11}{:>10}{:>22}{:>22}\n";
  fmt::print("\n4. Comparing with plain C++, built -O3 for this CPU, on one thread\n");
  fmt::print(row, "", "result", "plain C++", "Sylvite, 1 thread", "Sylvite, all threads");
  bool all_identical = true;
  for (const Comparison& c : comparisons) {
    const auto with_speed_up = [&](double seconds) {
      return fmt::format("{} {:5.1f}x", duration(seconds), c.plain_seconds / seconds);
    };
    fmt::print(row, c.name, c.is_identical ? "identical" : "DIFFERENT", duration(c.plain_seconds),
               with_speed_up(c.one_thread_seconds), with_speed_up(c.all_threads_seconds));
    all_identical &= c.is_identical;
  }
  return all_identical;
}

} // namespace
} // namespace sylvite::apps

int main(int argc, char** argv) try {
  using namespace sylvite::apps;
  if (argc != 3) {
    fmt::print(stderr, "usage: demo PHOTO.png SHARPENED.png\n");
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  return report({sharpen_file(argv[1], argv[2]), multiply()}) ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
