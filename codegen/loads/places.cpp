#include "codegen/loads/places.h"

#include "codegen/loads/transpose.h"

namespace sylvite::codegen {
namespace {

using namespace ir::types;
using ir::Expr;
using ir::Op;

Expr plus(ir::Arena& arena, Expr sum, Expr term) {
  return sum && term ? arena.make(Op::Add, {sum, term}) : sum ? sum : term;
}

/// One lane of a ramp with a constant step, or of its quotient by a constant. Otherwise null.
Expr regular_lane(ir::Builder& builder, Expr e, int lane) {
  if (e.is(Op::Ramp) && e[1].is(Op::Literal)) {
    return builder.add(e[0], builder.literal(e[0].type(), e[1].integer() * lane));
  }
  if (!e.is(Op::Div) || !e[1].is(Op::Literal)) return {};
  const Expr dividend = regular_lane(builder, e[0], lane);
  return dividend ? builder.div(dividend, builder.literal(dividend.type(), e[1].integer()))
                  : Expr{};
}

/// Moving a lane to a scalar register is slow, so each move takes a word of them, to be shifted.
Expr extract(ir::Arena& arena, Expr indices, int lane) {
  const ir::Type index_type = indices.type().element();
  Expr vector = indices;
  while (vector.is(Op::Cast) && vector[0].type().is_wrapping() &&
         vector.type().can_store(vector[0].type().min()) &&
         vector.type().can_store(vector[0].type().max())) {
    vector = vector[0];
  }
  const ir::Type type = vector.type();
  const int per_word = u64.bits / type.bits;
  if (type.lanes % per_word != 0) return shuffle(arena, {&indices, 1}, {lane});

  const Expr words = arena.make(Op::Reinterpret, i64.with_lanes(type.lanes / per_word), {vector});
  Expr word = words.type().is_vector() ? shuffle(arena, {&words, 1}, {lane / per_word}) : words;
  if (const int shift = lane % per_word * type.bits; shift > 0) {
    word = arena.make(Op::Shr, {word, arena.literal(i64, shift)});
  }
  const ir::Type part = type.is_exact() ? i32.with_bits(type.bits) : type.element();
  return arena.make(Op::Cast, index_type, {arena.make(Op::Cast, part, {word})});
}

} // namespace

Places::Places(ir::Builder& builder, Expr index) : pattern(index.type().lanes) {
  add(builder, index);
  settle_offset();
}

bool Places::move_to(ir::Builder& builder, Expr vector) {
  if (vector.type() != scattered.type()) return false;
  const Expr distance = builder.sub(scattered, vector);
  if (!distance.is(Op::Broadcast) && !distance.is(Op::Literal)) return false;
  scattered = vector;
  add(builder, distance);
  settle_offset();
  return true;
}

void Places::settle_offset() {
  if (stem && stem.is(Op::Add) && stem[1].is(Op::Literal)) {
    offset += stem[1].integer();
    stem = stem[0];
  }
}

void Places::add(ir::Builder& builder, Expr term) {
  if (term.is(Op::Literal)) {
    offset += term.integer();
  } else if (!term.type().is_vector()) {
    stem = stem ? builder.add(stem, term) : term;
  } else if (term.is(Op::Broadcast)) {
    add(builder, term[0]);
  } else if (term.is(Op::Add)) {
    add(builder, term[0]);
    add(builder, term[1]);
  } else if (term.is(Op::Sub) && term[1].is(Op::Broadcast)) {
    add(builder, term[0]);
    add(builder, builder.sub(builder.literal(term.type().element(), 0), term[1][0]));
  } else if (term.is(Op::Ramp) && !term[1].is(Op::Literal)) {
    add(builder, term[0]);
    step = plus(builder.arena(), step, term[1]);
  } else if (!add_pattern(builder, term)) {
    scattered = scattered ? builder.add(scattered, term) : term;
  }
}

/// Takes a term whose lanes are at constant distances from its first.
bool Places::add_pattern(ir::Builder& builder, Expr term) {
  const Expr first = regular_lane(builder, term, 0);
  if (!first) return false;
  std::vector<ir::Integer> moved = pattern;
  for (int lane = 1; lane < term.type().lanes; ++lane) {
    const Expr distance = builder.sub(regular_lane(builder, term, lane), first);
    if (!distance.is(Op::Literal)) return false;
    moved[lane] += distance.integer();
  }
  pattern = std::move(moved);
  add(builder, first);
  return true;
}

Places::Shape Places::shape() const {
  const auto id = [](Expr e) { return e ? e.id() + 1 : 0; };
  return {id(stem), id(step), id(scattered), pattern};
}

Expr Places::of_lane(ir::Arena& arena, int lane) const {
  Expr index = stem;
  if (step && lane > 0) {
    index = plus(arena, index, arena.make(Op::Mul, {step, arena.literal(step.type(), lane)}));
  }
  if (scattered) index = plus(arena, index, extract(arena, scattered, lane));
  return plus(arena, index, arena.literal(index ? index.type() : exact, pattern[lane] + offset));
}

} // namespace sylvite::codegen
