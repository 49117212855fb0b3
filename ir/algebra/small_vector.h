// A vector of plain values that stays off the heap while it is short.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <type_traits>

namespace sylvite::ir {

template <typename T, size_t InlineCapacity>
class SmallVector {
  static_assert(std::is_trivial_v<T>);

public:
  SmallVector() {} // NOLINT(modernize-use-equals-default): that would clear the elements.
  SmallVector(const SmallVector&) = delete;
  SmallVector& operator=(const SmallVector&) = delete;

  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t index) { return data_[index]; }
  T& back() { return data_[size_ - 1]; }

  void push_back(T value) {
    if (size_ == capacity_) grow();
    data_[size_++] = value;
  }

  void erase(size_t index) {
    for (--size_; index < size_; ++index) data_[index] = data_[index + 1];
  }

private:
  void grow() {
    capacity_ *= 4;
    auto larger = std::make_unique_for_overwrite<T[]>(capacity_);
    std::copy(begin(), end(), larger.get());
    heap_ = std::move(larger);
    data_ = heap_.get();
  }

  std::array<T, InlineCapacity> inline_;
  std::unique_ptr<T[]> heap_;
  T* data_ = inline_.data();
  size_t size_ = 0;
  size_t capacity_ = InlineCapacity;
};

} // namespace sylvite::ir
