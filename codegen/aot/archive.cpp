#include "codegen/aot/archive.h"

#include "ir/core/diagnostic.h"

#include <llvm/Object/ArchiveWriter.h>

namespace sylvite::codegen {

std::string archive(const std::vector<Member>& members) {
  std::vector<llvm::NewArchiveMember> entries;
  for (const Member& member : members) {
    entries.emplace_back(llvm::MemoryBufferRef(member.object, member.name));
  }
  auto bytes = llvm::writeArchiveToBuffer(entries, llvm::SymtabWritingMode::NormalSymtab,
                                          llvm::object::Archive::K_GNU, /*Deterministic=*/true,
                                          /*Thin=*/false);
  if (!bytes) ir::internal_error(llvm::toString(bytes.takeError()));
  return (*bytes)->getBuffer().str();
}

} // namespace sylvite::codegen
