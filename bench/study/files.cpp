#include "fogbench/bench/study/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <random>
#include <system_error>
#include <utility>

#include "fogbench/kernels/error.hpp"

namespace fogbench {

namespace fs = std::filesystem;

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

Descriptor::Descriptor(const fs::path& file, int flags)
    : number_(open(file.c_str(), flags | O_CREAT | O_CLOEXEC, 0666)) {
  if (number_ < 0) throw_errno("cannot open " + file.string());
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor::Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

bool Descriptor::write_all(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = write(number_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

std::string read_file(const fs::path& file, std::size_t max_bytes) {
  const Descriptor source(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 65536> block{};
  while (source.number() >= 0) {
    const ssize_t count = read(source.number(), block.data(), block.size());
    if (count == 0) return text;
    if (count < 0) break;
    text.append(block.data(), count);
    if (text.size() > max_bytes) {
      throw UsageError(fmt::format("{} is over the limit of {} bytes", file.string(), max_bytes));
    }
  }
  throw UsageError(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
}

void replace_file(const fs::path& file, std::string_view text) {
  // Process ids repeat across the machines that share a disk.
  const fs::path draft = fmt::format("{}.{:08x}.tmp", file.string(), std::random_device()());
  const Descriptor target(draft, O_WRONLY | O_EXCL);
  if (!target.write_all(text) || fsync(target.number()) != 0 ||
      rename(draft.c_str(), file.c_str()) != 0) {
    const int cause = errno;
    unlink(draft.c_str());
    errno = cause;
    throw_errno("cannot write " + file.string());
  }
}

void make_output_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) {
    throw UsageError(
        fmt::format("cannot write to the folder '{}': {}", folder.string(), error.message()));
  }
}

}  // namespace fogbench
