// An array for the length of one call, which is on the stack unless it is long.
#pragma once

#include <array>
#include <span>
#include <vector>

namespace sylvite::frontend {

template <typename T>
class ScratchArray {
public:
  explicit ScratchArray(size_t size)
      : many_(size > few_.size() ? size : 0),
        elements_(many_.empty() ? few_.data() : many_.data(), size) {}
  ScratchArray(const ScratchArray&) = delete;
  ScratchArray& operator=(const ScratchArray&) = delete;
  ~ScratchArray() = default;

  T& operator[](size_t index) { return elements_[index]; }
  std::span<const T> all() const { return elements_; }

private:
  static constexpr size_t usual_size = 16;

  std::array<T, usual_size> few_{};
  std::vector<T> many_;
  std::span<T> elements_;
};

} // namespace sylvite::frontend
