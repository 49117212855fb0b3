// Runs the apps' programs as a user would.
#include "demosaic/demosaic.h"
#include "scratch_folder.h"

#include <sylvite/image_io.h>

#include <doctest/doctest.h>

#include <random>

#include <sys/wait.h>

namespace sylvite::apps {
namespace {

using testing::ScratchFolder;

struct Outcome {
  int status;
  std::string output;

  bool says(const std::string& text) const { return output.find(text) != std::string::npos; }
};

Outcome run(const ScratchFolder& folder, const std::string& program, const std::string& arguments) {
  const std::string command =
      "cd '" + folder.path() + "' && '" PROGRAMS "/" + program + "' " + arguments + " >log 2>&1";
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), folder.read("log")};
}

TEST_CASE_TEMPLATE("the demo sharpens colours and keeps opacity", T, uint8_t, uint16_t) {
  const ScratchFolder folder;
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
  const ScratchFolder folder;
  folder.write("in.png", "This is no picture.");
  const Outcome outcome = run(folder, "demo", "in.png out.png");
  CHECK(outcome.status == 1);
  CHECK(outcome.says("cannot read in.png: Not a PNG file"));
  CHECK(!std::filesystem::exists(folder / "out.png"));
}

TEST_CASE("the demosaic program recovers a flat colour") {
  const ScratchFolder folder;
  constexpr uint16_t colour[] = {50000, 300, 12345};
  Buffer<uint16_t> raw(45, 12);
  raw.fill([&](int x, int y) { return colour[bayer.channel_at(x - 1, y)]; });
  Tools::save_image(raw, folder / "raw.pgm");
  REQUIRE(run(folder, "demosaic", "bayer raw.pgm out.png --offset 1 0").status == 0);
  const Buffer<uint16_t> rgb = Tools::load_image(folder / "out.png");
  for (int c = 0; c < 3; ++c) CHECK(rgb.sliced(2, c).all_equal(colour[c]));
}

} // namespace
} // namespace sylvite::apps
