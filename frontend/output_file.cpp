#include "frontend/output_file.h"

#include "frontend/terms.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace sylvite::frontend {
namespace {

std::error_code write_in_place(const std::string& path, std::string_view bytes) {
  errno = EIO;
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file ? std::error_code() : std::error_code(errno, std::generic_category());
}

std::error_code write_then_rename(const std::string& path, std::string_view bytes) {
  const std::string partial = format("{}.{}.{}.partial", path, getpid(), unique_number());
  std::error_code error = write_in_place(partial, bytes);
  if (!error) std::filesystem::rename(partial, path, error);
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  return error;
}

} // namespace

void write_file(const std::string& path, std::string_view bytes, SourceLocation site) {
  std::error_code error;
  const auto status = std::filesystem::symlink_status(path, error);
  const bool is_special = exists(status) && !is_regular_file(status);
  error = is_special ? write_in_place(path, bytes) : write_then_rename(path, bytes);
  if (error) refuse(site, format("cannot write `{}`: {}", path, error.message()));
}

} // namespace sylvite::frontend
