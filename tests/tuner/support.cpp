#include "tuner/support.h"

#include "scratch_folder.h"

#include <fcntl.h>
#include <unistd.h>

namespace sylvite::testing {

std::string errors_of(const std::function<void()>& action) {
  const ScratchFolder folder;
  struct Redirection {
    int saved = dup(STDERR_FILENO);
    int file;
    ~Redirection() {
      dup2(saved, STDERR_FILENO);
      close(saved);
      close(file);
    }
  } const redirection{.file = creat((folder / "errors").c_str(), 0600)};
  dup2(redirection.file, STDERR_FILENO);
  action();
  return folder.read("errors");
}

} // namespace sylvite::testing
