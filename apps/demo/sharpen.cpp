#include "demo/sharpen.h"

#include <algorithm>

namespace sylvite::apps {

Func sharpen(const ImageParam& photo, const Target& target) {
  const Type wide = photo.type().widen();
  const Type signed_wide = wide.with_code(Type::Int);
  const Var x("x"), y("y"), c("c");
  const auto binomial = [](auto at) { return at(-2) + at(2) + 4 * (at(-1) + at(1)) + 6 * at(0); };

  Func edged("edged"), blur_y("blur_y"), blur("blur"), sharp("sharp");
  edged(x, y, c) = BoundaryConditions::repeat_edge(photo)(x, y, c);
  blur_y(x, y, c) = binomial([&](int dy) { return cast(wide, edged(x, y + dy, c)); });
  blur(x, y, c) = (binomial([&](int dx) -> Expr { return blur_y(x + dx, y, c); }) + 128) / 256;
  const Expr centre = cast(signed_wide, edged(x, y, c));
  sharp(x, y, c) = saturating_cast(photo.type(), 3 * centre - 2 * cast(signed_wide, blur(x, y, c)));

  // A row's last vector moves inwards to fit, unless the photo is narrower than a vector.
  const int lanes = std::min(target.natural_vector_size(photo.type()), 32);
  const Var xo("xo"), yo("yo"), xi("xi"), yi("yi"), strip("strip");
  const auto tile = [&](Stage stage, TailStrategy tail) {
    stage.vectorize(x, lanes, tail)
        .tile(x, y, xo, yo, xi, yi, 32, 24, TailStrategy::GuardWithIf)
        .fuse(yo, c, strip)
        .parallel(strip);
  };
  tile(sharp.specialize(sharp.output_buffer().width() >= lanes), TailStrategy::ShiftInwards);
  tile(sharp, TailStrategy::GuardWithIf);

  // A tile's pixels are copied once with their edges, so that the blur's loads need no clamps.
  // A vector that crosses an edge is loaded lane by lane, so these are short.
  edged.compute_at(sharp, xo).vectorize(x, std::min(lanes, 16));
  blur_y.compute_at(sharp, yi).vectorize(x, lanes);
  return sharp;
}

} // namespace sylvite::apps
