// How the text form spells operators, names and strings, for both the parser and the printer.
#pragma once

#include "ir/core/expr.h"

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace sylvite::ir {

/// How the target of a cast such as `wide(x)` follows from the type of its operand.
enum class Relation : uint8_t { None, Wide, Narrow, Signed, Unsigned };

/// What a function's name stands for.
struct Operator {
  Op op;
  Query query = Query::Fold;
  Relation relation = Relation::None;
  Callee::Linkage linkage = Callee::Linkage::PureFunction;
};

/// The name of a type is a Cast.
std::optional<Operator> operator_named(std::string_view name);
std::string_view name_of(Query query);
std::string_view name_of(Callee::Linkage linkage);

/// The words of statements, in the order of their enums. The empty word is the default.
inline constexpr std::array<std::string_view, 4> loop_words{"for", "parallel", "vectorized",
                                                            "unrolled"};
inline constexpr std::array<std::string_view, 3> partitioning_words{"", "unpartitioned",
                                                                    "partitioned"};
inline constexpr std::array<std::string_view, 3> memory_words{"", "heap", "stack"};

/// Whether a type may follow this name in angle brackets, as in `reinterpret<u32>(x)`.
bool takes_type_argument(std::string_view name);

/// The name itself, or between backquotes if it would not be read back as a name.
std::string spell_name(std::string_view name);
std::string quote(std::string_view text, char mark = '"');
/// The text that a String or QuotedName token stands for.
std::string unquote(std::string_view token);

} // namespace sylvite::ir
