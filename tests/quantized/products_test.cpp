// The quantized kernels on this machine, against a plain reference.
#include "quantized/kernel.h"
#include "reference.h"

#include <doctest/doctest.h>

namespace sylvite::quantized {
namespace {

void check_product(Kernel& kernel, const Problem& problem) {
  INFO(problem.format.name, ": ", problem.rows, " rows, ", problem.activations.height(),
       " columns");
  Buffer<float> product(problem.rows, problem.activations.height());
  kernel.multiply(kernel.load(problem.bytes, problem.rows, problem.depth), problem.activations,
                  product);
  CHECK(problem.error_of(product) < tolerance);
}

/// Every code at its greatest, which takes sums of 16 bits to their limit.
Problem extreme(const Format& format, int columns, float activation) {
  Problem problem(format, 9, 256, columns);
  for (size_t block = 0; block < problem.bytes.size(); block += format.block_bytes) {
    const int first = format.name == "Q6_K" ? 0 : format.name.ends_with("_0") ? 2 : 4;
    const int count = format.name == "Q6_K" ? 208 : format.block_bytes - first;
    std::fill_n(&problem.bytes[block + first], count, format.bits == 8 ? 0x80 : 0xff);
  }
  problem.activations.fill(activation);
  return problem;
}

TEST_CASE("each format's products are right for any shape and for extreme values") {
  for (const Format& format : formats()) {
    Kernel kernel(format);
    for (const auto& [rows, blocks, columns] :
         {std::tuple{128, 3, 1}, {1, 1, 1}, {71, 9, 3}, {64, 2, 8}, {37, 9, 5}, {1, 1, 4}}) {
      check_product(kernel, Problem(format, rows, blocks * format.block_size, columns));
    }
    for (const int columns : {1, tile_columns}) {
      for (const float activation : {-3.0f, 0.0f, 3.0f}) {
        check_product(kernel, extreme(format, columns, activation));
      }
    }
  }
}

TEST_CASE("a mat-vec is right however many threads share its rows") {
  Kernel kernel(*find_format("Q4_0"));
  for (const int threads : {1, 2, 3, 7}) {
    const int before = Internal::JITSharedRuntime::set_num_threads(threads);
    for (const int rows : {70, 9001})
      check_product(kernel, Problem(*find_format("Q4_0"), rows, 32, 1));
    Internal::JITSharedRuntime::set_num_threads(before);
  }
}

TEST_CASE("operands that do not fit each other are refused") {
  using doctest::Contains;
  const Problem problem(*find_format("q4_0"), 8, 64, 1);
  Kernel kernel(problem.format);
  CHECK_THROWS_WITH(kernel.load(problem.bytes, 8, 48), Contains("whole blocks of 32"));
  CHECK_THROWS_WITH(kernel.load(problem.bytes, 0, 64), Contains("0 rows"));
  CHECK_THROWS_WITH(kernel.load(problem.bytes, 9, 64), Contains("324 bytes, not 288"));

  const Weights weights = kernel.load(problem.bytes, 8, 64);
  Buffer<float> product(8, 1), tall(9, 1), wide(8, 2), deep(96, 1);
  CHECK_THROWS_WITH(kernel.multiply(weights, problem.activations, tall), Contains("8 rows"));
  CHECK_THROWS_WITH(kernel.multiply(weights, problem.activations, wide), Contains("product"));
  CHECK_THROWS_WITH(kernel.multiply(weights, deep, product), Contains("activations"));
  CHECK_THROWS_WITH(Kernel(*find_format("Q4_1")).multiply(weights, problem.activations, product),
                    Contains("Q4_0 weights were not loaded"));
  CHECK(find_format("Q3_K") == nullptr);
}

} // namespace
} // namespace sylvite::quantized
