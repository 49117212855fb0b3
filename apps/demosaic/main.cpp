// Demosaics an image file.
#include "demosaic/demosaic.h"

#include <sylvite/image_io.h>

#include <CLI/CLI.hpp>

using namespace sylvite;

int main(int argc, char** argv) try {
  std::string pattern, input, output;
  std::pair<int, int> offset;
  CLI::App app("Recovers full colour from a raw image, less a border of 2 pixels.");
  app.add_option("pattern", pattern, "The sensor's colour filters")
      ->required()
      ->check(CLI::IsMember({"bayer", "x-trans"}));
  app.add_option("input", input, "A grey image of the sensor's values")->required();
  app.add_option("output", output, "The colour image to write")->required();
  app.add_option("--offset", offset, "The x and y at which the pattern starts");
  CLI11_PARSE(app, argc, argv);

  constexpr int margin = apps::demosaic_margin;
  const Buffer<uint16_t, 2> samples = Tools::load_and_convert_image(input);
  if (std::min(samples.width(), samples.height()) <= 2 * margin)
    throw Error("error: " + input + " is too small: it must be at least 5x5");
  Buffer<uint16_t> colour(samples.width() - 2 * margin, samples.height() - 2 * margin, 3);
  colour.set_min(margin, margin);

  ImageParam raw(UInt(16), 2, "raw");
  raw.set(samples);
  const apps::FilterPattern& filters = pattern == "bayer" ? apps::bayer : apps::x_trans;
  apps::demosaic(raw, filters, offset.first % filters.period, offset.second % filters.period,
                 get_jit_target_from_environment())
      .realize(colour);
  Tools::convert_and_save_image(colour, output);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
