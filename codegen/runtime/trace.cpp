// Trace events, and their default printing, a line each.
#include "halves.h"
#include "hooks.h"
#include "sync.h"
#include "text.h"

#include <sylvite/abi.h>

namespace sylvite::runtime {
namespace {

constexpr const char* event_names[] = {
    "Load",    "Store",       "Begin realization", "End realization", "Produce", "End produce",
    "Consume", "End consume", "Begin pipeline",    "End pipeline",    "Tag"};

constinit int last_id = 0;

double to_double(halide_type_t type, uint64_t bits) {
  const auto low = static_cast<uint32_t>(bits);
  if (type.code == halide_type_bfloat) return __builtin_bit_cast(float, low << 16);
  if (type.bits == 16) return half_to_float(low);
  return type.bits == 32 ? __builtin_bit_cast(float, low) : __builtin_bit_cast(double, bits);
}

void add_value(Text& text, const halide_trace_event_t& event, size_t lane) {
  const size_t bytes = (event.type.bits + 7) / 8;
  uint64_t bits = 0;
  libc::memcpy(&bits, static_cast<const char*>(event.value) + lane * bytes, bytes);
  const int unused = 64 - event.type.bits;
  switch (event.type.code) {
  case halide_type_int: return text.add("%ld", static_cast<int64_t>(bits << unused) >> unused);
  case halide_type_uint: return text.add("%lu", bits);
  case halide_type_handle: return text.add("0x%lx", bits);
  case halide_type_float:
  case halide_type_bfloat: return text.add("%f", to_double(event.type, bits));
  }
}

/// Writes `a, b, c, d`, or with two lanes `<a, b>, <c, d>`.
template <typename AddItem>
void add_list(Text& text, int count, int lanes, const AddItem& add_item) {
  for (int i = 0; i < count; ++i) {
    text.add("%s%s", i > 0 ? ", " : "", lanes > 1 && i % lanes == 0 ? "<" : "");
    add_item(i);
    if (lanes > 1 && (i + 1) % lanes == 0) text.add("%s", ">");
  }
}

} // namespace

int trace(void* context, const char* func, const char* tag, int event, int type_code, int bits,
          int lanes, int parent_id, int value_index, int dimensions, int32_t* coordinates,
          void* value) {
  // The numbers of a tag are the end of its text.
  if (event == halide_trace_tag && dimensions > 0) {
    Text text;
    text.add("%s", tag);
    for (int i = 0; i < dimensions; ++i) text.add(" %d", coordinates[i]);
    return trace(context, func, text.finish(), event, type_code, bits, lanes, parent_id,
                 value_index, 0, coordinates, value);
  }
  const halide_trace_event_t whole{.func = func,
                                   .value = value,
                                   .coordinates = coordinates,
                                   .trace_tag = tag,
                                   .type = {static_cast<halide_type_code_t>(type_code),
                                            static_cast<uint8_t>(bits),
                                            static_cast<uint16_t>(lanes)},
                                   .event = static_cast<halide_trace_event_code_t>(event),
                                   .parent_id = parent_id,
                                   .value_index = value_index,
                                   .dimensions = dimensions};
  return hooks::trace(context, &whole);
}

int defaults::trace(void* context, const halide_trace_event_t* event) {
  const bool is_access = event->event == halide_trace_load || event->event == halide_trace_store;
  const int lanes = is_access ? event->type.lanes : 1;
  Text text;
  text.add("%s %s.%d(", event_names[event->event], event->func, event->value_index);
  add_list(text, event->dimensions, lanes, [&](int i) { text.add("%d", event->coordinates[i]); });
  text.add("%s", is_access ? ") = " : ")");
  if (is_access) add_list(text, lanes, lanes, [&](int lane) { add_value(text, *event, lane); });
  if (event->trace_tag != nullptr && *event->trace_tag != '\0') {
    text.add(" tag = \"%s\"", event->trace_tag);
  }
  text.add("%s", "\n");
  hooks::print(context, text.finish());
  return fetch_add(last_id, 1) + 1;
}

} // namespace sylvite::runtime
