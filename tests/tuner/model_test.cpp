// The schedules that the cost model chooses. Each must be right at sizes other than its estimates.
#include "scratch_folder.h"
#include "tuner/support.h"

namespace sylvite::testing {
namespace {

using Size = std::vector<int>;

TEST_CASE("a stencil gets vectors and tasks, and reads no more of its input at any size") {
  const std::string source = check_tuned<uint16_t, Blur>(
      {{1, 1}, {5, 3}, {67, 131}, {1024, 512}}, [](Blur& blur, const Size& size) {
        blur.input.set(random_buffer<uint16_t>({size[0] + 2, size[1] + 2}, 1));
      });
  CHECK(mentions(source, "vectorize("));
  CHECK(mentions(source, "parallel("));
  CHECK_FALSE(mentions(source, "across.compute_root"));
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

/// Their sums and products are exact in any order.
Buffer<float> whole_numbers(const Size& size, unsigned seed) {
  Buffer<float> buffer = uniform_buffer<float>(size, -9, 9, seed);
  buffer.for_each_value([](float& value) { value = std::round(value); });
  return buffer;
}

TEST_CASE("a matrix product keeps a tile of sums in registers") {
  const std::string source = check_tuned<float, Product>(
      {{1, 1}, {3, 50}, {70, 29}}, [](Product& product, const Size& size) {
        product.a.set(whole_numbers({19, size[1]}, 2));
        product.b.set(whole_numbers({size[0], 19}, 3));
      });
  CHECK(mentions(source, "sums.compute_at("));
  CHECK(mentions(source, "unroll("));
}

TEST_CASE("a schedule gives no warning when constant sizes leave its guards with nothing to do") {
  Product product;
  product.output.bound(x, 0, 480).bound(y, 0, 480);
  const auto compile = [&] {
    CHECK(mentions(tune(product.output), "always_partition("));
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
  CHECK(mentions(source, "rfactor("));
  CHECK(mentions(source, "parallel("));
}

/// Plain float arithmetic on bytes, with a scale for each row or for each block of 32.
template <int Block>
struct MatVec {
  MatVec() {
    const RDom r(0, 256);
    Func weight("weight"), input("input");
    weight(x, y) = scales(Block == 0 ? 0 : x / Block, y) * codes(x, y);
    input(x) = step * levels(x);
    output(y) += weight(r, y) * input(r);
    codes.set_estimates({{0, 256}, {0, 1024}});
    scales.set_estimates({{0, 8}, {0, 1024}});
    levels.set_estimates({{0, 256}});
    step.set(0.25f);
    output.set_estimates({{0, 1024}});
  }

  ImageParam codes{Int(8), 2, "codes"}, scales{Float(32), 2, "scales"}, levels{Int(8), 1, "levels"};
  Param<float> step{"step"};
  Func output{"output"};
};

TEST_CASE_TEMPLATE("a quantized mat-vec becomes integer dot products", Algorithm, MatVec<0>,
                   MatVec<32>) {
  const std::string source =
      check_tuned<float, Algorithm>({{1}, {45}}, [](Algorithm& product, const Size& size) {
        product.codes.set(random_buffer<int8_t>({256, size[0]}, 5));
        product.scales.set(whole_numbers({8, size[0]}, 6));
        product.levels.set(uniform_buffer<int8_t>({256}, -20, 20, 7));
      });
  for (const char* directive : {"eager_inline(", "hoist_invariants(", "change_type(Int(32))"}) {
    CHECK(mentions(source, directive));
  }
}

TEST_CASE("a schedule for another processor comes from the model, and has its dot product") {
  MatVec<0> product;
  const Target arm("arm-64-linux-arm_dot_prod");
  const std::string notice =
      errors_of([&] { tune(product.output, {{"budget_seconds", "600"}, {"quiet", "0"}}, arm); });
  const ScratchFolder folder;
  product.output.compile_to_assembly(folder / "code.s", product.output.infer_arguments(), arm);
  CHECK(mentions(folder.read("code.s"), "sdot"));
  CHECK(mentions(notice, "cannot run here"));
}

TEST_CASE("a strict target keeps its float sums as they are") {
  MatVec<0> product;
  const std::string source =
      tune(product.output, {}, get_host_target().with_feature(Target::StrictFloat));
  CHECK(mentions(source, "vectorize("));
  for (const char* directive : {"hoist_invariants(", "rfactor(", "atomic("}) {
    CHECK_FALSE(mentions(source, directive));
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
  CHECK(mentions(source, "merge_loops({c, x}"));
}

/// An upsampling, a table, a Tuple, a formula for a coordinate and a `where`, with no names.
struct Medley {
  Medley() {
    const Func edge = BoundaryConditions::mirror_interior(input);
    Func table, shift, large, best;
    Var u, v;
    RDom near(-1, 3, -1, 3);
    near.where(near.x != near.y);
    table(u) = u * u % 251;
    shift(v) = v * 3 / 4;
    large(u, v) = table(edge(u / 2, shift(v))) + select(u % 2 == 0, 0, edge(u / 2 + 1, v));
    best(u, v) = argmax(near, large(u + near.x, v + near.y));
    output(u, v) = best(u, v)[0] + 3 * best(u, v)[1] + 9 * best(u, v)[2];
    input.set_estimates({{0, 320}, {0, 240}});
    output.set_estimates({{0, 640}, {0, 320}});
  }

  ImageParam input{UInt(8), 2};
  Func output;
};

TEST_CASE("the rest of the language keeps its values, and the same pipeline gets the same loops") {
  const auto prepare = [](Medley& medley, const Size&) {
    medley.input.set(random_buffer<uint8_t>({31, 17}, 9));
  };
  std::string first = check_tuned<int, Medley>({{1, 1}, {77, 45}}, prepare);
  std::string second = tune(Medley().output);
  for (std::string* source : {&first, &second}) {
    std::erase_if(*source,
                  [](char letter) { return std::isdigit(letter) || std::isspace(letter); });
  }
  CHECK(first == second);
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
  CHECK(mentions(tune(pipeline), "shared.compute_root()"));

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
