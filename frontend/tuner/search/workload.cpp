#include "frontend/tuner/search/workload.h"

#include "frontend/terms.h"
#include "frontend/tuner/analysis/work.h"

#include <cstring>
#include <random>

namespace sylvite::tuner {
namespace {

/// Rounding can tip a comparison, and so change a few points by any amount.
constexpr double share_of_outliers = 1e-4;

/// Integers of 32 bits and more are small, since they are often indices or get multiplied.
void randomize(Runtime::Buffer<>& buffer, ir::Type type, std::mt19937_64& random) {
  std::vector<uint64_t> choices(1 << 12);
  for (uint64_t& bits : choices) {
    const double fraction = static_cast<double>(random() >> 11) * 0x1p-53;
    const uint64_t mask = type.is_bool() ? 1 : type.bits >= 32 ? 0xFF : 0xFFFF;
    bits = type.is_floating() ? ir::Scalar::of_float(type, fraction).bits() : random() & mask;
  }
  auto* const bytes = static_cast<std::byte*>(buffer.begin());
  for (size_t at = 0; at < buffer.size_in_bytes(); at += type.bytes()) {
    std::memcpy(bytes + at, &choices[random() % choices.size()], type.bytes());
  }
}

/// A longer sum rounds more, in whatever order it is taken.
double tolerance_for(const Graph& graph) {
  double tolerance = 0;
  for (const Step& step : graph.steps) {
    const Function& function = *graph.nodes[step.node].function;
    if (function.external || !read_work(graph, step, {}).has_floats) continue;
    const double terms = step.iterations(step.ordered);
    const ir::Type type = function.types[0];
    const double least = type.is_floating() && type.bits == 16 ? 3e-2 : 1e-3;
    tolerance = std::max(tolerance, std::min(least + terms * 0x1p-26, 0.5));
  }
  return tolerance;
}

double number_at(const std::byte* place, ir::Type type) {
  uint64_t bits = 0;
  std::memcpy(&bits, place, type.bytes());
  if (type == ir::types::f32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  const ir::Scalar value = ir::Scalar::of_bits(type, bits);
  return type.is_floating() ? value.floating : static_cast<double>(value.integer);
}

} // namespace

Workload::Workload(const Graph& graph, uint64_t seed) : tolerance_(tolerance_for(graph)) {
  std::mt19937_64 random(seed);
  const Estimates& estimates = graph.estimates();
  for (const auto& parameter : graph.reach().parameters()) {
    const void*& address = addresses_[parameter.get()];
    if (parameter->kind == Parameter::Kind::Scalar) {
      address = &scalars_.emplace_back(estimates.value_of(*parameter).bits());
      continue;
    }
    const Shape& shape = estimates.shape_of(*parameter);
    const auto same = [](const auto& a, const auto& b) {
      return a.min == b.min && a.extent == b.extent;
    };
    const halide_buffer_t* const bound = parameter->bound.get();
    if (bound && bound->host && std::equal(shape.begin(), shape.end(), bound->dim, same)) {
      address = bound;
      continue;
    }
    Runtime::Buffer<>& buffer = add_buffer(*parameter, shape);
    address = buffer.raw_buffer();
    randomize(buffer, parameter->type, random);
    if (parameter->kind == Parameter::Kind::Output) {
      outputs_.push_back({parameter->name, parameter->type, buffer,
                          std::make_unique<SharedMemory>(buffer.size_in_bytes())});
    }
  }
}

Runtime::Buffer<>& Workload::add_buffer(const Parameter& parameter, const Shape& shape) {
  Runtime::Buffer<>& buffer = buffers_.emplace_back(public_type(parameter.type), nullptr,
                                                    static_cast<int>(shape.size()), shape.data());
  buffer.allocate();
  return buffer;
}

void Workload::expect_outputs() const {
  for (const Output& output : outputs_) {
    std::memcpy(output.expected->data(), output.buffer.begin(), output.buffer.size_in_bytes());
  }
}

std::string Workload::difference() const {
  for (const Output& output : outputs_) {
    if (std::string text = difference(output); !text.empty()) return text;
  }
  return {};
}

std::string Workload::difference(const Output& output) const {
  const auto* const actual = static_cast<const std::byte*>(output.buffer.begin());
  const std::byte* const expected = output.expected->data();
  const size_t size = output.buffer.size_in_bytes(), step = output.type.bytes();
  if (std::memcmp(actual, expected, size) == 0) return {};

  double greatest = 0;
  for (size_t at = 0; at < size; at += step) {
    const double value = std::abs(number_at(expected + at, output.type));
    if (std::isfinite(value)) greatest = std::max(greatest, value);
  }
  const double allowed = tolerance_ * greatest + (output.type.is_integer() ? 1 : 0);
  size_t count = 0, first = 0;
  for (size_t at = 0; at < size; at += step) {
    if (std::memcmp(actual + at, expected + at, step) == 0) continue;
    const double got = number_at(actual + at, output.type),
                 wanted = number_at(expected + at, output.type);
    // Outside `strict_float`, nothing is promised of infinities and NaNs.
    if (tolerance_ > 0 && (!std::isfinite(wanted) || std::abs(got - wanted) <= allowed)) continue;
    if (count++ == 0) first = at;
  }
  const size_t points = size / step;
  if (static_cast<double>(count) <=
      (tolerance_ > 0 ? share_of_outliers * static_cast<double>(points) : 0))
    return {};
  return format("`{}` differs at {} of {}; element {} is {}, and should be {}", output.name, count,
                count_of(points, "point"), first / step, number_at(actual + first, output.type),
                number_at(expected + first, output.type));
}

} // namespace sylvite::tuner
