#include "ir/core/arena.h"

#include "ir/core/diagnostic.h"
#include "ir/core/evaluate.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <list>
#include <map>
#include <new>
#include <set>
#include <utility>

namespace sylvite::ir {
namespace {

/// They take about half a gibibyte. It is a count at which the table grows.
constexpr uint32_t most_nodes = 1 << 22;

uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 32);
}

/// Stands for the payload in a node's hash, so that no address reaches it.
uint64_t payload_key(Op op, Payload payload) {
  if (op == Op::Literal) return static_cast<uint64_t>(payload);
  const Node node{.op = op, .payload = payload};
  const Expr e(&node);
  if (e.has_symbol()) return e.symbol()->id;
  switch (op) {
  case Op::Call: return e.callee().id;
  case Op::String: return std::hash<std::string>{}(e.string());
  case Op::Shuffle: {
    uint64_t key = 0;
    for (const int lane : e.shuffled_lanes()) key = mix(key + 1, lane);
    return key;
  }
  default: return static_cast<uint64_t>(payload);
  }
}

bool has_operands(Expr e, std::span<const Expr> operands) {
  if (e.operands().size() != operands.size()) return false;
  for (size_t i = 0; i < operands.size(); ++i) {
    if (e[i] != operands[i]) return false;
  }
  return true;
}

uint8_t own_traits(Expr e) {
  switch (e.op()) {
  case Op::Load:
  case Op::MaskedLoad:
    return e.symbol()->role == Symbol::Role::ReadOnlyBuffer ? ReadsMemory
                                                            : ReadsMemory | ReadsMutableMemory;
  case Op::Call: return e.callee().linkage == Callee::Linkage::Function ? HasEffect : 0;
  case Op::Print:
  case Op::Fail: return HasEffect;
  case Op::Likely: return HasLikely;
  default: return 0;
  }
}

Facts within_type(Facts facts, Type type) {
  if ((!type.is_wrapping() && !type.is_bool()) || type.bits == 64) return facts;
  facts.min = std::max(facts.min, static_cast<int64_t>(type.min()));
  facts.max = std::min(facts.max, static_cast<int64_t>(type.max()));
  return facts;
}

Facts own_facts(Expr e) {
  if (e.is(Op::Variable) && !e.symbol()->is_buffer()) {
    return within_type(e.symbol()->facts, e.type());
  }
  if (!e.is(Op::Literal) || e.type().is_floating()) return {};
  if (e.integer() >= Facts::no_max) return {.min = Facts::no_max - 1};
  if (e.integer() <= Facts::no_min) return {.max = Facts::no_min + 1};
  const auto value = static_cast<int64_t>(e.integer());
  return {value, value, 0, value};
}

/// Makes a node in `memory`, with what it inherits from its operands.
Node* construct(void* memory, Op op, Type type, std::span<const Expr> operands, Payload payload) {
  Node* const node = new (memory) Node;
  auto* place = reinterpret_cast<Expr*>(node + 1);
  uint8_t traits = 0;
  uint64_t symbols = 0;
  uint64_t innermost = 0;
  uint64_t size = 1;
  uint32_t height = 0;
  for (const Expr operand : operands) {
    new (place++) Expr(operand);
    traits |= operand.node().traits;
    symbols |= operand.node().symbols;
    innermost = std::max(innermost, operand.node().innermost);
    height = std::max(height, operand.node().height + 1);
    size += operand.size();
  }
  node->op = op;
  node->arity = static_cast<uint16_t>(operands.size());
  node->type = type;
  node->payload = payload;
  node->size = static_cast<uint32_t>(std::min<uint64_t>(size, UINT32_MAX));
  node->height = height;
  node->symbols = symbols;
  node->innermost = innermost;
  const Expr e(node);
  node->traits = traits | own_traits(e);
  if (payload != 0 && e.has_symbol()) {
    node->symbols |= e.symbol()->mask();
    node->innermost = std::max(innermost, e.symbol()->rank());
  }
  if (operands.empty()) node->facts = own_facts(e);
  return node;
}

[[noreturn]] void refuse_size(size_t arity) {
  if (arity > UINT16_MAX) {
    fail({.message = fmt::format("an operation has more than {} operands", UINT16_MAX)});
  }
  fail({.message = fmt::format("an expression is nested more than {} deep", Arena::max_height),
        .help = "use an RDom for a long sum, or store some inlined Funcs with `compute_root`"});
}

} // namespace

struct Arena::Storage {
  /// The hash beside the node lets a probe pass other nodes without touching them.
  struct Slot {
    uint32_t hash;
    const Node* node;
  };

  void grow_table() {
    if (node_count > most_nodes) {
      fail({.message =
                fmt::format("the program needs more than {} distinct expressions", most_nodes),
            .help = "unroll or inline less, or run several pipelines"});
    }
    std::vector<Slot> larger(4 * table.size());
    const size_t mask = larger.size() - 1;
    for (const Slot& slot : table) {
      if (!slot.node) continue;
      size_t at = slot.hash & mask;
      while (larger[at].node) at = (at + 1) & mask;
      larger[at] = slot;
    }
    large_table = std::move(larger);
    table = large_table;
  }

