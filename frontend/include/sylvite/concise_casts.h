// Short names for casts, as in `u8_sat(i16(a) - b)`.
#pragma once

#include <sylvite/operators.h>

namespace sylvite::ConciseCasts {

// clang-format off
inline Expr f64(Expr e) { return Internal::cast_to(type_of<double>(), e); }
inline Expr f32(Expr e) { return Internal::cast_to(type_of<float>(), e); }
inline Expr f16(Expr e) { return Internal::cast_to(type_of<float16_t>(), e); }
inline Expr bf16(Expr e) { return Internal::cast_to(type_of<bfloat16_t>(), e); }
inline Expr i8(Expr e) { return Internal::cast_to(type_of<int8_t>(), e); }
inline Expr i16(Expr e) { return Internal::cast_to(type_of<int16_t>(), e); }
inline Expr i32(Expr e) { return Internal::cast_to(type_of<int32_t>(), e); }
inline Expr i64(Expr e) { return Internal::cast_to(type_of<int64_t>(), e); }
inline Expr u8(Expr e) { return Internal::cast_to(type_of<uint8_t>(), e); }
inline Expr u16(Expr e) { return Internal::cast_to(type_of<uint16_t>(), e); }
inline Expr u32(Expr e) { return Internal::cast_to(type_of<uint32_t>(), e); }
inline Expr u64(Expr e) { return Internal::cast_to(type_of<uint64_t>(), e); }

inline Expr i8_sat(Expr e) { return Internal::saturate_to(type_of<int8_t>(), e); }
inline Expr i16_sat(Expr e) { return Internal::saturate_to(type_of<int16_t>(), e); }
inline Expr i32_sat(Expr e) { return Internal::saturate_to(type_of<int32_t>(), e); }
inline Expr i64_sat(Expr e) { return Internal::saturate_to(type_of<int64_t>(), e); }
inline Expr u8_sat(Expr e) { return Internal::saturate_to(type_of<uint8_t>(), e); }
inline Expr u16_sat(Expr e) { return Internal::saturate_to(type_of<uint16_t>(), e); }
inline Expr u32_sat(Expr e) { return Internal::saturate_to(type_of<uint32_t>(), e); }
inline Expr u64_sat(Expr e) { return Internal::saturate_to(type_of<uint64_t>(), e); }
// clang-format on

} // namespace sylvite::ConciseCasts
