// Times each format's kernels beside ggml's, and checks that they agree.
#include "quantized/ggml/peer.h"
#include "quantized/ggml/read_bytes.h"
#include "quantized/kernel.h"

#include <sylvite/benchmark.h>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <map>
#include <random>
#include <thread>

namespace sylvite::quantized {
namespace {

struct Shape {
  std::string_view name;
  int rows;
  int depth;
  int columns;
  bool is_from_memory = false;
};

constexpr auto shapes = std::to_array<Shape>({
    {"small", 512, 1024, 1},
    {"large", 4096, 4096, 1},
    {"memory", 69632, 4096, 1, true}, // 160 MB at the least.
    {"32", 4096, 4096, 32},
    {"512", 4096, 4096, 512},
});

struct Options {
  std::vector<std::string> formats;
  std::vector<std::string> shapes;
  std::vector<int> threads{1, 2};
  int rounds = 9;
};

/// Quantizing is slow, so the matrix is a random sequence of some blocks that ggml has quantized.
std::vector<uint8_t> random_weights(const Format& format, const Shape& shape) {
  constexpr int distinct = 1024;
  const size_t size = format.block_bytes;
  std::vector<uint8_t> blocks(distinct * size);
  ggml_quantize_chunk(ggml_type_of(format), random_floats(format.block_size, distinct, 1).data(),
                      blocks.data(), 0, distinct, format.block_size, nullptr);
  std::minstd_rand random(2);
  const size_t bytes = shape.rows * format.row_bytes(shape.depth);
  std::vector<uint8_t> weights;
  weights.reserve(bytes);
  prefer_huge_pages(weights.data(), bytes);
  while (weights.size() < bytes) {
    const uint8_t* const block = &blocks[random() % distinct * size];
    weights.insert(weights.end(), block, block + size);
  }
  return weights;
}

struct Contender {
  std::function<void()> run;
  double seconds = std::numeric_limits<double>::infinity(); ///< Of its fastest run.

  /// Short runs are repeated, which fills the caches and wakes the threads.
  void take_turn() {
    constexpr double turn = 0.02;
    constexpr double shortest_sample = 100e-6;
    for (double spent = 0; spent < turn;) {
      const int calls = 1 + static_cast<int>(shortest_sample / seconds);
      const double each = Tools::benchmark(1, calls, run);
      seconds = std::min(seconds, each);
      spent += each * calls;
    }
  }
};

/// The weights and activations of one row of the table, in the hands of each side.
class Race {
public:
  Race(const Format& format, const Shape& shape)
      : format_(format), shape_(shape), kernel_(format), bytes_(random_weights(format, shape)),
        weights_(kernel_.load(bytes_, shape.rows, shape.depth)),
        activations_(random_floats(shape.depth, shape.columns, 3)),
        product_(shape.rows, shape.columns),
        paths_(PeerProduct::every_path(format, bytes_, shape.rows, activations_)) {
    kernel_.multiply(weights_, activations_, product_);
  }

  /// Prints the row, and gives how many times as fast as ggml we are.
  double run(int threads, int rounds) {
    Internal::JITSharedRuntime::set_num_threads(threads);
    const PeerThreads peer_threads(threads);
    Contender ours{[&] { kernel_.multiply(weights_, activations_, product_); }};
    Contender reading{[&] { read_bytes(bytes_, threads); }};
    std::vector<Contender> theirs;
    for (PeerProduct& path : paths_) {
      path.plan(peer_threads);
      theirs.push_back({[&path] { path.run(); }});
    }
    for (int round = 0; round < rounds; ++round) {
      ours.take_turn();
      std::this_thread::sleep_for(std::chrono::milliseconds(2)); // Until our threads stop polling.
      if (shape_.is_from_memory) reading.take_turn();
      for (Contender& path : theirs) path.take_turn();
      peer_threads.sleep();
    }

    const auto best = std::ranges::min_element(theirs, {}, &Contender::seconds);
    fmt::print("| {} | {} | {:.1f} | {:.1f} | {} | {:.2f} | {:.0e} |", format_.name, threads,
               1e6 * ours.seconds, 1e6 * best->seconds, paths_[best - theirs.begin()].path(),
               best->seconds / ours.seconds, checked_difference());
    if (shape_.is_from_memory) {
      fmt::print(" {:.1f} | {:.0f}% |", 1e6 * reading.seconds,
                 100 * reading.seconds / ours.seconds);
    }
    fmt::print("\n");
    std::fflush(stdout);
    return best->seconds / ours.seconds;
  }

private:
  double checked_difference() const {
    double greatest = 0;
    for (const PeerProduct& path : paths_) {
      greatest = std::max(greatest, path.checked_difference(product_));
    }
    return greatest;
  }

  const Format& format_;
  const Shape& shape_;
  Kernel kernel_;
  std::vector<uint8_t> bytes_;
  Weights weights_;
  Buffer<float> activations_;
  Buffer<float> product_;
  std::vector<PeerProduct> paths_;
};

void print_table(const Shape& shape, const Options& options) {
  fmt::print("\n{} rows of {} weights, {} column{}; microseconds\n\n", shape.rows, shape.depth,
             shape.columns, shape.columns == 1 ? "" : "s");
  fmt::print("| format | threads | Sylvite | ggml | its path | speed-up | difference |{}\n",
             shape.is_from_memory ? " reading | share |" : "");
  fmt::print("|---|---|---|---|---|---|---|{}\n", shape.is_from_memory ? "---|---|" : "");
  std::map<int, double> means;
  for (const std::string& name : options.formats) {
    Race race(*find_format(name), shape);
    for (const int threads : options.threads) {
      means.try_emplace(threads, 1).first->second *=
          std::pow(race.run(threads, options.rounds), 1.0 / options.formats.size());
    }
  }
  for (const auto& [threads, mean] : means) {
    fmt::print("| geometric mean | {} | | | | {:.2f} | |\n", threads, mean);
  }
}

template <typename Items>
std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

} // namespace
} // namespace sylvite::quantized

int main(int argc, char** argv) try {
  using namespace sylvite::quantized;
  Options options{names_of(formats()), names_of(shapes)};
  CLI::App app("Times quantized mat-vecs and mat-muls beside ggml's.");
  app.add_option("--format", options.formats, "Only these formats")
      ->check(CLI::IsMember(names_of(formats()), CLI::ignore_case));
  app.add_option("--shape", options.shapes, "Only these mat-vecs, or mat-muls of so many columns")
      ->check(CLI::IsMember(names_of(shapes)));
  app.add_option("--threads", options.threads, "The counts of threads (default: 1 2)")
      ->check(CLI::Range(1, 256));
  app.add_option("--rounds", options.rounds, "How many turns each side takes")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  ggml_log_set([](ggml_log_level, const char*, void*) {}, nullptr);
  fmt::print("{}\n", sylvite::get_jit_target_from_environment().to_string());
  for (const Shape& shape : shapes) {
    if (std::ranges::count(options.shapes, shape.name) != 0) print_table(shape, options);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
