// Runs the apps' programs as a user would.
#include "demosaic/demosaic.h"
#include "shell.h"
#include "text.h"

#include <sylvite/image_io.h>

#include <doctest/doctest.h>

#include <random>

namespace sylvite::apps {
namespace {

using testing::Shell;

struct Outcome {
  int status;
  std::string output;

  bool says(const std::string& text) const { return testing::contains(output, text); }
};

Outcome run(const Shell& folder, const std::string& program, const std::string& arguments) {
  const int status = folder.run(program + " " + arguments + " 2>&1");
  return {status, folder.output()};
}

TEST_CASE_TEMPLATE("the demo sharpens colours and keeps opacity", T, uint8_t, uint16_t) {
  const Shell folder;
  std::mt19937 random(sizeof(T));
  Buffer<T> photo = sizeof(T) == 1 ? Buffer<T>(1100, 37, 4) : Buffer<T>(3, 1, 2);
  photo.for_each_value([&](T& sample) { sample = static_cast<T>(random()); });
  Tools::save_image(photo, folder / "in.png");

  const Outcome outcome = run(folder, "demo", "in.png out.png");
  CAPTURE(outcome.output);
  REQUIRE(outcome.status == 0);
  CHECK(outcome.says("sdot"));
  CHECK(outcome.says("vpdp"));

  const Buffer<T> sharp = Tools::load_image(folder / "out.png");
  std::vector<int> changes(photo.channels());
  photo.for_each_element(
      [&](int x, int y, int c) { changes[c] += sharp(x, y, c) != photo(x, y, c); });
  CHECK(changes.front() > 0);
  CHECK(changes.back() == 0);
}

TEST_CASE("the demo names a file that is not a PNG, and writes nothing") {
  const Shell folder;
  folder.write("in.png", "This is no picture.");
  const Outcome outcome = run(folder, "demo", "in.png out.png");
  CHECK(outcome.status == 1);
  CHECK(outcome.says("cannot read in.png: Not a PNG file"));
  CHECK(!std::filesystem::exists(folder / "out.png"));
}

TEST_CASE("the demosaic program recovers a flat colour") {
  const Shell folder;
  constexpr uint16_t colour[] = {50000, 300, 12345};
  Buffer<uint16_t> raw(45, 12);
  raw.fill([&](int x, int y) { return colour[bayer.channel_at(x - 1, y)]; });
  Tools::save_image(raw, folder / "raw.pgm");
  REQUIRE(run(folder, "demosaic", "bayer raw.pgm out.png --offset 1 0").status == 0);
  const Buffer<uint16_t> rgb = Tools::load_image(folder / "out.png");
  for (int c = 0; c < 3; ++c) CHECK(rgb.sliced(2, c).all_equal(colour[c]));
}

TEST_CASE("each smoothing or sharpening program keeps a flat image, however small") {
  const Shell folder;
  Buffer<uint8_t> flat(5, 3, 2);
  Tools::save_image(flat.fill(90), folder / "in.png");
  for (const std::string program :
       {"bilateral_grid", "blur", "harris", "iir_blur", "local_laplacian", "nl_means", "sgemm",
        "stencil_chain", "unsharp"}) {
    const Outcome outcome = run(folder, program, "in.png out.png");
    INFO(program, ": ", outcome.output);
    REQUIRE(outcome.status == 0);
    const Buffer<uint8_t> result = Tools::load_image(folder / "out.png");
    CHECK(std::pair(result.width(), result.height()) == std::pair(5, 3));
    CHECK(result.all_equal(90));
  }
}

TEST_CASE("the programs that reshape or recolour an image write what they say") {
  const Shell folder;
  Buffer<uint8_t> step(30, 20);
  Tools::save_image(step.fill([](int x, int) { return x < 15 ? 60 : 120; }), folder / "in.pgm");
  const auto result_of = [&](const std::string& program, const std::string& options) {
    REQUIRE(run(folder, program, "in.pgm out.png " + options).status == 0);
    return Buffer<uint8_t>(Tools::load_image(folder / "out.png"));
  };
  CHECK(result_of("resize", "--scale 2.5")(74, 49, 2) == 120);
  CHECK(result_of("equalize", "")(0, 0, 0) == 127);
  CHECK(result_of("camera", "--gamma 1 --red 2")(21, 11, 0) == doctest::Approx(240).epsilon(0.005));
  const Buffer<uint8_t> edges = result_of("conv_layer", "");
  CHECK(edges(15, 9, 0) > 100);
  CHECK(edges(5, 9, 0) == 0);
}

TEST_CASE("a program names a bad file or option, and writes nothing") {
  const Shell folder;
  Buffer<uint8_t> tiny(4, 4);
  Tools::save_image(tiny.fill(1), folder / "in.png");
  for (const auto& [program, arguments, cause] :
       {std::tuple{"blur", "missing.png out.png", "missing.png"},
        {"resize", "in.png out.png --scale 0", "--scale"},
        {"unsharp", "in.png out.png --amount nan", "--amount"},
        {"camera", "in.png out.png", "under 10x10"},
        {"resnet50", "in.png in.png", "convert_weights.py"}}) {
    const Outcome outcome = run(folder, program, arguments);
    INFO(program, ": ", outcome.output);
    CHECK(outcome.status > 0);
    CHECK(outcome.status < 126); // Above that, the shell reports a signal or a missing program.
    CHECK(outcome.says(cause));
    CHECK(!std::filesystem::exists(folder / "out.png"));
  }
}

} // namespace
} // namespace sylvite::apps
