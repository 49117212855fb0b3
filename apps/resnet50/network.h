// The shape of ResNet-50, and how its weights lie in memory.
//
// The weights are rows of 16 floats, one from each of a group of 16 filters. A group has a row for
// each tap, by input channel (the fastest), x and y, then a row of scales and a row of shifts,
// which are its batch normalization. The layers follow in the order in which they run, with a
// block's shortcut first. The classifier is a last layer of 1x1, with its 1,000 filters padded.
#pragma once

#include <array>

namespace apps::resnet {

inline constexpr int image_size = 224;
inline constexpr int classes = 1000;
inline constexpr int group = 16;
inline constexpr int weight_rows = 1598402;

/// A run of bottleneck blocks, the first of which has the stride.
struct Section {
  int blocks;
  int channels; ///< Inside a block. There are four times as many between blocks.
  int stride;
};

inline constexpr std::array<Section, 4> sections{
    {{3, 64, 1}, {4, 128, 2}, {6, 256, 2}, {3, 512, 2}}};

} // namespace apps::resnet
