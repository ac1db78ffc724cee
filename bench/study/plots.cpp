#include "fogbench/bench/study/plots.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "fogbench/bench/study/text.hpp"

namespace fogbench {

namespace fs = std::filesystem;

bool draw_plots(const std::string& kind, const fs::path& data, const fs::path& folder) {
  std::error_code ignored;
  const fs::path script =
      fs::read_symlink("/proc/self/exe", ignored).replace_filename("fogbench-plot");
  std::array<std::string, 5> words = {script, "--", kind, data, folder};
  std::array<char*, 6> arguments{};
  for (std::size_t index = 0; index < words.size(); ++index) arguments[index] = words[index].data();

  pid_t child = 0;
  int status = 1;
  if (posix_spawn(&child, script.c_str(), nullptr, nullptr, arguments.data(), environ) == 0) {
    waitpid(child, &status, 0);
  } else {
    tell(fmt::format("cannot run {}", script.string()));
  }
  if (status != 0) {
    tell(
        fmt::format("no plots were drawn, but their numbers are in {}; 'scripts/plot {}' draws "
                    "them from that file",
                    data.string(), kind));
  }
  return status == 0;
}

}  // namespace fogbench
