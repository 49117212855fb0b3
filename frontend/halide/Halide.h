// Halide's name for <sylvite/sylvite.h>, with what programs expect of Halide's header besides.
#pragma once

#if __cplusplus < 202002L
#error "Sylvite's Halide.h needs C++20: compile with -std=c++20"
#endif

#include "HalideBuffer.h"

#include <sylvite/internal/halide_helpers.h>
#include <sylvite/sylvite.h>

// Halide's header brings these in, and programs rely on it.
#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <unordered_map>
#include <variant>

#define HALIDE_EXPORT HALIDE_EXPORT_SYMBOL
#define HALIDE_NO_USER_CODE_INLINE HALIDE_NEVER_INLINE

// Every pointer has the one type Handle(), so there is nothing to declare.
#define HALIDE_DECLARE_EXTERN_TYPE(kind, ...) static_assert(true)
#define HALIDE_DECLARE_EXTERN_SIMPLE_TYPE(...) static_assert(true)
#define HALIDE_DECLARE_EXTERN_STRUCT_TYPE(...) static_assert(true)
#define HALIDE_DECLARE_EXTERN_CLASS_TYPE(...) static_assert(true)
#define HALIDE_DECLARE_EXTERN_UNION_TYPE(...) static_assert(true)

namespace Halide {

using namespace sylvite;

/// Errors are always thrown.
inline bool exceptions_enabled() {
  return true;
}

/// The compiler has a stack of its own, which holds the deepest expression that it accepts.
inline constexpr size_t default_compiler_stack_size = size_t{256} << 20;
inline size_t get_compiler_stack_size() {
  return default_compiler_stack_size;
}
inline void set_compiler_stack_size(size_t) {}

// Portable programs mention these under a test of the target. There are no devices.

inline constexpr DeviceAPI all_device_apis[] = {
    DeviceAPI::None,         DeviceAPI::Host,   DeviceAPI::Default_GPU, DeviceAPI::CUDA,
    DeviceAPI::OpenCL,       DeviceAPI::Metal,  DeviceAPI::Hexagon,     DeviceAPI::HexagonDma,
    DeviceAPI::D3D12Compute, DeviceAPI::Vulkan, DeviceAPI::WebGPU};

inline DeviceAPI get_default_device_api_for_target(const Target& target) {
  const DeviceAPI device = target.get_required_device_api();
  return device == DeviceAPI::None ? DeviceAPI::Host : device;
}

inline const halide_device_interface_t*
get_device_interface_for_device_api(DeviceAPI, const Target& = Target(), const char* = nullptr) {
  return nullptr;
}

} // namespace Halide
