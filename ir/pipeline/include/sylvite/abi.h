/* The layout of the buffers that generated code takes, and the codes that it returns.
 * They are Halide's, so that code from either compiler can call the other. This is C, and needs
 * no library; C++ sees some conveniences too. */
#pragma once

/* NOLINTBEGIN(readability-identifier-naming, modernize-*): the names are Halide's, and this is C.
 */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
enum halide_type_code_t : uint8_t {
#else
typedef uint8_t halide_type_code_t;
enum {
#endif
  halide_type_int = 0,
  halide_type_uint = 1, /* With one bit, a bool, which takes a byte in memory. */
  halide_type_float = 2,
  halide_type_handle = 3,
  halide_type_bfloat = 4,
};

/** The type of an element, or of a vector of them. */
typedef struct halide_type_t {
  halide_type_code_t code;
  uint8_t bits;
  uint16_t lanes;

#ifdef __cplusplus
  constexpr halide_type_t() : halide_type_t(halide_type_int, 0, 0) {}
  constexpr halide_type_t(halide_type_code_t kind, uint8_t width, uint16_t count = 1)
      : code(kind), bits(width), lanes(count) {}

  constexpr halide_type_t with_lanes(uint16_t count) const { return {code, bits, count}; }
  constexpr halide_type_t element_of() const { return with_lanes(1); }

  /// The size of one lane in memory.
  constexpr int bytes() const { return (bits + 7) / 8; }

  /// The three fields as one little-endian word.
  constexpr uint32_t as_u32() const { return code | uint32_t{bits} << 8 | uint32_t{lanes} << 16; }

  constexpr bool operator==(const halide_type_t& other) const { return as_u32() == other.as_u32(); }
  constexpr bool operator!=(const halide_type_t& other) const { return as_u32() != other.as_u32(); }
  constexpr bool operator<(const halide_type_t& other) const { return as_u32() < other.as_u32(); }
#endif
} halide_type_t;

/** The coordinates that a buffer holds along one dimension, and how far apart they lie. */
typedef struct halide_dimension_t {
  int32_t min;
  int32_t extent;
  int32_t stride; /* In elements. */
  uint32_t flags;

#ifdef __cplusplus
  constexpr halide_dimension_t() : halide_dimension_t(0, 0, 0) {}
  constexpr halide_dimension_t(int32_t first, int32_t count, int32_t step, uint32_t bits = 0)
      : min(first), extent(count), stride(step), flags(bits) {}

  constexpr bool operator==(const halide_dimension_t& other) const {
    return min == other.min && extent == other.extent && stride == other.stride &&
           flags == other.flags;
  }
  constexpr bool operator!=(const halide_dimension_t& other) const { return !(*this == other); }
#endif
} halide_dimension_t;

typedef enum halide_buffer_flags {
  halide_buffer_flag_host_dirty = 1,
  halide_buffer_flag_device_dirty = 2,
} halide_buffer_flags;

struct halide_device_interface_t;

/** A view of an array. It owns neither the elements nor the dimensions. */
typedef struct halide_buffer_t {
  uint64_t device; /* Zero, since there are no devices. */
  const struct halide_device_interface_t* device_interface;
  uint8_t* host; /* The element at the min of every dimension. Null asks for a bounds query. */
  uint64_t flags;
  halide_type_t type;
  int32_t dimensions;
  halide_dimension_t* dim;
  void* padding;

#ifdef __cplusplus
  bool get_flag(halide_buffer_flags flag) const { return (flags & flag) != 0; }
  void set_flag(halide_buffer_flags flag, bool value) {
    flags = value ? flags | flag : flags & ~static_cast<uint64_t>(flag);
  }
  bool host_dirty() const { return get_flag(halide_buffer_flag_host_dirty); }
  bool device_dirty() const { return get_flag(halide_buffer_flag_device_dirty); }
  void set_host_dirty(bool value = true) { set_flag(halide_buffer_flag_host_dirty, value); }
  void set_device_dirty(bool value = true) { set_flag(halide_buffer_flag_device_dirty, value); }
  int device_sync(void* = nullptr) const { return 0; }
  bool is_bounds_query() const { return host == nullptr && device == 0; }

  size_t number_of_elements() const {
    size_t count = 1;
    for (int d = 0; d < dimensions; ++d) count *= static_cast<size_t>(dim[d].extent);
    return count;
  }

  /// The distance in elements from `host` to the lowest address, and to just past the highest.
  /// Both are zero if there are no elements.
  ptrdiff_t begin_offset() const { return number_of_elements() == 0 ? 0 : reach(false); }
  ptrdiff_t end_offset() const { return number_of_elements() == 0 ? 0 : reach(true) + 1; }

  uint8_t* begin() const { return host + begin_offset() * type.bytes(); }
  uint8_t* end() const { return host + end_offset() * type.bytes(); }
  size_t size_in_bytes() const {
    return static_cast<size_t>((end_offset() - begin_offset()) * type.bytes());
  }

  uint8_t* address_of(const int* position) const {
    ptrdiff_t offset = 0;
    for (int d = 0; d < dimensions; ++d)
      offset += (ptrdiff_t{position[d]} - dim[d].min) * dim[d].stride;
    return host + offset * type.bytes();
  }

private:
  ptrdiff_t reach(bool upwards) const {
    ptrdiff_t offset = 0;
    for (int d = 0; d < dimensions; ++d)
      if ((dim[d].stride > 0) == upwards) offset += (ptrdiff_t{dim[d].extent} - 1) * dim[d].stride;
    return offset;
  }
#endif
} halide_buffer_t;

/** What a pipeline returns. */
enum halide_error_code_t {
  halide_error_code_success = 0,
  halide_error_code_generic_error = -1,
  halide_error_code_explicit_bounds_too_small = -2,
  halide_error_code_bad_type = -3,
  halide_error_code_access_out_of_bounds = -4,
  halide_error_code_buffer_allocation_too_large = -5,
  halide_error_code_buffer_extents_too_large = -6,
  halide_error_code_constraints_make_required_region_smaller = -7,
  halide_error_code_constraint_violated = -8,
  halide_error_code_param_too_small = -9,
  halide_error_code_param_too_large = -10,
  halide_error_code_out_of_memory = -11,
  halide_error_code_buffer_argument_is_null = -12,
  halide_error_code_debug_to_file_failed = -13,
  halide_error_code_copy_to_host_failed = -14,
  halide_error_code_copy_to_device_failed = -15,
  halide_error_code_device_malloc_failed = -16,
  halide_error_code_device_sync_failed = -17,
  halide_error_code_device_free_failed = -18,
  halide_error_code_no_device_interface = -19,
  halide_error_code_unimplemented = -20,
  halide_error_code_symbol_not_found = -21,
  halide_error_code_internal_error = -22,
  halide_error_code_device_run_failed = -23,
  halide_error_code_unaligned_host_ptr = -24,
  halide_error_code_bad_fold = -25,
  halide_error_code_fold_factor_too_small = -26,
  halide_error_code_requirement_failed = -27,
  halide_error_code_buffer_extents_negative = -28,
  halide_error_code_gpu_device_error = -29,
  halide_error_code_trace_failed = -30,
  halide_error_code_specialize_fail = -31,
  halide_error_code_device_wrap_native_failed = -32,
  halide_error_code_device_detach_native_failed = -33,
  halide_error_code_host_is_null = -34,
  halide_error_code_bad_extern_fold = -35,
  halide_error_code_device_interface_no_device = -36,
  halide_error_code_host_and_device_dirty = -37,
  halide_error_code_buffer_is_null = -38,
  halide_error_code_device_buffer_copy_failed = -39,
  halide_error_code_device_crop_unsupported = -40,
  halide_error_code_device_crop_failed = -41,
  halide_error_code_incompatible_device_interface = -42,
  halide_error_code_bad_dimensions = -43,
  halide_error_code_device_dirty_with_no_device_support = -44,
  halide_error_code_storage_bound_too_small = -45,
  halide_error_code_split_factor_not_positive = -46,
  halide_error_code_vscale_invalid = -47,
  halide_error_code_cannot_profile_pipeline = -48,
};

enum halide_trace_event_code_t {
  halide_trace_load = 0,
  halide_trace_store = 1,
  halide_trace_begin_realization = 2,
  halide_trace_end_realization = 3,
  halide_trace_produce = 4,
  halide_trace_end_produce = 5,
  halide_trace_consume = 6,
  halide_trace_end_consume = 7,
  halide_trace_begin_pipeline = 8,
  halide_trace_end_pipeline = 9,
  halide_trace_tag = 10,
};

/** What a trace handler is told. */
typedef struct halide_trace_event_t {
  const char* func;
  void* value; /* The lanes that were loaded or stored; null for other events. */
  /* For an access, every lane's first coordinate, then every lane's second, and so on. For a
   * region, the min and the extent of each dimension in turn. */
  int32_t* coordinates;
  const char* trace_tag;
  halide_type_t type;
  enum halide_trace_event_code_t event;
  int32_t parent_id;   /* What the handler returned for the enclosing event. */
  int32_t value_index; /* Which component of a Tuple. */
  int32_t dimensions;  /* The length of `coordinates`. */
} halide_trace_event_t;

#ifdef __cplusplus

namespace sylvite::Internal {

/// Only the types that a pipeline can hold have a `value`.
template <typename T>
struct AbiType {};

template <halide_type_code_t Code, uint8_t Bits>
struct AbiTypeIs {
  static constexpr halide_type_t value{Code, Bits};
};

template <typename T>
using AbiInteger = AbiTypeIs<(T(-1) < T(1) ? halide_type_int : halide_type_uint), 8 * sizeof(T)>;

// clang-format off
template <> struct AbiType<bool> : AbiTypeIs<halide_type_uint, 1> {};
template <> struct AbiType<char> : AbiInteger<char> {};
template <> struct AbiType<signed char> : AbiInteger<signed char> {};
template <> struct AbiType<unsigned char> : AbiInteger<unsigned char> {};
template <> struct AbiType<short> : AbiInteger<short> {};
template <> struct AbiType<unsigned short> : AbiInteger<unsigned short> {};
template <> struct AbiType<int> : AbiInteger<int> {};
template <> struct AbiType<unsigned> : AbiInteger<unsigned> {};
template <> struct AbiType<long> : AbiInteger<long> {};
template <> struct AbiType<unsigned long> : AbiInteger<unsigned long> {};
template <> struct AbiType<long long> : AbiInteger<long long> {};
template <> struct AbiType<unsigned long long> : AbiInteger<unsigned long long> {};
template <> struct AbiType<float> : AbiTypeIs<halide_type_float, 32> {};
template <> struct AbiType<double> : AbiTypeIs<halide_type_float, 64> {};
#if defined(__FLT16_MAX__) && (defined(__x86_64__) || defined(__clang__) || __GNUC__ >= 13)
#define HALIDE_CPP_COMPILER_HAS_FLOAT16
template <> struct AbiType<_Float16> : AbiTypeIs<halide_type_float, 16> {};
#endif
template <typename T> struct AbiType<T*> : AbiTypeIs<halide_type_handle, 64> {};
template <typename T> struct AbiType<const T> : AbiType<T> {};
// clang-format on

} // namespace sylvite::Internal

template <typename T>
constexpr halide_type_t halide_type_of() {
  return sylvite::Internal::AbiType<T>::value;
}

#endif

/* NOLINTEND(readability-identifier-naming, modernize-*) */
