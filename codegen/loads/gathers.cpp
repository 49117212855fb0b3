#include "codegen/loads/gathers.h"

#include "codegen/loads/places.h"
#include "codegen/loads/rewrites.h"
#include "codegen/loads/store_runs.h"
#include "codegen/loads/transpose.h"
#include "ir/core/traverse.h"

#include <bit>
#include <map>
#include <set>
#include <utility>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Integer;
using ir::Op;

/// Up to this stride, lanes are shuffled out of dense loads. Past this count, out of a loop.
constexpr int widest_dense_stride = 4;
constexpr int most_lanes = 256;
/// This keeps the search for shared lanes linear.
constexpr size_t most_compared = 8;

bool is_gather(Expr e) {
  if (!e.is(Op::Load) || !e.type().is_vector() || e.type().lanes > most_lanes) return false;
  const Expr index = e[0];
  if (!index.is(Op::Ramp)) return !index.is(Op::Broadcast) && !index.is(Op::Literal);
  return !index[1].is(Op::Literal) || index[1].integer() > widest_dense_stride;
}

class Splitter {
public:
  Splitter(ir::Builder& builder, std::span<ir::Stmt> stores)
      : builder_(builder), arena_(builder.arena()), stores_(stores) {}

  void run() {
    ir::Visited visited;
    for (const ir::Stmt& store : stores_) {
      for_each_expr(store, [&](Expr e) { collect(e, visited); });
    }
    if (offsets_.empty()) return;
    for (ir::Stmt& store : stores_) for_each_expr(store, [&](Expr& e) { e = rewrite(e); });
  }

private:
  /// The same for gathers that differ only in their offsets.
  using Family = std::tuple<uint32_t, ir::Kind, int, Places::Shape>;

  static Family family_of(Expr load, const Places& places) {
    return {load.symbol()->id, load.type().kind, load.type().bits, places.shape()};
  }

  void collect(Expr root, ir::Visited& visited) {
    walk(root, visited, [&](Expr e) {
      if (is_gather(e)) {
        Places places(builder_, e[0]);
        reuse_lanes(places);
        offsets_[family_of(e, places)].insert(places.offset);
        places_.set(e, places);
      }
      return e.has(ir::ReadsMemory) && !e.is(Op::If);
    });
  }

  /// Prefers a vector whose lanes are taken out already, if it is a scalar away.
  void reuse_lanes(Places& places) {
    if (!places.scattered) return;
    for (const Expr earlier :
         std::span(scattered_).last(std::min(scattered_.size(), most_compared))) {
      if (places.move_to(builder_, earlier)) return;
    }
    scattered_.push_back(places.scattered);
  }

  Expr rewrite(Expr e) {
    if (!e.has(ir::ReadsMemory) || e.is(Op::If)) return e;
    return rewritten_.of(arena_, e, [&] {
      return is_gather(e) ? split(e) : map_operands(arena_, e, [&](Expr x) { return rewrite(x); });
    });
  }

  /// An index that one store of the run changes says nothing of what another may read.
  bool may_share(Expr load) const {
    const auto changes_index = [&](const ir::Stmt& stmt) {
      return uses(load[0], stmt.as<ir::Store>()->buffer);
    };
    const ir::Type type = load.type();
    return (type.is_wrapping() || type.is_floating()) &&
           std::ranges::none_of(stores_, changes_index);
  }

  struct Piece {
    Integer start;
    int size;
  };

  /// Cuts the offsets that are read into pieces whose sizes are powers of two, and finds this
  /// one's.
  Piece piece_of(Expr load, const Places& places) const {
    if (!may_share(load)) return {places.offset, 1};
    const std::set<Integer>& read = offsets_.at(family_of(load, places));
    const int largest = block_lanes(load.type());
    Piece piece{places.offset, 0};
    while (read.contains(piece.start - 1)) --piece.start;
    while (piece.start + piece.size <= places.offset) {
      piece.start += piece.size;
      unsigned count = 1;
      while (std::cmp_less(count, largest) && read.contains(piece.start + count)) ++count;
      piece.size = static_cast<int>(std::bit_floor(count));
    }
    return piece;
  }

  Expr split(Expr load) {
    Places places = *places_.find(load);
    const auto [start, size] = piece_of(load, places);
    if (size == 1 && load[0].is(Op::Ramp)) return load;
    const auto position = static_cast<int>(places.offset - start);
    places.offset = start;
    std::vector<Expr>& columns = columns_[{family_of(load, places), start, size}];
    if (columns.empty()) columns = transpose(arena_, load_pieces(load, places, size));
    return columns[position];
  }

  std::vector<Expr> load_pieces(Expr load, Places places, int size) {
    for (Expr* part : {&places.stem, &places.scattered}) {
      if (*part) *part = rewrite(*part);
    }
    std::vector<Expr> pieces;
    for (int lane = 0; lane < load.type().lanes; ++lane) {
      Expr index = places.of_lane(arena_, lane);
      if (size > 1) {
        index = arena_.make(Op::Ramp, index.type().with_lanes(size),
                            {index, arena_.literal(index.type(), 1)});
      }
      pieces.push_back(
          arena_.make(Op::Load, load.type().with_lanes(size), {index}, load.node().payload));
    }
    return pieces;
  }

  ir::Builder& builder_;
  ir::Arena& arena_;
  std::span<ir::Stmt> stores_;
  std::map<Family, std::set<Integer>> offsets_;
  std::map<std::tuple<Family, Integer, int>, std::vector<Expr>> columns_; ///< By their piece.
  ir::ExprMap<Places> places_;
  std::vector<Expr> scattered_;
  Rewrites rewritten_;
};

} // namespace

void split_gathers(ir::Builder& builder, ir::Block& body) {
  for_each_store_run(body, [&](std::span<ir::Stmt> stores) { Splitter(builder, stores).run(); });
}

} // namespace sylvite::codegen
