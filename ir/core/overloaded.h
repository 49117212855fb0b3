// Builds one visitor for `std::visit` out of a lambda for each alternative.
#pragma once

namespace sylvite::ir {

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

} // namespace sylvite::ir
