// The loops of a Func at the root and of all that is computed inside it, with the regions that each
// loop touches.
#pragma once

#include "frontend/tuner/model/arrangement.h"
#include "frontend/tuner/model/nest.h"

#include <deque>
#include <vector>

namespace sylvite::tuner {

/// A plan, and all that it is judged by.
struct Setting {
  const Graph& graph;
  const Machine& machine;
  const Plan& plan;
  const Arrangement& arrangement;

  /// The dimension that is innermost in a Func's storage.
  int dense_dim(int func) const;
};

/// What a part of a nest touches of one Func or input.
struct Touch {
  int node;
  bool is_inner; ///< It is computed there, and dies there.
  double bytes;
  double runs;       ///< How many separate pieces of memory those are.
  double stream = 0; ///< How many bytes are read in order before a jump that no prefetcher follows.
};

struct Production;

/// One iteration of a loop.
struct Level {
  std::vector<Touch> touches;
  std::vector<const Production*> guests; ///< Their definitions, if they are computed just here.
};

/// One definition, each time that its Func is computed.
struct Production {
  int stage;
  double times; ///< How often that is, in all.
  Nest nest;
  std::vector<Level> levels; ///< One for each loop, and then one for the whole nest.
};

class Layout {
public:
  Layout(const Setting& setting, int head);

  /// False if a Func is computed where a consumer cannot see it, or cannot slide as it is told.
  bool is_legal() const { return is_legal_; }
  /// Each comes before those that are inside it.
  const std::deque<Production>& productions() const { return productions_; }

private:
  struct Region {
    int node;
    Box box;
    bool is_inner = false;
  };
  using Regions = std::vector<Region>;

  std::vector<const Production*> add_func(int func, const Box& region, double times);
  void fill_levels(Production& production);
  void add_guest(Production& host, int level, int func, const Regions& here, const Regions& around);
  Regions regions_at(const Production& production, int level) const;
  void include(Regions& regions, const Load& load, const Box& variables, int count) const;
  Dims guarded_dims(int stage) const;
  Box variables_of(int stage, const Box& region) const;
  Touch touch_of(const Region& region) const;
  int level_within(const Production& host, int func) const;

  const Setting& setting_;
  const Graph& graph_;
  std::deque<Production> productions_;
  bool is_legal_ = true;
};

} // namespace sylvite::tuner
