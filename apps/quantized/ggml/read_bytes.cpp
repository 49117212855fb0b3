#include "quantized/ggml/read_bytes.h"

#include <array>
#include <cstring>
#include <future>
#include <numeric>
#include <vector>

namespace sylvite::quantized {
namespace {

constexpr size_t line_bytes = 64;

/// A core fetches more at once from several places than from one.
uint64_t read_streams(std::span<const uint8_t> bytes) {
  constexpr size_t streams = 4;
  const size_t length = bytes.size() / streams / line_bytes * line_bytes;
  std::array<uint64_t, line_bytes / sizeof(uint64_t)> sums{}, line{};
  for (size_t at = 0; at < length; at += line_bytes) {
    for (size_t stream = 0; stream < streams; ++stream) {
      std::memcpy(line.data(), &bytes[stream * length + at], line_bytes);
      for (size_t i = 0; i < sums.size(); ++i) sums[i] += line[i];
    }
  }
  return std::reduce(sums.begin(), sums.end());
}

} // namespace

uint64_t read_bytes(std::span<const uint8_t> bytes, int threads) {
  const size_t share = bytes.size() / threads;
  std::vector<std::future<uint64_t>> others;
  for (int i = 1; i < threads; ++i) {
    others.push_back(std::async(std::launch::async, read_streams, bytes.subspan(i * share, share)));
  }
  uint64_t sum = read_streams(bytes.first(share));
  for (std::future<uint64_t>& other : others) sum += other.get();
  return sum;
}

} // namespace sylvite::quantized
