#include "ir/core/syntax.h"
#include "ir/core/text.h"

#include <doctest/doctest.h>

#include <array>
#include <random>

namespace sylvite::ir {
namespace {

using namespace types;

std::string reprinted(std::string_view text) {
  Arena arena;
  Names names;
  try {
    return to_string(parse_expr(arena, text, names));
  } catch (const TextError& error) {
    return error.what();
  }
}

std::string reprinted_block(std::string_view text) {
  Arena arena;
  Names names;
  try {
    return to_string(parse_block(arena, text, names));
  } catch (const TextError& error) {
    return error.what();
  }
}

/// Makes well-typed expressions of every pure operator, with many literals.
class RandomExprs {
public:
  RandomExprs(Arena& arena, uint64_t seed) : arena_(arena), random_(seed) {}

  Type any_type() { return pick(elements).with_lanes(random_() % 3 == 0 ? 4 : 1); }

  Expr make(Type type, int depth) {
    while (depth > 0 && random_() % 8 != 0) {
      if (const Expr e = attempt(pick(all_ops()), type, depth - 1)) return e;
    }
    if (random_() % 2 == 0) return arena_.variable(symbol(type, Symbol::Role::Value));
    if (type.is_floating()) return arena_.float_literal(type, pick(floats));
    return arena_.literal(type, static_cast<int>(random_() % 200) - 100);
  }

private:
  static constexpr std::array elements{boolean, i8,      u8,  i16, u16, i32,  u32,  i64,
                                       u64,     exact64, f16, f32, f64, bf16, real, exact};
  static constexpr std::array floats{0.0, -0.0, 0.1, -3.0, 1e-7, 1e20, 1.0 / 3};

  template <typename Range>
  Range::value_type pick(const Range& range) {
    return range[random_() % range.size()];
  }

  const Symbol* symbol(Type type, Symbol::Role role) {
    const std::string name = (role == Symbol::Role::Value ? "v" : "odd `name\n") + to_string(type) +
                             (random_() % 2 ? ".a" : "");
    const Symbol*& known = symbols_[name];
    if (!known) known = arena_.declare(Symbol{name, type, role});
    return known;
  }

  /// Null if the operator cannot give this type.
  Expr attempt(const OpInfo& op, Type type, int depth) {
    const auto of = [&](std::initializer_list<Type> types, Payload payload = 0) {
      std::vector<Expr> operands;
      for (const Type operand : types) operands.push_back(make(operand, depth));
      return arena_.intern(op.op, type, operands, payload);
    };
    const Type other = pick(elements).with_lanes(type.lanes);
    const Type either_sign = type.with_kind(random_() % 2 == 0 ? Kind::Int : Kind::UInt);
    const Type half = type.with_bits(type.bits / 2);
    const Type truth = boolean.with_lanes(type.lanes);
    const bool is_number = !type.is_bool();
    const Expr none;
    switch (op.op) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Div:
    case Op::Mod:
    case Op::Min: return is_number ? of({type, type}) : none;
    case Op::Neg:
    case Op::Sqrt: return type.is_floating() ? of({type}) : none;
    case Op::Eq:
    case Op::Ne:
    case Op::Lt:
    case Op::Le: return type.is_bool() ? of({other, other}) : none;
    case Op::And:
    case Op::Or: return type.is_bool() ? of({type, type}) : none;
    case Op::Not: return type.is_bool() ? of({type}) : none;
    case Op::BitAnd:
    case Op::BitOr:
    case Op::BitXor: return type.is_floating() ? none : of({type, type});
    case Op::BitNot: return type.is_floating() ? none : of({type});
    case Op::Shl:
    case Op::Shr: return type.is_integer() ? of({type, random_() % 2 ? type : either_sign}) : none;
    case Op::Select: return of({truth, type, type});
    case Op::If: return of({boolean, type, type});
    case Op::Cast: return of({other});
    case Op::Reinterpret: return is_number ? of({either_sign}) : none;
    case Op::Data: return type.element() == i32 ? of({type.with_kind(Kind::Exact)}) : none;
    case Op::Absd: return type.kind == Kind::UInt ? of({either_sign, either_sign}) : none;
    case Op::WideningMul:
      return type.kind == Kind::Int && type.bits > 8 ? of({either_sign.with_bits(half.bits), half})
                                                     : none;
    case Op::SaturatingCast: return is_number && !other.is_bool() ? of({other}) : none;
    case Op::MulShiftRight: return type.element() == i16 ? of({type, type, either_sign}) : none;
    case Op::Broadcast: return of({type.element()});
    case Op::Ramp: return is_number ? of({type.element(), type.element()}) : none;
    case Op::ReduceMax: return of({type.with_lanes(4)});
    case Op::Shuffle:
      return of({type.element(), type.with_lanes(4)},
                arena_.lanes_payload(std::vector<int>(type.lanes, 3)));
    case Op::Load:
      return of({exact.with_lanes(type.lanes)},
                payload_of(symbol(random_() % 4 ? type.element() : u8, Symbol::Role::Buffer)));
    case Op::MaskedLoad:
      return of({exact.with_lanes(type.lanes), truth},
                payload_of(symbol(type.element(), Symbol::Role::Buffer)));
    default: return none;
    }
  }

