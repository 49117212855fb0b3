// The program that runs and times any library.
#include "aot/support.h"

#include <sylvite/image_io.h>

#include <random>

namespace sylvite::testing {
namespace {

void add_library(const Workshop& shop, Func& output, const std::vector<Argument>& inputs,
                 const std::string& name) {
  output.compile_to({{OutputFileType::static_library, shop / name + ".a"},
                     {OutputFileType::registration, shop / name + ".cpp"}},
                    inputs, name, Target("host-no_runtime"));
}

/// `edges` reads beyond its output, and `brighten` needs interleaved floats.
void build_driver(const Workshop& shop) {
  const Var x, y, c;
  ImageParam grey(UInt(8), 2, "grey");
  Func staged, edges("out");
  staged(x, y) = grey(x, y);
  edges(x, y) = staged(x + 1, y) - staged(x - 1, y);
  staged.compute_root();
  add_library(shop, edges, {grey}, "edges");

  ImageParam colour(Float(32), 3, "colour");
  Param<float> gain("gain");
  Func bright("out");
  bright(x, y, c) = BoundaryConditions::repeat_edge(colour)(x, y, c) * gain;
  colour.dim(0).set_stride(3).dim(2).set_stride(1).set_bounds(0, 3);
  gain.set_range(0, 4);
  gain.set_estimate(0.5F);
  bright.set_estimates({{0, 64}, {0, 32}, {0, 3}});
  add_library(shop, bright, {colour, gain}, "brighten");
  shop.output_of(DRIVER_LINKER " edges.cpp brighten.cpp edges.a brighten.a " DRIVER
                               " -lpng -ljpeg -o run");
}

const Workshop& shop() {
  static const Workshop built;
  if (built.read("run").empty()) build_driver(built);
  return built;
}

Runtime::Buffer<uint8_t> save_random(const std::string& name, const std::vector<int>& extents) {
  std::mt19937 random(7);
  Runtime::Buffer<uint8_t> image(extents);
  image.for_each_value([&](uint8_t& sample) { sample = random(); });
  Tools::save_image(image, shop() / name);
  return image;
}

TEST_CASE("the driver describes its pipelines") {
  CHECK(shop().output_of("./run --describe --name=brighten | tail -n +2") ==
        "  input  colour: float32, 3-D\n"
        "  scalar gain: float32, min 0, max 4, estimate 0.5\n"
        "  output out: float32, 3-D, estimate 64 x 32 x 3\n");
}

TEST_CASE("the driver shrinks an output until its input suffices") {
  const auto grey = save_random("grey.pgm", {20, 7});
  shop().output_of("./run --name edges grey=grey.pgm out=edges.npy");
  const Runtime::Buffer<uint8_t> edges = Tools::load_image(shop() / "edges.npy");
  REQUIRE(edges.width() == 18);
  edges.for_each_element(
      [&](int x, int y) { CHECK(edges(x, y) == uint8_t(grey(x + 2, y) - grey(x, y))); });
}

TEST_CASE("the driver converts a picture to the type and the layout that a pipeline needs") {
  const auto colour = save_random("colour.png", {9, 5, 3});
  shop().output_of("./run --name=brighten colour=colour.png gain=2 out=bright.png");
  const Runtime::Buffer<uint16_t> bright = Tools::load_image(shop() / "bright.png");
  bright.for_each_value([](int out, int in) { CHECK(out == 257 * std::min(2 * in, 255)); }, colour);
}

TEST_CASE("the driver times a pipeline on inputs that it makes") {
  CHECK(shop().output_of("./run --name=brighten --estimate_all --benchmarks=all --parsable_output "
                         "--benchmark_min_time=0.001") == Mentions{"BEST_TIME_MSEC_PER_ITER"});
  CHECK(shop().output_of("./run --name=edges --default_input_buffers --output_extents=[10,4] "
                         "--verbose --track_memory") ==
        "grey: 12 x 4 from (-1, 0)\nout: 10 x 4\nedges: 48 bytes of heap memory at the peak\n");
  shop().output_of("./run --name=brighten colour=constant:0.25:[2,2,3] out=a.npy");
  CHECK(Runtime::Buffer<float>(Internal::read_image(shop() / "a.npy")).all_equal(0.125F));
  CHECK(shop().output_of("for seed in 1 1 2; do ./run --name=edges grey=random:$seed:[9,9] "
                         "out=a.pgm && cksum a.pgm; done | uniq | wc -l") == "2\n");
}

TEST_CASE("the driver says what is wrong with a command") {
  for (const auto& [arguments, words] : std::map<std::string, std::string>{
           {"", "one of: brighten, edges"},
           {"--name=edges", "`grey` has no value"},
           {"--name=edges gray=random", "no argument `gray`"},
           {"--name=edges grey=random", "--output_extents"},
           {"--name=edges grey=absent.png", "No such file"},
           {"--name=edges grey=zero:[4]", "which has 2 dimensions"},
           {"--name=edges grey=constant:256:[4,4]", "uint8, not `256`"},
           {"--name=edges grey=zero:[4,4] --output_extents=[4,4]", "is too small"},
           {"--name=brighten colour=random gain=1,5", "float32, not `1,5`"},
           {"--name=brighten colour=random gain=+-1", "float32, not `+-1`"},
           {"--name=brighten colour=random gain=5", "must be at most 4"}}) {
    CHECK(shop().run("./run " + arguments) == 1);
    CHECK(shop().errors() == Mentions{words});
  }
}

} // namespace
} // namespace sylvite::testing
