// Random directives for the loops of one definition, and a model of the loops that they leave.
#pragma once

#include "fuzz/generate.h"

namespace sylvite::fuzz {

struct Loop {
  enum class Kind : uint8_t { Serial, Parallel, Vectorized, Unrolled };

  std::string name;
  Kind kind = Kind::Serial;
  int extent = 0;        ///< Or 0 if it is not a constant.
  bool is_inner = false; ///< It comes from the inner loop of a split.
  /// A split has promised something of the points past its end, so it is not transformed again.
  bool is_final = false;

  bool is_reduction() const { return name.starts_with('r'); }
  bool is_concurrent() const { return kind == Kind::Parallel || kind == Kind::Vectorized; }
};

/// A directive that could be applied to any stage with these loops.
struct Step {
  std::string text;
  std::function<void(Stage, Objects&)> apply;
  bool may_fail = false;
};

class LoopNest {
public:
  struct Traits {
    bool is_update = false;
    bool is_output = false; ///< So computing past its ends is an error.
    bool is_commutative = false;
    bool can_be_atomic = false;
  };

  LoopNest(const StageShape& stage, Traits traits);

  std::vector<Step> transform(Dice& dice);
  /// Steps that keep every loop's name, as those of a specialization must.
  std::vector<Step> refine(Dice& dice) const;

  /// Innermost first.
  const std::vector<Loop>& loops() const { return loops_; }

private:
  std::string fresh_name(const Loop& like);
  TailStrategy any_tail(const Loop& loop, Dice& dice) const;
  void split(size_t at, bool keeps_name, Dice& dice);
  void fuse(size_t at);
  void merge(size_t at, int most);
  void rename(size_t at);
  void swap(size_t a, size_t b);
  void partition(size_t at, Dice& dice);
  void set_kind(size_t at, Loop::Kind kind);
  void choose_kinds(Dice& dice);

  Traits traits_;
  std::vector<Loop> loops_;
  std::vector<Step> steps_;
  int names_ = 0;
  bool is_atomic_ = false;
  bool is_partitioned_ = false;
  bool recomputes_ = false; ///< A tail stores some points twice, so no loop may be parallel.
};

} // namespace sylvite::fuzz