  void* allocate(size_t bytes) {
    bytes = (bytes + alignof(Node) - 1) / alignof(Node) * alignof(Node);
    if (bytes > room.size()) {
      const size_t size = std::max(bytes, size_t{node_count} * sizeof(Node));
      room = {blocks.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get(), size};
    }
    return std::exchange(room, room.subspan(bytes)).data();
  }

  /// A small arena is one allocation.
  std::array<Slot, 128> small_table{};
  alignas(Node) std::array<std::byte, 8192> first_block;

  std::span<std::byte> room = first_block;
  std::vector<std::unique_ptr<std::byte[]>> blocks;
  std::vector<Slot> large_table;
  std::span<Slot> table = small_table;
  uint32_t node_count = 0;
  std::list<Symbol> symbols;
  std::list<Callee> callees;
  std::map<std::string, const Callee*> pure_functions;
  std::set<std::string> strings;
  std::set<std::vector<int>> shuffles;
};

Arena::Arena() : storage_(std::make_unique_for_overwrite<Storage>()) {}
Arena::~Arena() = default;

const Symbol* Arena::declare(Symbol symbol) {
  symbol.id = symbol_count();
  return &storage_->symbols.emplace_back(std::move(symbol));
}

const Callee* Arena::declare(Callee callee) {
  const bool is_pure = callee.linkage == Callee::Linkage::PureFunction;
  const auto known = storage_->pure_functions.find(callee.name);
  if (is_pure && known != storage_->pure_functions.end()) return known->second;
  callee.id = static_cast<uint32_t>(storage_->callees.size());
  const Callee* const declared = &storage_->callees.emplace_back(std::move(callee));
  if (is_pure) storage_->pure_functions.emplace(declared->name, declared);
  return declared;
}

Expr Arena::intern(Op op, Type type, std::span<const Expr> operands, Payload payload) {
  Storage& storage = *storage_;
  uint64_t mixed = mix(uint64_t{std::bit_cast<uint32_t>(type)} << 8 | static_cast<uint8_t>(op), 0);
  if (payload != 0) mixed = mix(mixed, payload_key(op, payload) + 1);
  for (const Expr operand : operands) mixed = mix(mixed, operand.node().hash);
  const auto hash = static_cast<uint32_t>(mixed);

  const size_t mask = storage.table.size() - 1;
  size_t at = hash & mask;
  for (; storage.table[at].node; at = (at + 1) & mask) {
    if (storage.table[at].hash != hash) continue;
    const Expr known(storage.table[at].node);
    if (known.is(op) && known.type() == type && known.node().payload == payload &&
        has_operands(known, operands)) {
      return known;
    }
  }

  void* const memory = storage.allocate(sizeof(Node) + operands.size_bytes());
  Node* const node = construct(memory, op, type, operands, payload);
  if (operands.size() > UINT16_MAX || node->height > max_height) refuse_size(operands.size());
  node->id = storage.node_count;
  node->hash = hash;
  storage.table[at] = {hash, node};
  if (2 * size_t{++storage.node_count} > storage.table.size()) storage.grow_table();
  return Expr(node);
}

Expr Arena::make(Op op, std::initializer_list<Expr> operands) {
  const std::span<const Expr> all{operands.begin(), operands.size()};
  return intern(op, result_type(op, all), all);
}

Expr Arena::literal(Type type, Integer value) {
  if (type.is_floating()) return float_literal(type, Scalar::of(type.element(), value).floating);
  const bool fits = type.is_exact() || type.can_store(value);
  return intern(Op::Literal, type, {}, fits ? value : Scalar::of(type.element(), value).integer);
}

Expr Arena::float_literal(Type type, double value) {
  const double rounded = Scalar::of_float(type.element(), value).floating;
  return intern(Op::Literal, type, {}, std::bit_cast<uint64_t>(rounded));
}

Expr Arena::variable(const Symbol* symbol) {
  return intern(Op::Variable, symbol->is_buffer() ? types::handle : symbol->type, {},
                payload_of(symbol));
}

Expr Arena::string(std::string_view text) {
  const std::string& owned = *storage_->strings.emplace(text).first;
  return intern(Op::String, types::handle, {}, payload_of(&owned));
}

Payload Arena::lanes_payload(std::vector<int> lanes) {
  return payload_of(&*storage_->shuffles.insert(std::move(lanes)).first);
}

void Arena::learn(Expr e, const Facts& facts) {
  const_cast<Node&>(e.node()).facts = facts;
}

uint32_t Arena::node_count() const {
  return storage_->node_count;
}

uint32_t Arena::symbol_count() const {
  return static_cast<uint32_t>(storage_->symbols.size());
}

Type result_type(Op op, std::span<const Expr> operands) {
  const Type first = operands[0].type();
  switch (info(op).typing) {
  case Typing::Same: return first;
  case Typing::Comparison: return types::boolean.with_lanes(first.lanes);
  case Typing::Choice: return operands[1].type();
  case Typing::Magnitude: return first.is_wrapping() ? first.with_kind(Kind::UInt) : first;
  case Typing::Widening: {
    const Type wide = first.with_bits(2 * first.bits);
    const bool may_be_negative = op == Op::WideningSub || operands[1].type().kind == Kind::Int;
    return first.is_wrapping() && may_be_negative ? wide.with_kind(Kind::Int) : wide;
  }
  case Typing::Given: break;
  }
  internal_error(fmt::format("the type of `{}` must be given", info(op).name));
}

} // namespace sylvite::ir
