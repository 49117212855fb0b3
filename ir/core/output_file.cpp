#include "ir/core/output_file.h"

#include "ir/core/diagnostic.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>

namespace sylvite::ir {
namespace {

namespace fs = std::filesystem;

std::error_code write_in_place(const fs::path& path, std::string_view bytes) {
  errno = EIO;
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file ? std::error_code() : std::error_code(errno, std::generic_category());
}

/// /dev/stdout may lead to a regular file, which its reader has open already.
bool is_written_through(const std::string& path) {
  std::error_code ignored;
  return (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) ||
         (fs::is_symlink(path, ignored) &&
          (path.starts_with("/dev/") || path.starts_with("/proc/")));
}

/// Files that are written beside their places, and removed again unless they are moved in.
class Drafts {
public:
  explicit Drafts(SourceLocation site) : site_(site) {}
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts() {
    std::error_code ignored;
    for (const Draft& draft : drafts_) fs::remove(draft.path, ignored);
  }

  void add(const OutputFile& file) {
    std::error_code error;
    const fs::path place = fs::weakly_canonical(fs::absolute(file.path, error), error);
    require(error, file.path);
    if (std::ranges::find(drafts_, place, &Draft::place) != drafts_.end()) {
      fail({site_, fmt::format("two outputs have the path `{}`", file.path)});
    }
    static std::atomic<unsigned> count = 0;
    const std::string name = fmt::format(".{}.{}.partial", getpid(), count++);
    drafts_.push_back({place.parent_path() / name, place});
    require(write_in_place(drafts_.back().path, file.bytes), file.path);
    if (const fs::file_status old = fs::status(place, error); fs::exists(old)) {
      fs::permissions(drafts_.back().path, old.permissions(), error);
    }
  }

  void move_in() {
    for (Draft& draft : drafts_) {
      std::error_code error;
      fs::rename(draft.path, draft.place, error);
      require(error, draft.place);
      draft.path = draft.place;
    }
    drafts_.clear();
  }

  void require(std::error_code error, const std::string& path) const {
    if (error) fail({site_, fmt::format("cannot write `{}`: {}", path, error.message())});
  }

private:
  struct Draft {
    fs::path path;
    fs::path place;
  };

  SourceLocation site_;
  std::vector<Draft> drafts_;
};

} // namespace

void write_files(const std::vector<OutputFile>& files, SourceLocation site) {
  Drafts drafts(site);
  for (const OutputFile& file : files) {
    if (file.path.empty()) fail({site, "the path of an output is empty"});
    if (!is_written_through(file.path)) drafts.add(file);
  }
  for (const auto& [path, bytes] : files) {
    if (is_written_through(path)) drafts.require(write_in_place(path, bytes), path);
  }
  drafts.move_in();
}

void finish_standard_output() {
  errno = EIO;
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  fail({.message = "cannot write the standard output: " + std::generic_category().message(errno)});
}

} // namespace sylvite::ir
