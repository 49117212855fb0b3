#include "frontend/access.h"
#include "frontend/errors.h"

#include <ostream>

namespace sylvite {

using namespace frontend;
using pipeline::Level;

namespace {

LoopLevel of_kind(Level::Kind kind) {
  LoopLevel level;
  Access::level(level)->kind = kind;
  return level;
}

const Level& loop_of(const LoopLevel& handle) {
  const Level& level = *Access::level(handle);
  if (level.kind != Level::Kind::Loop) {
    refuse({}, format("the LoopLevel `{}` is not a loop of a Func", handle.to_string()));
  }
  return level;
}

} // namespace

LoopLevel::LoopLevel() : level_(std::make_shared<Level>(Level{Level::Kind::Undefined})) {}

LoopLevel::LoopLevel(const Func& func, const VarOrRVar& loop, int stage_index)
    : level_(std::make_shared<Level>(Level{.kind = Level::Kind::Loop,
                                           .function = Access::function(func),
                                           .function_name = func.name(),
                                           .loop = loop.name(),
                                           .stage = stage_index,
                                           .is_reduction = loop.is_rvar})) {}

LoopLevel LoopLevel::inlined() {
  return of_kind(Level::Kind::Inlined);
}

LoopLevel LoopLevel::root() {
  return of_kind(Level::Kind::Root);
}

void LoopLevel::set(const LoopLevel& other) {
  Level& level = *Access::level(*this);
  const uint64_t revision = level.revision + 1;
  level = *Access::level(other);
  level.revision = revision;
}

bool LoopLevel::defined() const {
  return Access::level(*this)->kind != Level::Kind::Undefined;
}

bool LoopLevel::is_inlined() const {
  return Access::level(*this)->kind == Level::Kind::Inlined;
}

bool LoopLevel::is_root() const {
  return Access::level(*this)->kind == Level::Kind::Root;
}

std::string LoopLevel::func() const {
  return Access::level(*this)->function_name;
}

VarOrRVar LoopLevel::var() const {
  return {loop_of(*this).loop, loop_of(*this).is_reduction, SourceLocation{}};
}

int LoopLevel::stage_index() const {
  return Access::level(*this)->stage;
}

std::string LoopLevel::to_string() const {
  const Level& level = *Access::level(*this);
  switch (level.kind) {
  case Level::Kind::Undefined: return "undefined";
  case Level::Kind::Inlined: return "inlined";
  case Level::Kind::Root: return "root";
  case Level::Kind::Loop: break;
  }
  const std::string stage = level.stage < 0 ? "" : format(".s{}", level.stage);
  return format("{}{}.{}", level.function_name, stage, level.loop);
}

bool LoopLevel::match(const LoopLevel& other) const {
  const Level& a = *Access::level(*this);
  const Level& b = *Access::level(other);
  return a.kind == b.kind && a.function.lock() == b.function.lock() && a.loop == b.loop &&
         (a.stage == b.stage || a.stage < 0 || b.stage < 0);
}

bool LoopLevel::operator==(const LoopLevel& other) const {
  return match(other) && stage_index() == other.stage_index();
}

std::ostream& operator<<(std::ostream& stream, const LoopLevel& level) {
  return stream << level.to_string();
}

} // namespace sylvite
