// How the loops of one schedule give the variables of a stage, through its splits and fuses.
#pragma once

#include "ir/algebra/monotonic.h"
#include "lowering/context.h"
#include "lowering/stages/stage_graph.h"

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sylvite::lowering {

/// Which points of a stage are meant. They differ where a tail runs past the end of its range.
enum class Points : uint8_t {
  Required, ///< Those whose inputs must have been computed.
  Window,   ///< Those that would be required if no Func slid.
  Read,     ///< Those that load, and so whose inputs must at least be allocated.
  Written,  ///< Those that store.
};

inline bool touches(Points points) {
  return points == Points::Read || points == Points::Written;
}

/// A condition that holds at the points that a tail keeps.
struct TailCondition {
  Expr condition;
  TailStrategy tail;
  int level = 0; ///< The innermost loop that it depends on.
};

/// A level is a loop's position, counted from the outermost.
class LoopMap {
public:
  /// `domains` has the range of each variable of the stage. `slides` has, for each dimension, the
  /// way that the Func slides along it: no tail may spoil what lies behind a sliding window.
  LoopMap(Context& context, const Stage& stage, const pipeline::StageSchedule& schedule,
          const Box& domains, std::span<const ir::Direction> slides);

  int loop_count() const { return static_cast<int>(loops_.size()); }
  const Interval& loop_range(int level) const { return nodes_[loops_[level]].domain; }
  /// Gives a loop its value. One that is shared with another stage may run past `loop_range`.
  void set_loop_value(int level, Expr value, bool is_shared);

  /// Says that a loop starts before `loop_range`, in iterations that only warm up sliding windows.
  void start_early(int level) { nodes_[loops_[level]].starts_early = true; }

  /// What must hold of split factors that are known only when the pipeline runs.
  const Block& checks() const { return checks_; }
  /// Unless this holds, the loops must not run: an aligned split finds a tile in an empty range.
  Expr has_tiles() const;

  /// The value of each variable of the stage. From this level inwards, unshifted tiles are
  /// `likely`.
  std::vector<Expr> values(std::optional<int> marked_level = {}) const;
  Expr loop_value(int level) const { return nodes_[loops_[level]].value; }
  /// The innermost loop that a variable of the stage depends on.
  int level_of(size_t variable) const;
  std::vector<TailCondition> tail_conditions() const;

  /// The range of each variable of the stage during one iteration of a loop, or for level -1, over
  /// the whole stage.
  Box intervals(int level, Points points) const;

private:
  /// A variable of the stage, or one that a split or a fuse makes.
  struct Node {
    Interval domain;
    ir::Direction slide = ir::Direction::Constant;
    bool is_inside_tile = false; ///< It comes from the inner half of a split.
    bool counts_tiles = false;   ///< It comes from the outer half of one.
    int level = -1;              ///< If it is a loop.
    Expr value;                  ///< Likewise.
    bool is_shared = false;
    bool starts_early = false;
  };

  /// A split makes `outer` and `inner` from `whole`, and a fuse makes `whole` from those two.
  struct Step {
    bool is_split = true;
    int whole = 0;
    int outer = 0;
    int inner = 0;
    Expr factor;
    Expr origin; ///< Where tile 0 starts.
    bool is_aligned = false;
    TailStrategy tail = TailStrategy::RoundUp;
    bool divides = false;
  };

  size_t first_iterated(const pipeline::StageSchedule& schedule) const;
  int add_node(const std::string& name, Node node);
  int take(const std::string& name);
  void add(const pipeline::Split& split);
  void add(const pipeline::Fuse& fuse);
  void add(const pipeline::Rename& rename);

  Expr tile_start(const Step& split, Expr outer) const;
  Expr shifted_start(const Step& split, Expr outer, bool mark) const;
  std::vector<Expr> all_values(std::optional<int> marked_level) const;
  std::vector<int> all_levels() const;
  bool may_overrun(int node) const;
  Expr overrun(int node) const;
  Interval whole_split_interval(const Step& split, Points points) const;
  Interval split_interval(const Step& split, const Box& known, Points points, bool shared,
                          bool is_early) const;
  void fuse_intervals(const Step& fuse, Box& known) const;

  Context& context_;
  Builder& builder_;
  const Stage& stage_;
  std::vector<Node> nodes_; ///< The stage's variables come first.
  std::vector<Step> steps_;
  std::vector<int> loops_;
  std::map<std::string, int> names_;
  Block checks_;
};

} // namespace sylvite::lowering
