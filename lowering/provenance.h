// What lowering knew and its statements do not show, kept for the reports that explain them.
//
// Every lowering keeps it, so it holds only what was at hand. The reports do the analysis.
#pragma once

#include "lowering/vocabulary.h"

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace sylvite::lowering {

struct Plan;

/// Why a pass could not do something, and any way out. Each is a constant of that pass.
struct Obstacle {
  std::string_view reason;
  std::string_view help;
};

struct Provenance {
  /// The loops of one stage, under one of its specializations and at one place.
  struct Nest {
    std::string func;
    std::string stage;
    SourceLocation location;                  ///< Of its definition.
    std::optional<ir::LoopOrigin> vectorized; ///< The innermost such loop.
    std::optional<ir::LoopOrigin> reduction;  ///< Likewise.
    bool forbids_partitions = false;
    bool has_fused_loops = false;
  };

  /// An obstacle that a nest met along a variable.
  struct Setback {
    int nest;
    std::string owner; ///< The stage that the variable belongs to.
    std::string var;
    SourceLocation location; ///< Of the directive that did not have its way.
    const Obstacle* obstacle;
  };

  /// What each iteration of a loop computes of a Func that is stored in that iteration alone.
  struct Visit {
    int nest;
    ir::LoopOrigin loop;
    ir::LoopKind kind;
    const Symbol* variable;
    Box region;
    SourceLocation location; ///< Of `compute_at`.
  };

  /// Storage that is allocated inside a loop, and not on the stack.
  struct HeapBuffer {
    SourceLocation location; ///< Of the directive that put it there.
    bool is_by_request = false;
  };

  std::vector<Nest> nests; ///< By the numbers in the origins of statements.
  std::vector<Setback> unslid;
  std::vector<Setback> unfolded;
  std::vector<Setback> unvectorized;
  std::vector<Visit> visits;
  std::set<std::string> folded; ///< The names of buffers.
  /// By a buffer's name and the line of its Func, since two Funcs may have one name.
  std::map<std::pair<std::string, int>, HeapBuffer> heap_buffers;

  /// Takes what it keeps of a finished plan.
  void record(const Plan& plan);
  /// The edges of a loop that is vectorized elsewhere do not count.
  void leave_unvectorized(const ir::LoopOrigin& loop, const Obstacle& obstacle);
};

/// Marks the loops and stores of a copy that serves only the cases which a faster copy cannot.
void mark_as_edge(Block& block);

} // namespace sylvite::lowering