  Arena& arena_;
  std::mt19937_64 random_;
  Names symbols_;
};

bool have_one_structure(Expr a, Expr b) {
  if (a.op() != b.op() || a.type() != b.type()) return false;
  if (a.has_symbol() ? a.symbol()->name != b.symbol()->name || a.symbol()->type != b.symbol()->type
                     : a.node().payload != b.node().payload) {
    return false;
  }
  return std::equal(a.operands().begin(), a.operands().end(), b.operands().begin(),
                    b.operands().end(), have_one_structure);
}

TEST_CASE("operators have the precedence of C") {
  CHECK(reprinted("((a + (b*c)) - (d - e))") == "a + b*c - (d - e)");
  CHECK(reprinted("a | b ^ c & d << 1 + e") == "a | (b ^ (c & (d << (1 + e))))");
  CHECK(reprinted("p || q && !(a > b)") == "p || q && !(b < a)");
  CHECK(reprinted("-a*-3") == "(0 - a)*-3");
}

TEST_CASE("a free name is exact unless its position or an annotation says otherwise") {
  CHECK(reprinted("select(b, x, 1)") == "select(b, x, 1)");
  CHECK(reprinted("y + x:u8*-1") == "y:u8 + x:u8*255");
  CHECK(reprinted("widening_add(a:u8, b) >> n") == "widening_add(a:u8, b:u8) >> n:u16");
  CHECK(reprinted("ramp(x, 1, 4) + v") == "ramp(x, 1, 4) + v:exactx4");
}

TEST_CASE("bad text is refused with its line and column") {
  CHECK(reprinted("min(x,\n\ty") ==
        "2:3: error: expected `,` or `)`, but found the end of the text");
  CHECK(reprinted("x:u8 + y:i8") == "1:6: error: the types `u8` and `i8` do not match");
  CHECK(reprinted("x:i8 + 128") == "1:8: error: `128` is not a value of type `i8`");
  CHECK(reprinted("x + 0.5") == "1:5: error: `0.5` is not a value of type `exact`");
  CHECK(reprinted("sqrt(x)") == "1:1: error: `sqrt` does not apply to `exact`");
  CHECK(reprinted("min(x)") == "1:1: error: `min` takes 2 operands, not 1");
  CHECK(reprinted("fold(1)") == "1:1: error: `fold` cannot be used outside a rule");
}

TEST_CASE("nesting past the limit is refused, not a crash") {
  std::string sum = "x";
  for (int term = 0; term < 20'000; ++term) sum += "+x";
  for (const std::string& text : {sum, std::string(20'000, '('), std::string(20'000, '!')}) {
    CHECK(reprinted(text).ends_with("an expression may nest at most 10000 deep"));
  }
}

TEST_CASE("random expressions come back from their text") {
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    Arena arena;
    RandomExprs exprs(arena, seed);
    const Expr e = exprs.make(exprs.any_type(), static_cast<int>(1 + seed % 4));
    const std::string text = to_string(e);
    INFO(text);
    Names names;
    CHECK(have_one_structure(parse_expr(arena, text, names), e));
  }
}

TEST_CASE("every kind of statement comes back from its text") {
  const std::string text = R"(given n: exact min 1 modulus 4;
given raw: handle;
given out: f32[] modulus 32;
assert(n < 100, -4, "too \"large\": ", n);
let in: const u8[] = raw;
allocate `row sums`: u8[n, 2] stack;
produce blur {
  parallel y in [0, n - 1] unpartitioned {
    let base = y*4;
    `row sums`[ramp(base, 1, 4)] = 0 if ramp(base, 1, 4) < 7;
    for r.x in [0, 2] reduction {
      atomic out[y] = out[y] + call<f32>("sinf", f32(in[y + r.x]));
    }
  }
}
free `row sums`;
fork {
  if n == 4 masked {
    evaluate call_impure<i32>("flush", address(out, 0));
  } else {
    out[0] = 1.5;
  }
} and {
  evaluate print(n, "done\n");
}
)";
  CHECK(reprinted_block(text) == text);
}

TEST_CASE("distinct symbols of one name are told apart") {
  CHECK(reprinted_block("let x = x + 1; let x = x*2; out[x] = 0;") ==
        "given out: exact[];\nlet x$2 = x + 1;\nlet x$3 = x$2*2;\nout[x$3] = 0;\n");
}

TEST_CASE("an alias outlives its block, but not the symbols that it uses") {
  CHECK(reprinted_block("let n = 1; for i in [0, 1] { alias a = n; } evaluate a;")
            .ends_with("evaluate n;\n"));
  CHECK(reprinted_block("for i in [0, 1] { alias a = i; alias b = a + n; }\nout[0] = b;") ==
        "2:10: error: the alias `b` uses `i`, which is out of scope here");
}

TEST_CASE("the text of a block is linear in its graph") {
  Arena arena;
  Names names;
  Expr shared = parse_expr(arena, "x", names);
  Expr tall = shared;
  for (int level = 0; level < 60; ++level) shared = arena.make(Op::Mul, {shared, shared});
  for (int level = 0; level < 12'000; ++level) tall = arena.make(Op::Min, {tall, shared});
  const std::string text = to_string(Block{Evaluate{tall}});
  CHECK(text.size() < 200'000);
  CHECK(parse_block(arena, text, names).at(0).as<Evaluate>()->value == tall);
  CHECK(summary(tall).size() < 200);
}

} // namespace
} // namespace sylvite::ir
