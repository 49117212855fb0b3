/* What a compiled pipeline's `name_metadata()` says of it. The layouts are Halide's. This is C. */
#pragma once

/* NOLINTBEGIN(readability-identifier-naming, modernize-*) */

#include <sylvite/abi.h>

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A value of an argument's type, which says which member to read. */
typedef struct halide_scalar_value_t {
  union {
    bool b;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    uint64_t u64;
    float f32;
    double f64;
    void* handle;
  } u;
#ifdef __cplusplus
  halide_scalar_value_t() { u.u64 = 0; }
#endif
} halide_scalar_value_t;

enum halide_argument_kind_t {
  halide_argument_kind_input_scalar = 0,
  halide_argument_kind_input_buffer = 1,
  halide_argument_kind_output_buffer = 2
};

/** Whatever was not given, or is not a constant, is null. */
typedef struct halide_filter_argument_t {
  const char* name;
  int32_t kind; /* A halide_argument_kind_t. */
  int32_t dimensions;
  halide_type_t type;
  const halide_scalar_value_t* scalar_def;
  const halide_scalar_value_t* scalar_min;
  const halide_scalar_value_t* scalar_max;
  const halide_scalar_value_t* scalar_estimate;
  const int64_t* const* buffer_estimates; /* The min and the extent of each dimension in turn. */
} halide_filter_argument_t;

typedef struct halide_filter_metadata_t {
#ifdef __cplusplus
  static const int32_t VERSION = 1;
#endif
  int32_t version;
  int32_t num_arguments;
  const halide_filter_argument_t* arguments; /* In the order of the call. */
  const char* target;
  const char* name;
} halide_filter_metadata_t;

/** Each `registration` file calls this before `main`. The program defines it, as the driver does.
 * `extra` is null, or keys and values in turn that end with a null. */
void halide_register_argv_and_metadata(int (*call)(void** arguments),
                                       const halide_filter_metadata_t* metadata,
                                       const char* const* extra);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(readability-identifier-naming, modernize-*) */
