#include "codegen/jit_cache.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <llvm-c/BitWriter.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <cstdlib>

namespace sylvite::codegen {
namespace {

namespace fs = llvm::sys::fs;

constexpr int format_version = 1;
constexpr uint64_t most_bytes = uint64_t{1} << 30;

std::string digest(std::initializer_list<llvm::StringRef> parts) {
  llvm::BLAKE3 hash;
  for (const llvm::StringRef part : parts) hash.update(part);
  return llvm::toHex(hash.final(), true);
}

/// Tells builds of the library that holds the code apart, as `make` does.
std::string build_of(const void* code) {
  Dl_info library{};
  fs::file_status status;
  if (dladdr(code, &library) == 0 || fs::status(library.dli_fname, status)) return "unknown";
  return fmt::format("{} {}", status.getSize(),
                     status.getLastModificationTime().time_since_epoch().count());
}

std::string key_of(LLVMModuleRef module, std::string_view settings) {
  static const std::string builds =
      fmt::format("{} {}", build_of(reinterpret_cast<const void*>(&digest)),
                  build_of(reinterpret_cast<const void*>(&LLVMWriteBitcodeToMemoryBuffer)));
  const OwnedBuffer bitcode(LLVMWriteBitcodeToMemoryBuffer(module));
  return digest({fmt::format("{} {} {}\n", format_version, builds, settings), bytes_of(bitcode)});
}

/// A file of one line, which vouches for the rest, and then the object.
class Entry {
public:
  // LLVM prunes only files that have this prefix.
  Entry(std::string folder, std::string key)
      : folder_(std::move(folder)), key_(std::move(key)), path_(folder_ + "/llvmcache-" + key_) {}

  /// Null unless it is whole, and was written for this key.
  OwnedBuffer read() const {
    const auto file = llvm::MemoryBuffer::getFile(path_, false, false, /*IsVolatile=*/true);
    if (!file) return nullptr;
    const auto [header, object] = (*file)->getBuffer().split('\n');
    if (header != header_for(object)) return nullptr;
    return OwnedBuffer(LLVMCreateMemoryBufferWithMemoryRangeCopy(object.data(), object.size(), ""));
  }

  /// The file appears whole or not at all. LLVM's one call for that would take over the
  /// application's signals.
  std::error_code write(llvm::StringRef object) const {
    if (const auto error = fs::create_directories(folder_, true, fs::owner_all)) return error;
    llvm::pruneCache(folder_, {.MaxSizeBytes = most_bytes});
    int descriptor = -1;
    llvm::SmallString<256> draft;
    if (const auto error = fs::createUniqueFile(path_ + ".%%%%%%%%", descriptor, draft))
      return error;
    const llvm::FileRemover remover(draft);

    llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/true);
    file << header_for(object) << '\n' << object;
    file.close();
    const std::error_code error = file.error();
    file.clear_error();
    return error ? error : fs::rename(draft, path_);
  }

private:
  std::string header_for(llvm::StringRef object) const {
    return fmt::format("sylvite-jit {} {}", format_version, digest({key_, object}));
  }

  std::string folder_;
  std::string key_;
  std::string path_;
};

} // namespace

OwnedBuffer compile_or_reuse(LLVMModuleRef module, std::string_view settings,
                             const std::function<OwnedBuffer()>& compile) {
  const char* const folder = std::getenv("SYLVITE_JIT_CACHE");
  if (folder == nullptr || *folder == '\0') return compile();
  const Entry entry(folder, key_of(module, settings));
  if (OwnedBuffer known = entry.read()) return known;

  OwnedBuffer object = compile();
  if (const std::error_code error = entry.write(bytes_of(object))) {
    ir::warn(
        {.message = fmt::format("cannot keep compiled code in `{}`: {}", folder, error.message()),
         .help = "set SYLVITE_JIT_CACHE to a folder that you can write, or unset it"});
  }
  return object;
}

} // namespace sylvite::codegen
