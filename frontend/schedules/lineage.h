// Where each loop of a schedule comes from, which decides what may still be done to it.
#pragma once

#include "frontend/access.h"

#include <map>
#include <set>
#include <string>

namespace sylvite::frontend {

struct Ancestry {
  /// The Vars and RVars of the definition that the loop is a part of.
  std::set<std::string> variables;
  /// It stems from the inner loop of a split, so just past its end lies another tile.
  bool is_within_tile = false;
  /// If it stems from the outer loop of a plain ShiftInwards split, that split's factor: going past
  /// its end then only repeats the last tile.
  TermPtr shifted_factor;
};

/// Replays a schedule's splits, fuses and renames.
class Lineage {
public:
  explicit Lineage(const pipeline::StageSchedule& schedule);

  Ancestry of(const std::string& loop) const;
  /// Whether the loop shares a variable with a split that has a blending tail.
  bool is_blended(const std::string& loop) const;

private:
  Ancestry take(const std::string& loop);
  void apply(const pipeline::Split& split);
  void apply(const pipeline::Fuse& fuse);
  void apply(const pipeline::Rename& rename);

  std::map<std::string, Ancestry> derived_;
  std::set<std::string> blended_variables_;
};

} // namespace sylvite::frontend
