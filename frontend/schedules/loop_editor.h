// Changes the loops of one stage, and refuses a change that would alter its values.
#pragma once

#include "frontend/access.h"

#include <string>
#include <vector>

namespace sylvite::frontend {

/// It works on a copy of the schedule, so a directive of several steps happens whole or not at all.
class LoopEditor {
public:
  LoopEditor(StageParts stage, SourceLocation site);

  struct Tiling {
    Expr factor;
    TailStrategy tail = TailStrategy::Auto;
    std::optional<Expr> align;
  };

  void split(const VarOrRVar& old, const VarOrRVar& outer, const VarOrRVar& inner,
             const Tiling& tiling);
  /// The outer loop keeps the name. Returns the inner loop.
  VarOrRVar split_in_place(const VarOrRVar& loop, const Tiling& tiling);
  void fuse(const VarOrRVar& inner, const VarOrRVar& outer, const VarOrRVar& fused);
  void rename(const VarOrRVar& old, const VarOrRVar& name);
  void reorder(const std::vector<VarOrRVar>& order);
  void set_kind(const VarOrRVar& loop, ir::LoopKind kind);

  /// The action is as in "vectorize", for the message if there is no such loop.
  pipeline::Loop& loop_named(const std::string& name, std::string_view action);
  pipeline::StageSchedule& schedule() { return schedule_; }
  const StageParts& stage() const { return stage_; }

  void commit();

private:
  using Position = std::vector<pipeline::Loop>::iterator;

  Position find(const std::string& name, std::string_view action);
  /// A loop that a split, a fuse or a rename may consume.
  Position find_real(const std::string& name, std::string_view action);
  void check_new_name(const pipeline::Loop& old, const VarOrRVar& name, std::string_view action);
  TailStrategy resolve_tail(const pipeline::Loop& loop, const pipeline::Split& split) const;
  /// Whether its iterations may depend on each other.
  bool is_ordered(const pipeline::Loop& loop) const;
  void check_races() const;

  [[noreturn]] void cannot(std::string_view action, const std::string& loop,
                           const std::string& reason, const std::string& help) const;

  StageParts stage_;
  SourceLocation site_;
  pipeline::StageSchedule schedule_;
};

} // namespace sylvite::frontend
