// ResNet-50 (He, Zhang, Ren and Sun, 2016), with the stride in each block's 3x3 layer: a pipeline
// of about 300 stages that gives the probability of each ImageNet class.
#include "common/generator.h"
#include "resnet50/network.h"

namespace apps {

struct ResNet50 : Generator<ResNet50> {
  Input<Buffer<float, 3>> input{"input"}; ///< By x, y and channel, from 0 to 1.
  Input<Buffer<float, 2>> weights{"weights"};
  Output<Buffer<float, 1>> output{"output"};

  /// Square feature maps, by channel, x and y.
  struct Tensor {
    Func values;
    int channels;
    int size;
  };

  struct Layer {
    Func sums;
    RDom tap;
    Tensor result; ///< What is stored: the sums after everything that is done point by point.
  };

  std::vector<Layer> layers;
  std::vector<Tensor> copies;
  Func mean{"mean"}, greatest{"greatest"}, odds{"odds"}, total{"total"};
  int rows_used = 0;

  Func named(const std::string& role) const {
    return Func(role + "_" + std::to_string(layers.size()));
  }

  Tensor pad(const Tensor& in, int margin) {
    if (margin == 0) return in;
    Func padded = named("padded_" + std::to_string(copies.size()));
    const Region inside{{Expr(), Expr()}, {0, in.size}, {0, in.size}};
    padded(c, x, y) =
        BoundaryConditions::constant_exterior(in.values, 0.0F, inside)(c, x - margin, y - margin);
    return copies.emplace_back(Tensor{padded, in.channels, in.size + 2 * margin});
  }

  /// A convolution, with its batch normalization.
  Tensor convolve(const Tensor& in, int channels, int side, int stride) {
    const int taps = in.channels * side * side;
    const auto weight = [&](const Expr& row) -> Expr {
      return weights(c % resnet::group, rows_used + c / resnet::group * (taps + 2) + row);
    };
    const Func source = pad(in, side / 2).values;
    const RDom tap(0, in.channels, 0, side, 0, side);
    Func sums = named("sums"), normalized = named("normalized");
    sums(c, x, y) += weight(tap.x + in.channels * (tap.y + side * tap.z)) *
                     source(tap.x, stride * x + tap.y, stride * y + tap.z);
    normalized(c, x, y) = sums(c, x, y) * weight(taps) + weight(taps + 1);
    rows_used += channels / resnet::group * (taps + 2);
    return layers.emplace_back(Layer{sums, tap, {normalized, channels, in.size / stride}}).result;
  }

  /// Takes the place of the last layer's result.
  Tensor rectify(const Tensor& in) {
    Func rectified = named("rectified");
    rectified(c, x, y) = max(in.values(c, x, y), 0.0F);
    return layers.back().result = {rectified, in.channels, in.size};
  }

  /// Padding with zeros changes no maximum of rectified values.
  Tensor max_pool(const Tensor& in) {
    const Func source = pad(in, 1).values;
    Expr most = 0.0F;
    for (int at = 0; at < 9; ++at) most = max(most, source(c, 2 * x + at % 3, 2 * y + at / 3));
    Func pooled("pooled");
    pooled(c, x, y) = most;
    return copies.emplace_back(Tensor{pooled, in.channels, in.size / 2});
  }

  Tensor bottleneck(const Tensor& in, int channels, int stride) {
    const bool same_shape = stride == 1 && in.channels == 4 * channels;
    const Tensor shortcut = same_shape ? in : convolve(in, 4 * channels, 1, stride);
    const Tensor narrow = rectify(convolve(in, channels, 1, 1));
    const Tensor mixed = rectify(convolve(narrow, channels, 3, stride));
    const Tensor wide = convolve(mixed, 4 * channels, 1, 1);
    Func joined = named("joined");
    joined(c, x, y) = wide.values(c, x, y) + shortcut.values(c, x, y);
    return rectify({joined, wide.channels, wide.size});
  }

  void classify(const Tensor& features) {
    const RDom place(0, features.size, 0, features.size), label(0, resnet::classes);
    mean(c, x, y) += features.values(c, place.x, place.y) / (features.size * features.size);
    const int padded = (resnet::classes + resnet::group - 1) / resnet::group * resnet::group;
    const Func scores = convolve({mean, features.channels, 1}, padded, 1, 1).values;
    greatest() = maximum(scores(label, 0, 0));
    odds(c) = exp(scores(c, 0, 0) - greatest());
    total() = sum(odds(label));
    output(c) = odds(c) / total();
  }

  void generate() {
    // ImageNet's means and deviations.
    Func image("image");
    image(c, x, y) =
        (input(x, y, c) - mux(c, {0.485F, 0.456F, 0.406F})) / mux(c, {0.229F, 0.224F, 0.225F});
    Tensor features = max_pool(rectify(convolve({image, 3, resnet::image_size}, 64, 7, 2)));
    for (const resnet::Section& section : resnet::sections)
      for (int block = 0; block < section.blocks; ++block)
        features = bottleneck(features, section.channels, block == 0 ? section.stride : 1);
    classify(features);

    weights.dim(0).set_bounds(0, resnet::group);
    weights.dim(1).set_bounds(0, rows_used).set_stride(resnet::group);
    output.dim(0).set_bounds(0, resnet::classes);
    input.set_estimates(colour_photo(resnet::image_size, resnet::image_size));
    weights.set_estimates({{0, resnet::group}, {0, rows_used}});
    output.set_estimates({{0, resnet::classes}});
  }

  /// One group of filters stays in the cache, and its sums for up to six pixels in registers.
  void schedule_layer(Layer& layer, int lanes) {
    auto& [result, channels, size] = layer.result;
    const int tiles = (size + 5) / 6;
    result.compute_root().bound(c, 0, channels).bound(x, 0, size).bound(y, 0, size);
    result.tile(c, x, ci, xi, resnet::group, (size + tiles - 1) / tiles).reorder(ci, xi, x, y, c);
    result.vectorize(ci, lanes).unroll(ci).unroll(xi).parallel(c);
    layer.sums.compute_at(result, x).vectorize(c, lanes).unroll(c).unroll(x);
    layer.sums.update().reorder(c, x, layer.tap.x, layer.tap.y, layer.tap.z);
    layer.sums.update().vectorize(c, lanes).unroll(c).unroll(x);
  }

  void schedule() {
    if (using_autoscheduler()) return;
    const int lanes = natural_vector_size<float>();
    for (Layer& layer : layers) schedule_layer(layer, lanes);
    for (auto& [copy, channels, size] : copies) {
      copy.compute_root();
      if (channels >= lanes) {
        copy.vectorize(c, lanes);
      } else {
        copy.unroll(c);
      }
    }
    mean.compute_root().vectorize(c, lanes).update().vectorize(c, lanes);
    for (Func stage : {greatest, odds, total}) stage.compute_root();
  }
};

} // namespace apps

HALIDE_REGISTER_GENERATOR(apps::ResNet50, resnet50)
