#include <sylvite/buffer.h>

#include "ir/core/diagnostic.h"

#include <atomic>

namespace sylvite::Internal {
namespace {

std::string unique_buffer_name() {
  static std::atomic<int> count = 0;
  return "b" + std::to_string(count++);
}

} // namespace

BufferContents::BufferContents(UntypedBuffer untyped, const std::string& given_name)
    : buffer(std::move(untyped)), name(given_name.empty() ? unique_buffer_name() : given_name) {}

void fail_on_undefined_buffer() {
  ir::fail({.message = "the Buffer is not defined",
            .help = "construct it with its extents, or assign another Buffer to it"});
}

void fail_to_convert_buffer(const std::string& problem, SourceLocation where) {
  ir::fail({.location = where, .message = problem});
}

} // namespace sylvite::Internal
