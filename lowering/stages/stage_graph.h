// The Funcs that have storage, with their definitions in IR and every other Func inlined into them.
#pragma once

#include "ir/pipeline/function.h"
#include "lowering/vocabulary.h"

#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace sylvite::lowering {

struct ExternalBuffer;
struct Func;
struct Stage;

/// Something that stages read: a stored Func or an input image.
struct Source {
  std::string name;
  int dimensions = 0;
  std::vector<const Symbol*> buffers;     ///< One for each component.
  std::vector<ExternalBuffer*> externals; ///< Likewise, for an input or an output.
  std::vector<const Stage*> readers;      ///< Not a Func's own updates.
};

struct Read {
  Source* source = nullptr;
  std::vector<Expr> loads; ///< Each has an operand for each dimension. An extern stage has none.
  bool is_conditional = false; ///< A condition on coordinates decides whether each load matters.
};

/// The entry for a source, or null.
const Read* read_of(std::span<const Read> reads, const Source& source);

/// What one step of a stage stores at one point.
struct Assignment {
  std::vector<Expr> args;
  std::vector<Expr> values;
  std::vector<Expr> defined; ///< For each value, where it is not `undef`.
};

/// One of the schedules that a stage chooses among when it runs.
struct Variant {
  Expr condition; ///< It is used if this holds and no earlier variant's does.
  const pipeline::StageSchedule* schedule = nullptr;
  const pipeline::Specialization* failure = nullptr; ///< If not null, it computes nothing.

  Expr is_chosen;                      ///< Its condition, and none of the earlier ones.
  std::vector<Assignment> assignments; ///< The stage's, simplified for when it is chosen.
  std::vector<Read> reads;             ///< What is left of the stage's.
};

/// The pure definition of a Func, or one update.
struct Stage : Assignment {
  struct Variable {
    std::string name;
    const Symbol* symbol = nullptr;
    int dimension = -1; ///< The argument that a pure variable is.
    Interval domain;    ///< The range of a reduction variable.

    bool is_pure() const { return dimension >= 0; }
  };

  Func* func = nullptr;
  int index = 0;
  const pipeline::Definition* definition = nullptr;
  /// Its place among the Func's definitions. Specializations that compute an update in different
  /// ways are stages in a row with one number, of which one runs.
  int number = 0;

  std::vector<Variable> variables;
  std::vector<Assignment> scattered; ///< What a `scatter` stores after the stage's own assignment.
  std::vector<Expr> predicates;
  std::vector<Read> reads;

  std::vector<Variant> variants; ///< The last one's condition is true, if the stage always runs.

  // From `compute_with`. Loops are counted from the outermost.
  const Stage* parent = nullptr;
  int loops_with_parent = 0;
  int shared_loops = 0; ///< With its parent or with any child.

  /// Its own, and then those in `scattered`.
  std::vector<Assignment> assignments() const;
  /// Its loads of its own Func, or null.
  const Read* own_read() const;
  const Variable* pure_variable(int dimension) const;
  /// Whether storing one component of a Tuple cannot change what is stored for another.
  bool has_independent_components() const;
  /// Whether a Level means this stage's loop of the given name.
  bool has_level(const pipeline::Level& level, const std::string& loop) const;
  /// `f` or `f.update(1)`.
  std::string name() const;
};

struct Func : Source {
  const pipeline::Function* function = nullptr;
  std::deque<Stage> stages;
  /// An Inlined `compute` means at each use, and an Inlined `store` or `hoist` the default.
  pipeline::Level compute;
  pipeline::Level store;
  pipeline::Level hoist;

  bool is_output() const { return !externals.empty(); }
  bool is_extern() const { return function->external.has_value(); }
  /// Whether productions take turns at several copies of the storage.
  bool has_ring_buffer() const;
  const pipeline::FuncSchedule& schedule() const { return function->schedule; }
};

bool same_place(const pipeline::Level& a, const pipeline::Level& b);

/// Whether a loop runs iterations of a reduction at the same time.
bool is_unordered_reduction(const pipeline::Loop& loop);

struct StageGraph {
  std::vector<const pipeline::Function*> functions; ///< Producers first, inlined ones included.
  std::deque<Func> funcs;                           ///< Those that are stored, in the same order.
  std::deque<Source> images;
  std::map<const pipeline::Function*, Func*> by_function;
  std::map<const pipeline::Parameter*, Source*> by_parameter;
  std::map<const Symbol*, Source*> by_buffer;
};

} // namespace sylvite::lowering
