// A trace event as one call, which can be vectorized, until `pack_events` puts it in memory.
#pragma once

#include "lowering/vocabulary.h"

namespace sylvite::lowering {

/// No C function has this name.
constexpr const char* event_callee = "trace event";

/// The operands of the call. Those from the value on have a lane for each access.
enum EventOperand : uint8_t {
  EventFunc,
  EventTag,
  EventCode,
  EventParent,
  EventComponent,
  EventValue,
  EventCoordinates,
};

inline bool is_event(Expr e) {
  return e.is(Op::Call) && e.callee().name == event_callee;
}

} // namespace sylvite::lowering
