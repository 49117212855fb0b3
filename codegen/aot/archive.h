// Static libraries.
#pragma once

#include <string>
#include <vector>

namespace sylvite::codegen {

struct Member {
  std::string name;
  std::string object;
};

/// The bytes of a `.a` file, which has an index of symbols and no dates or owners.
std::string archive(const std::vector<Member>& members);

} // namespace sylvite::codegen
