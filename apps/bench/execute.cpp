// Runs builds of one pipeline from shared libraries, on random data of the estimated sizes.
//
//   bench_execute NAME LIBRARY                prints the bytes by which a call grows the process
//   bench_execute NAME LIBRARY OTHER SECONDS  lets the two take turns, on the same buffers
//
// The second form prints the least seconds of each, by the wall clock and on the processors, and
// then the greatest difference between their outputs, as a fraction of the greatest output.
#include "HalideBuffer.h"
#include "bench/stopwatch.h"

#include <cmath>
#include <cstdio>
#include <deque>
#include <fstream>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <dlfcn.h>
#include <malloc.h>

namespace {

using Halide::Runtime::Buffer;

class Library {
public:
  Library(const std::string& name, const char* path)
      : handle_(dlopen(path, RTLD_NOW | RTLD_LOCAL)), call_(find<int(void**)>(name + "_argv")),
        metadata_(find<const halide_filter_metadata_t*()>(name + "_metadata")()) {}

  std::span<const halide_filter_argument_t> parameters() const {
    return {metadata_->arguments, static_cast<size_t>(metadata_->num_arguments)};
  }

  void call(std::vector<void*>& arguments) const {
    if (call_(arguments.data()) != 0) throw std::runtime_error("the pipeline failed");
  }

private:
  template <typename Function>
  Function* find(const std::string& symbol) const {
    void* const address = handle_ ? dlsym(handle_, symbol.c_str()) : nullptr;
    if (!address) throw std::runtime_error(dlerror());
    return reinterpret_cast<Function*>(address);
  }

  void* handle_;
  int (*call_)(void**);
  const halide_filter_metadata_t* metadata_;
};

/// Calls `visit` with the span of a dense buffer's elements.
void with_elements(Buffer<>& buffer, auto visit) {
  const auto visit_as = [&]<typename T>(T) {
    if (buffer.type() != halide_type_of<T>()) return false;
    visit(std::span(static_cast<T*>(buffer.data()), buffer.number_of_elements()));
    return true;
  };
  const auto visit_any = [&](auto... types) { return (visit_as(types) || ...); };
  if (!visit_any(float{}, uint8_t{}, int8_t{}, uint16_t{}, int16_t{}, int32_t{}))
    throw std::runtime_error("a buffer's elements have a type that the benchmark does not fill");
}

/// The floats of `input` are from 0 to 1. Others are weights, small enough for a deep network.
void randomize(Buffer<>& buffer, const std::string& name, std::minstd_rand& random) {
  const float low = name == "input" ? 0.0F : -0.35F, high = name == "input" ? 1.0F : 0.35F;
  with_elements(buffer, [&]<typename T>(std::span<T> elements) {
    std::uniform_real_distribution<float> real(low, high);
    for (T& element : elements)
      element =
          std::is_integral_v<T> ? static_cast<T>(random() >> 8) : static_cast<T>(real(random));
  });
}

struct Arguments {
  std::deque<Buffer<>> buffers; ///< The output is the last.
  std::vector<void*> addresses;

  explicit Arguments(const Library& library) {
    std::minstd_rand random(1);
    for (const halide_filter_argument_t& parameter : library.parameters()) {
      if (parameter.kind == halide_argument_kind_input_scalar) {
        addresses.push_back(const_cast<halide_scalar_value_t*>(parameter.scalar_estimate));
        continue;
      }
      std::vector<int> extents(parameter.dimensions);
      for (int dimension = 0; dimension < parameter.dimensions; ++dimension)
        extents[dimension] = static_cast<int>(*parameter.buffer_estimates[2 * dimension + 1]);
      randomize(buffers.emplace_back(parameter.type, extents), parameter.name, random);
      addresses.push_back(buffers.back().raw_buffer());
    }
  }

  /// What one call writes. A library that skipped an element could not borrow another's value.
  std::vector<double> output_of(const Library& library) {
    std::vector<double> values;
    with_elements(buffers.back(), [](auto elements) { std::ranges::fill(elements, 0); });
    library.call(addresses);
    with_elements(buffers.back(), [&](auto all) { values.assign(all.begin(), all.end()); });
    return values;
  }
};

double relative_difference(const std::vector<double>& one, const std::vector<double>& other) {
  double difference = 0, magnitude = 0;
  for (size_t at = 0; at < one.size(); ++at) {
    if (!std::isfinite(one[at] - other[at])) return INFINITY;
    difference = std::max(difference, std::abs(one[at] - other[at]));
    magnitude = std::max(magnitude, std::abs(other[at]));
  }
  return difference / magnitude;
}

long resident_data_bytes() {
  std::ifstream pages("/proc/self/smaps_rollup");
  for (std::string word; pages >> word && word != "Anonymous:";) {
  }
  long kibibytes = 0;
  pages >> kibibytes;
  return kibibytes * 1024;
}

/// The system's own count of the peak is approximate. So the C library is told to give no page
/// back, and the pages are counted afterwards.
void weigh(const Library& library) {
  Arguments arguments(library);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  const long before = resident_data_bytes();
  library.call(arguments.addresses);
  std::printf("%ld\n", resident_data_bytes() - before);
}

void race(const Library& one, const Library& other, double seconds) {
  Arguments arguments(one);
  const double difference =
      relative_difference(arguments.output_of(one), arguments.output_of(other));
  apps::Stopwatch watches[2];
  // Each has two calls in a row, since the first may meet the other's threads before they sleep.
  for (int turn = 0; turn % 4 != 0 || watches[0].total() + watches[1].total() < seconds; ++turn) {
    const int side = turn / 2 % 2;
    watches[side].time([&] { (side == 0 ? one : other).call(arguments.addresses); });
  }
  std::printf("%s %s %g\n", watches[0].least().c_str(), watches[1].least().c_str(), difference);
}

} // namespace

int main(int argc, char** argv) try {
  if (argc == 3) {
    weigh({argv[1], argv[2]});
  } else if (argc == 5) {
    race({argv[1], argv[2]}, {argv[1], argv[3]}, std::stod(argv[4]));
  } else {
    std::fputs("usage: bench_execute NAME LIBRARY [OTHER SECONDS]\n", stderr);
    return 2;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
