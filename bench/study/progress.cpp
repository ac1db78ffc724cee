#include "fogbench/bench/study/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

constexpr int kBarWidth = 20;

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress()
    : on_terminal_(isatty(STDERR_FILENO) != 0), next_seconds_(on_terminal_ ? 0 : 1) {}

Progress::~Progress() {
  if (on_terminal_) std::fputs("\r\033[K", stderr);
}

void Progress::show(double fraction, std::string_view status) {
  if (!due()) return;
  const double elapsed = seconds_since(start_);
  next_seconds_ = elapsed + (on_terminal_ ? 0.1 : std::max(3.0, elapsed / 10));

  fraction = std::clamp(fraction, 0.0, 1.0);
  std::string line =
      fmt::format("[{:.<{}}] {:3.0f}%", std::string(std::lround(fraction * kBarWidth), '#'),
                  kBarWidth, std::floor(100 * fraction));
  if (fraction > 0 && elapsed > 1) {
    line += fmt::format("  {} left", duration_text(std::ceil(elapsed * (1 - fraction) / fraction)));
  }
  line += "  " + printable(status);
  line = on_terminal_ ? "\r" + line.substr(0, terminal_width() - 1) + "\033[K" : line + '\n';
  std::fputs(line.c_str(), stderr);
}

}  // namespace fogbench
