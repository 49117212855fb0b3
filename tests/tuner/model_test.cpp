// The schedules that the cost model chooses. Each must be right at sizes other than its estimates.
#include "scratch_folder.h"
#include "tuner/support.h"

namespace sylvite::testing {
namespace {

TEST_CASE("a stencil gets vectors and tasks, and reads no more of its input at any size") {
  const std::string source =
      check_tuned<uint16_t, Blur>({{1, 1}, {5, 3}, {67, 131}, {1024, 512}}, &Blur::prepare);
  CHECK(contains(source, "vectorize("));
  CHECK(contains(source, "parallel("));
  CHECK_FALSE(contains(source, "across.compute_root"));
}

struct Product {
  Product() {
    const RDom k(0, a.width());
    sums(x, y) += a(k, y) * b(x, k);
    output(x, y) = max(sums(x, y), 0.0f);
    for (ImageParam matrix : {a, b}) matrix.set_estimates({{0, 512}, {0, 512}});
    output.set_estimates({{0, 512}, {0, 512}});
  }

  ImageParam a{Float(32), 2, "a"}, b{Float(32), 2, "b"};
  Func sums{"sums"}, output{"output"};
};

TEST_CASE("a matrix product keeps a tile of sums in registers") {
  const std::string source = check_tuned<float, Product>(
      {{1, 1}, {3, 50}, {70, 29}}, [](Product& product, const Size& size) {
        product.a.set(whole_numbers({19, size[1]}, 2));
        product.b.set(whole_numbers({size[0], 19}, 3));
      });
  CHECK(contains(source, "sums.compute_at("));
  CHECK(contains(source, "unroll("));
}

TEST_CASE("a schedule gives no warning when constant sizes leave its guards with nothing to do") {
  Product product;
  product.output.bound(x, 0, 480).bound(y, 0, 480);
  const auto compile = [&] {
    CHECK(contains(tune(product.output), "always_partition("));
    product.output.compile_to_module({product.a, product.b});
  };
  CHECK(errors_of(compile).empty());
}

struct Histogram {
  Histogram() {
    const RDom pixel(input), higher(1, 255);
    counts(x) = 0;
    counts(input(pixel.x, pixel.y)) += 1;
    output(x) = counts(x);
    output(higher) += output(higher - 1);
    input.set_estimates({{0, 2000}, {0, 1000}});
    output.set_estimates({{0, 256}});
  }

  ImageParam input{UInt(8), 2, "input"};
  Func counts{"counts"}, output{"output"};
};

TEST_CASE("a histogram is cut into partial ones for the cores, and its scan stays in order") {
  int height = 1;
  const std::string source =
      check_tuned<int, Histogram>({{256}, {256}}, [&](Histogram& histogram, const Size&) {
        histogram.input.set(random_buffer<uint8_t>({37, height++ <= 2 ? 3 : 301}, 4));
      });
  CHECK(contains(source, "rfactor("));
  CHECK(contains(source, "parallel("));
}

TEST_CASE_TEMPLATE("a quantized mat-vec becomes integer dot products", Algorithm, MatVec<0>,
                   MatVec<32>) {
  const std::string source = check_tuned<float, Algorithm>({{1}, {45}}, &Algorithm::prepare);
  for (const char* directive : {"eager_inline(", "hoist_invariants(", "change_type(Int(32))"}) {
    CHECK(contains(source, directive));
  }
}

TEST_CASE("a schedule for another processor comes from the model, and has its dot product") {
  MatVec<0> product;
  const Target arm("arm-64-linux-arm_dot_prod");
  const std::string notice =
      errors_of([&] { tune(product.output, {{"budget_seconds", "600"}, {"quiet", "0"}}, arm); });
  const ScratchFolder folder;
  product.output.compile_to_assembly(folder / "code.s", product.output.infer_arguments(), arm);
  CHECK(contains(folder.read("code.s"), "sdot"));
  CHECK(contains(notice, "cannot run here"));
}

TEST_CASE("a strict target keeps its float sums as they are") {
  MatVec<0> product;
  const std::string source =
      tune(product.output, {}, get_host_target().with_feature(Target::StrictFloat));
  CHECK(contains(source, "vectorize("));
  for (const char* directive : {"hoist_invariants(", "rfactor(", "atomic("}) {
    CHECK_FALSE(contains(source, directive));
  }
}

struct Interleaved {
  Interleaved() {
    output(c, x, y) = input(c, x, y) / 2 + 7;
    for (OutputImageParam buffer : {OutputImageParam(input), output.output_buffer()}) {
      buffer.dim(0).set_bounds(0, 3).dim(1).set_stride(3);
      buffer.set_estimates({{0, 3}, {0, 1000}, {0, 500}});
    }
  }

  ImageParam input{UInt(8), 3, "input"};
  Func output{"output"};
};

TEST_CASE("the loop over interleaved channels is merged with the next") {
  const std::string source = check_tuned<uint8_t, Interleaved>(
      {{3, 1, 1}, {3, 101, 7}}, [](Interleaved& image, const Size& size) {
        image.input.set(random_buffer<uint8_t>(size, 8));
      });
  CHECK(contains(source, "merge_loops({c, x}"));
}

TEST_CASE("the rest of the language keeps its values, and the same pipeline gets the same loops") {
  const std::string first = check_tuned<int, Medley>({{1, 1}, {77, 45}}, &Medley::prepare);
  const std::string second = tune(Medley().output);
  CHECK(without_serial_numbers(first) == without_serial_numbers(second));
}

TEST_CASE("a Func that is read at the same point as a Tuple's component stays in sight") {
  Func source("source"), pair("pair"), output("output");
  source(x, y) = x + y;
  source(x, y) += x * y;
  pair(x, y) = {source(x + 1, y), 2 * source(x, y)};
  output(x, y) = pair(x, y)[1] + source(x, y);
  pair.compute_root();
  output.set_estimates({{0, 1024}, {0, 1024}});
  CHECK(errors_of([&] { tune(output); }) == "");
  check_values<int>(output.realize({33, 9}), [](int i, int j) { return 3 * (i + j + i * j); });
}

TEST_CASE("several outputs, and a Func that the user computes at the root, are scheduled") {
  const Buffer<int> input = random_buffer<int>({41}, 10);
  Func shared("shared"), sums("sums"), total("total");
  const RDom r(0, 40);
  shared(x) = input(x) >> 8;
  sums(x) = shared(x) + shared(x + 1);
  total() = sum(sums(r));
  shared.compute_root();
  sums.set_estimates({{0, 40}});
  Pipeline pipeline({sums, total});
  CHECK(contains(tune(pipeline), "shared.compute_root()"));

  Buffer<int> each(40), all = Buffer<int>::make_scalar();
  pipeline.realize({each, all});
  int expected = 0;
  check_values<int>(each, [&](int i) {
    expected += (input(i) >> 8) + (input(i + 1) >> 8);
    return (input(i) >> 8) + (input(i + 1) >> 8);
  });
  CHECK(all() == expected);
}

} // namespace
} // namespace sylvite::testing
