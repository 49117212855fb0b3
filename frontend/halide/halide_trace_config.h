// Trace tags that tell Halide's visualizer how to draw a Func, which generators often attach.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace sylvite::Trace {

struct Point {
  int x = 0;
  int y = 0;
};

struct Label {
  Label(std::string text = "", Point pos = {}, int fade_in_frames = 0, float h_scale = 1)
      : text(std::move(text)), pos(pos), fade_in_frames(fade_in_frames), h_scale(h_scale) {}

  std::string text;
  Point pos;
  int fade_in_frames;
  float h_scale;
};

/// A tag is a row of words. A list is its length, and then its elements.
class TagWriter {
public:
  template <typename... Fields>
  explicit TagWriter(const char* kind, const Fields&... fields) {
    text_ << kind;
    (add(fields), ...);
  }

  std::string text() const { return text_.str(); }

private:
  template <typename Word>
  void add(const Word& word) {
    text_ << ' ' << word;
  }
  void add(const Point& point) { text_ << ' ' << point.x << ' ' << point.y; }
  void add(const Label& label) {
    text_ << ' ';
    for (const char c : label.text) c == ' ' ? text_ << "\\x20" : text_ << c;
    add(label.pos);
    add(label.fade_in_frames);
    add(label.h_scale);
  }
  template <typename Element>
  void add(const std::vector<Element>& list) {
    add(list.size());
    for (const Element& element : list) add(element);
  }

  std::ostringstream text_;
};

/// Each default leaves that choice to the visualizer.
struct FuncConfig {
  float zoom = -1;
  int load_cost = -1;
  int store_cost = -1;
  Point pos{std::numeric_limits<int>::min(), std::numeric_limits<int>::min()};
  std::vector<Point> strides;
  int color_dim = -2;
  double min = NAN;
  double max = NAN;
  std::vector<Label> labels;
  int blank_on_end_realization = -1;
  uint32_t uninitialized_memory_color = UINT32_MAX;

  std::string to_trace_tag() const {
    return TagWriter("htv_func_config:", zoom, load_cost, store_cost, pos, strides, color_dim, min,
                     max, labels, blank_on_end_realization, uninitialized_memory_color)
        .text();
  }
};

struct GlobalConfig {
  Point frame_size{1920, 1080};
  int decay_factor_during_compute = 1;
  int decay_factor_after_compute = 2;
  int hold_frames = 250;
  int timestep = 10000;
  bool auto_layout = false;
  Point auto_layout_grid{-1, -1};
  Point auto_layout_pad{32, 32};
  uint32_t default_uninitialized_memory_color = UINT32_MAX;

  std::string to_trace_tag() const {
    return TagWriter("htv_global_config:", frame_size, decay_factor_during_compute,
                     decay_factor_after_compute, hold_frames, timestep, auto_layout,
                     auto_layout_grid, auto_layout_pad, default_uninitialized_memory_color)
        .text();
  }
};

} // namespace sylvite::Trace

namespace Halide {
namespace Trace = sylvite::Trace;
} // namespace Halide
