// Tunes the demo's mat-vec from its plain float form, and times that beside the demo's schedule.
//
//   bench_tuned_mat_vec SECONDS
#include "demo/mat_vec.h"

#include <sylvite/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <random>

using namespace sylvite;

namespace {

constexpr int size = 1024;

Callable tuned(const Target& target, const std::string& budget) {
  ImageParam packed(Int(8), 3, "packed"), row_scale(Float(32), 1, "row_scale");
  ImageParam quantized(Int(8), 1, "quantized");
  Param<float> input_scale("input_scale");
  const Var i("i"), k("k");
  const RDom r(0, size, "r");
  Func weight("weight"), input("input"), acc("acc");
  weight(i, k) = row_scale(i) * packed(k % 4, i, k / 4);
  input(k) = input_scale * quantized(k);
  acc(i) += weight(i, r) * input(r);

  packed.dim(0).set_bounds(0, 4).dim(1).set_bounds(0, size).set_stride(4);
  packed.dim(2).set_bounds(0, size / 4).set_stride(4 * size);
  for (const OutputImageParam& vector :
       {OutputImageParam(row_scale), OutputImageParam(quantized), acc.output_buffer()}) {
    vector.dim(0).set_bounds(0, size);
  }
  input_scale.set_estimate(0.5f);
  Pipeline pipeline(acc);
  pipeline.apply_autoscheduler(target, {"Sylvite", {{"budget_seconds", budget}, {"quiet", "1"}}});
  return pipeline.compile_to_callable({packed, row_scale, quantized, input_scale}, target);
}

} // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: bench_tuned_mat_vec SECONDS\n", stderr);
    return 2;
  }
  const Target host = get_jit_target_from_environment();
  apps::MatVec demo(size);
  const Callable codes[] = {demo.in_integers(host).compile_to_callable(demo.arguments(), host),
                            tuned(host, "0"), tuned(host, argv[1])};

  // The scales are powers of two, so every schedule gives the same bits.
  std::minstd_rand random(1);
  Buffer<int8_t> packed(4, size, size / 4), vector(size);
  Buffer<float> scales(size);
  for (auto* bytes : {&packed, &vector})
    bytes->for_each_value([&](int8_t& value) { value = static_cast<int8_t>(random() >> 8); });
  scales.for_each_value([&](float& value) { value = static_cast<float>(1 << random() % 4); });
  const Buffer<float> products[] = {Buffer<float>(size), Buffer<float>(size), Buffer<float>(size)};

  double least[] = {1, 1, 1};
  for (int turn = 0; turn < 300; ++turn) {
    const int side = turn % 3;
    const auto call = [&] { codes[side](packed, scales, vector, 0.5f, products[side]); };
    least[side] = std::min(least[side], Tools::benchmark(5, 10, call));
  }
  for (const Buffer<float>& product : products) {
    if (!std::equal(product.begin(), product.end(), products[0].begin()))
      throw Error("the products differ");
  }
  std::printf("mat_vec: by hand %.1f us, hand/model %.2fx, hand/search %.2fx%s\n", least[0] * 1e6,
              least[0] / least[1], least[0] / least[2],
              least[2] > 1.2 * least[0] ? " under 0.83x" : "");
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
