// Ways to see what a schedule did: the lowered text, the count of evaluations, and the allocations.
#pragma once

#include "frontend/support.h"
#include "scratch_folder.h"

#include <atomic>

namespace sylvite::testing {

/// The lowered statements from the first production on, which leaves out the checks of arguments.
inline std::string lowered(Func f) {
  const ScratchFolder folder;
  f.compile_to_lowered_stmt(folder / "f.stmt", f.infer_arguments());
  const std::string text = folder.read("f.stmt");
  return text.substr(std::min(text.find("produce "), text.find("allocate ")));
}

/// The body of the first loop whose header holds `header`.
inline std::string loop_body(const std::string& text, std::string_view header) {
  const size_t at = text.find(header);
  REQUIRE_MESSAGE(at != std::string::npos, text);
  const size_t open = text.find('{', at);
  size_t close = open;
  for (int depth = 1; depth > 0;) {
    close = text.find_first_of("{}", close + 1);
    depth += text[close] == '{' ? 1 : -1;
  }
  return text.substr(open + 1, close - open - 1);
}

inline std::atomic<int> evaluations;

/// The i32 `e`. Each evaluation adds one to `evaluations`.
Expr counted(const Expr& e);

inline std::atomic<size_t> largest_allocation;

/// Makes calls of `f` record `largest_allocation`, which starts again from zero.
void watch_allocations(Func& f);

inline int floor_mod(int a, int b) {
  return (a % b + b) % b;
}

/// Small values, so that sums do not wrap, with the given mins.
inline Buffer<int> input(const std::vector<int>& mins, const std::vector<int>& extents) {
  Buffer<int> buffer = uniform_buffer<int>(extents, -999, 999, 7);
  buffer.set_min(mins);
  return buffer;
}

} // namespace sylvite::testing
