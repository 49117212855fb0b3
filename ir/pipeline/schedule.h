// Schedules as plain data: the loops of each definition, and where each Func is computed and
// stored.
#pragma once

#include "ir/core/stmt.h"
#include "ir/pipeline/term.h"

#include <sylvite/schedule_options.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sylvite::pipeline {

/// The loop of one iteration that encloses all the others of a definition.
inline constexpr const char* outermost_loop = "__outermost";

/// A place in the loop nest.
struct Level {
  enum class Kind : uint8_t { Undefined, Inlined, Root, Loop };

  Kind kind = Kind::Inlined;
  std::weak_ptr<Function> function;
  std::string function_name; ///< For messages, since the Func may be gone.
  std::string loop;
  int stage = -1; ///< 0 for the pure definition, 1 for the first update; -1 for whichever has it.
  bool is_reduction = false; ///< The loop was named by an RVar.
  uint64_t revision = 0;     ///< Grows with each change, so that stale code can be noticed.
};

/// A use of a Level in a schedule. The Level is shared, since a LoopLevel can be set after its use.
struct Placement {
  std::shared_ptr<const Level> level; ///< Null if no directive gave one.
  SourceLocation location;
};

// Steps that turn a definition's variables into its loops. Each consumes the variables that have
// the old names at that point, so a new variable may take an old name.

struct Split {
  std::string old;
  std::string outer;
  std::string inner;
  TermPtr factor;
  TermPtr align;     ///< Null unless tiles start at this plus a multiple of the factor.
  TailStrategy tail; ///< Legal for the variable, and not Auto: the directive has chosen.
  SourceLocation location;
};

struct Fuse {
  std::string inner;
  std::string outer;
  std::string fused;
};

struct Rename {
  std::string old;
  std::string name;
};

using LoopTransform = std::variant<Split, Fuse, Rename>;

struct Loop {
  std::string name;
  ir::LoopKind kind = ir::LoopKind::Serial;
  ir::Partitioning partitioning = ir::Partitioning::Auto;
  bool is_reduction = false; ///< It comes from an RVar.
  SourceLocation location;   ///< Of the directive that last set its kind, or of the definition.
};

struct Prefetch {
  std::variant<std::shared_ptr<Function>, std::shared_ptr<Parameter>> source;
  std::string at;   ///< The loop in which to prefetch.
  std::string from; ///< The loop whose later iteration is fetched for.
  TermPtr offset;
  PrefetchBoundStrategy strategy = PrefetchBoundStrategy::GuardWithIf;
  SourceLocation location;
};

struct StageSchedule {
  std::vector<LoopTransform> transforms;
  std::vector<Loop> loops; ///< Innermost first. The last is `outermost_loop`.
  std::vector<Prefetch> prefetches;
  Placement compute_with;
  std::map<std::string, LoopAlignStrategy> compute_with_alignment; ///< By loop; Auto if absent.
  bool atomic = false;
  bool assume_associative = false; ///< The argument of `atomic`.
  bool allow_race_conditions = false;
};

/// What the schedule says of one argument of a Func. Null says nothing.
struct DimensionSchedule {
  // The region that is computed.
  TermPtr min;
  TermPtr extent;
  TermPtr modulus;   ///< The extent is rounded up to a multiple of this,
  TermPtr remainder; ///< and if this is given too, both ends are aligned to it.
  SourceLocation bound_location;

  // The region that is stored.
  TermPtr storage_alignment;
  TermPtr storage_extent;
  TermPtr fold;
  bool fold_forward = true;
  SourceLocation storage_location;
};

struct FuncSchedule {
  Placement compute; ///< By default inlined, or at the root for an output or an extern Func.
  Placement store;   ///< By default where it is computed.
  Placement hoist;   ///< By default where it is stored.
  MemoryType memory = MemoryType::Auto;
  std::vector<DimensionSchedule> dimensions; ///< In the order of the arguments.
  std::vector<int> storage_order;            ///< Positions of arguments, innermost first.
  bool memoize = false;
  TermPtr eviction_key;
  bool async = false;
  TermPtr ring_buffer;
  bool trace_loads = false;
  bool trace_stores = false;
  bool trace_realizations = false;
  std::vector<std::string> trace_tags;
  bool no_profiling = false;
  std::string debug_file; ///< If it is not empty, each production is saved there.
};

} // namespace sylvite::pipeline
