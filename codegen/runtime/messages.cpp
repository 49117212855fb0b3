// Formats the text of `print` and of errors.
#include "hooks.h"
#include "text.h"

namespace sylvite::runtime {
namespace {

constexpr int standard_error = 2;

void add_value(Text& text, Placeholder placeholder, uint64_t value) {
  switch (placeholder) {
  case Placeholder::Signed: return text.add("%ld", value);
  case Placeholder::Unsigned: return text.add("%lu", value);
  case Placeholder::Bool: return text.add("%s", value != 0 ? "true" : "false");
  case Placeholder::Pointer: return text.add("0x%lx", value);
  case Placeholder::Fixed: return text.add("%f", __builtin_bit_cast(double, value));
  case Placeholder::Scientific: return text.add("%e", __builtin_bit_cast(double, value));
  }
}

const char* formatted(Text& text, const char* format, const uint64_t* values) {
  for (const char* at = format; *at != '\0'; ++at) {
    if (*at != '%' || *++at == '%') {
      text.add("%c", *at);
    } else {
      add_value(text, static_cast<Placeholder>(*at), *values++);
    }
  }
  return text.finish();
}

} // namespace

void print(void* context, const char* format, const uint64_t* values) {
  Text text;
  hooks::print(context, formatted(text, format, values));
}

void report(void* context, const char* format, const uint64_t* values) {
  Text text;
  hooks::error(context, formatted(text, format, values));
}

void defaults::print(void* /*context*/, const char* text) {
  libc::dprintf(standard_error, "%s", text);
}

void defaults::error(void* context, const char* message) {
  Text text;
  text.add("Error: %s\n", message);
  hooks::print(context, text.finish());
}

} // namespace sylvite::runtime
