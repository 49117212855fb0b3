// Random variables, which become hashes of a definition's variables when a definition uses them.
#pragma once

#include "frontend/access.h"

namespace sylvite::frontend {

/// Whether it is a random variable that no definition has bound yet.
bool is_random(const Term& term);

/// Turns the random variables of one definition into arithmetic.
class RandomBinder {
public:
  RandomBinder(const Function& function, std::vector<TermPtr> variables);

  /// Each call gives numbers that are independent of those of every other.
  TermPtr bind(const Term& random);

private:
  std::vector<uint32_t> identity_; ///< The Func, its definition, and the count of calls so far.
  std::vector<TermPtr> variables_; ///< Innermost first.
};

} // namespace sylvite::frontend
