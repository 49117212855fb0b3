// Macros that let a definition call a C function: after `HalideExtern_1(float, gain, int)`, an
// expression can say `gain(x)`. The calls of a pure function may be merged, moved or left out.
#pragma once

#include <sylvite/intrinsics.h>

#define SYLVITE_EXTERN_1(is_pure, R, name, T1)                                                     \
  [[maybe_unused]] ::sylvite::Expr name(::sylvite::Expr a1) {                                      \
    using ::sylvite::type_of;                                                                      \
    return ::sylvite::Internal::call_c_function(#name, is_pure, type_of<R>(), {type_of<T1>()},     \
                                                {&a1});                                            \
  }
#define SYLVITE_EXTERN_2(is_pure, R, name, T1, T2)                                                 \
  [[maybe_unused]] ::sylvite::Expr name(::sylvite::Expr a1, ::sylvite::Expr a2) {                  \
    using ::sylvite::type_of;                                                                      \
    return ::sylvite::Internal::call_c_function(#name, is_pure, type_of<R>(),                      \
                                                {type_of<T1>(), type_of<T2>()}, {&a1, &a2});       \
  }
#define SYLVITE_EXTERN_3(is_pure, R, name, T1, T2, T3)                                             \
  [[maybe_unused]] ::sylvite::Expr name(::sylvite::Expr a1, ::sylvite::Expr a2,                    \
                                        ::sylvite::Expr a3) {                                      \
    using ::sylvite::type_of;                                                                      \
    return ::sylvite::Internal::call_c_function(#name, is_pure, type_of<R>(),                      \
                                                {type_of<T1>(), type_of<T2>(), type_of<T3>()},     \
                                                {&a1, &a2, &a3});                                  \
  }
#define SYLVITE_EXTERN_4(is_pure, R, name, T1, T2, T3, T4)                                         \
  [[maybe_unused]] ::sylvite::Expr name(::sylvite::Expr a1, ::sylvite::Expr a2,                    \
                                        ::sylvite::Expr a3, ::sylvite::Expr a4) {                  \
    using ::sylvite::type_of;                                                                      \
    return ::sylvite::Internal::call_c_function(                                                   \
        #name, is_pure, type_of<R>(),                                                              \
        {type_of<T1>(), type_of<T2>(), type_of<T3>(), type_of<T4>()}, {&a1, &a2, &a3, &a4});       \
  }
#define SYLVITE_EXTERN_5(is_pure, R, name, T1, T2, T3, T4, T5)                                     \
  [[maybe_unused]] ::sylvite::Expr name(::sylvite::Expr a1, ::sylvite::Expr a2,                    \
                                        ::sylvite::Expr a3, ::sylvite::Expr a4,                    \
                                        ::sylvite::Expr a5) {                                      \
    using ::sylvite::type_of;                                                                      \
    return ::sylvite::Internal::call_c_function(                                                   \
        #name, is_pure, type_of<R>(),                                                              \
        {type_of<T1>(), type_of<T2>(), type_of<T3>(), type_of<T4>(), type_of<T5>()},               \
        {&a1, &a2, &a3, &a4, &a5});                                                                \
  }

#define HalideExtern_1(...) SYLVITE_EXTERN_1(false, __VA_ARGS__)
#define HalideExtern_2(...) SYLVITE_EXTERN_2(false, __VA_ARGS__)
#define HalideExtern_3(...) SYLVITE_EXTERN_3(false, __VA_ARGS__)
#define HalideExtern_4(...) SYLVITE_EXTERN_4(false, __VA_ARGS__)
#define HalideExtern_5(...) SYLVITE_EXTERN_5(false, __VA_ARGS__)

#define HalidePureExtern_1(...) SYLVITE_EXTERN_1(true, __VA_ARGS__)
#define HalidePureExtern_2(...) SYLVITE_EXTERN_2(true, __VA_ARGS__)
#define HalidePureExtern_3(...) SYLVITE_EXTERN_3(true, __VA_ARGS__)
#define HalidePureExtern_4(...) SYLVITE_EXTERN_4(true, __VA_ARGS__)
#define HalidePureExtern_5(...) SYLVITE_EXTERN_5(true, __VA_ARGS__)
