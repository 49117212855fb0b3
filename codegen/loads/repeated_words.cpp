#include "codegen/loads/repeated_words.h"

#include "codegen/loads/places.h"
#include "codegen/loads/rewrites.h"
#include "codegen/loads/store_runs.h"
#include "codegen/shuffles.h"
#include "ir/core/traverse.h"

#include <algorithm>
#include <map>
#include <optional>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Integer;
using ir::Op;

constexpr int word_bytes = 4;
constexpr int register_bytes = 16;

/// A vector that repeats the word of `source` that starts at the lane `first`.
struct Repetition {
  Expr source;
  int first;

  bool is_loaded() const {
    return source.is(Op::Load) && source[0].is(Op::Ramp) && source[0][1].is_integer(1);
  }
};

class Indexer {
public:
  Indexer(ir::Builder& builder, std::span<ir::Stmt> stores)
      : builder_(builder), arena_(builder.arena()) {
    ir::Visited visited;
    for (const ir::Stmt& store : stores) {
      for_each_expr(store,
                    [&](Expr root) { walk(root, visited, [&](Expr e) { return note(e); }); });
    }
  }

  bool has_work() const { return has_work_; }

  Expr rewrite(Expr e) {
    if (!e.type().is_vector() || e.is(Op::If)) return e;
    return rewritten_.of(arena_, e, [&] {
      const std::optional<Repetition> repetition = as_repetition(e);
      return repetition ? broadcast(widened(*repetition), e.type())
                        : map_operands(arena_, e, [&](Expr x) { return rewrite(x); });
    });
  }

private:
  using Family = std::pair<uint32_t, uint32_t>; ///< A buffer and a stem.

  /// Of a word that is loaded.
  std::pair<Family, Integer> family_and_offset(const Repetition& word) const {
    const Places places(builder_, word.source[0]);
    const uint32_t stem = places.stem ? places.stem.id() + 1 : 0;
    return {{word.source.symbol()->id, stem}, places.offset + word.first};
  }

  std::optional<Repetition> as_repetition(Expr e) const {
    const ir::Type type = e.type();
    if (!e.is(Op::Shuffle) || type.bits != 8 || type.lanes % register_bytes != 0)
      return std::nullopt;
    e = merge_shuffles(arena_, e);
    const auto& lanes = e.shuffled_lanes();
    if (e.operands().size() != 1 || e[0].type().lanes % word_bytes != 0 ||
        lanes[0] % word_bytes != 0) {
      return std::nullopt;
    }
    for (int at = 0; at < type.lanes; ++at) {
      if (lanes[at] != lanes[0] + at % word_bytes) return std::nullopt;
    }
    return {{e[0], lanes[0]}};
  }

  /// A load in an arm of a lazy conditional may not happen, so it vouches for no memory.
  bool note(Expr e) {
    const std::optional<Repetition> repetition = as_repetition(e);
    has_work_ = has_work_ || repetition;
    if (repetition && repetition->is_loaded()) {
      const auto [family, offset] = family_and_offset(*repetition);
      words_[family].push_back(offset);
    }
    return !repetition && e.type().is_vector() && !e.is(Op::If);
  }

  /// The same word, in a load of a whole register if its neighbours reach that far.
  Repetition widened(const Repetition& repetition) const {
    const Expr load = repetition.source;
    if (!repetition.is_loaded()) return repetition;
    const auto [family, offset] = family_and_offset(repetition);
    const auto [least, greatest] = std::ranges::minmax(words_.at(family));
    const Integer start = std::min(offset - (offset - least) % register_bytes,
                                   greatest + word_bytes - register_bytes);
    if (start < least || (offset - start) % word_bytes != 0) return repetition;
    const auto first = static_cast<int>(offset - start);
    const Expr base = builder_.add(load[0][0], repetition.first - first);
    const Expr index =
        arena_.make(Op::Ramp, base.type().with_lanes(register_bytes), {base, load[0][1]});
    return {
        arena_.make(Op::Load, load.type().with_lanes(register_bytes), {index}, load.node().payload),
        first};
  }

  Expr broadcast(const Repetition& repetition, ir::Type type) const {
    const auto as_words = [](int bytes) { return ir::types::u32.with_lanes(bytes / word_bytes); };
    const Expr words =
        arena_.make(Op::Reinterpret, as_words(repetition.source.type().lanes), {repetition.source});
    const std::vector<int> lanes(type.lanes / word_bytes, repetition.first / word_bytes);
    const Expr repeated =
        arena_.make(Op::Shuffle, as_words(type.lanes), {words}, arena_.lanes_payload(lanes));
    return arena_.make(Op::Reinterpret, type, {repeated});
  }

  ir::Builder& builder_;
  ir::Arena& arena_;
  bool has_work_ = false;
  std::map<Family, std::vector<Integer>> words_; ///< Their offsets.
  Rewrites rewritten_;
};

} // namespace

void index_repeated_words(ir::Builder& builder, ir::Block& block) {
  for_each_store_run(block, [&](std::span<ir::Stmt> stores) {
    Indexer indexer(builder, stores);
    if (!indexer.has_work()) return;
    for (ir::Stmt& store : stores) for_each_expr(store, [&](Expr& e) { e = indexer.rewrite(e); });
  });
}

} // namespace sylvite::codegen
