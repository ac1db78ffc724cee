#include "fogbench/bench/study/shard.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>

#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

// Byte 0 of the lock file guards set-up. Each shard count then has a block, a byte to a shard.
constexpr off_t kBlock = kMaxShards;

// Returns the lock as the call left it. A length of 0 reaches to the end.
struct flock lock_call(const Descriptor& file, int call, short type, off_t start, off_t length) {
  struct flock lock{};
  lock.l_type = type;
  lock.l_start = start;
  lock.l_len = length;
  while (fcntl(file.number(), call, &lock) != 0) {
    if (errno != EINTR) throw_errno("cannot lock the result folder");
  }
  return lock;
}

}  // namespace

Shard Shard::parse(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) {
    throw UsageError(fmt::format("--shard must be written i/n, such as 2/8; got '{}'", text));
  }
  const auto count = parse_integer("n in --shard i/n", text.substr(slash + 1), 1, kMaxShards);
  const auto number = parse_integer("i in --shard i/n", text.substr(0, slash), 1, count);
  return {static_cast<int>(number), static_cast<int>(count)};
}

ShardLock::ShardLock(const std::filesystem::path& folder, const Shard& shard)
    : file_(folder / ".lock", O_RDWR) {
  lock_call(file_, F_SETLKW, F_WRLCK, 0, 1);
  const auto taken = [&](off_t start, off_t length) {
    return lock_call(file_, F_GETLK, F_WRLCK, start, length).l_type != F_UNLCK;
  };
  const off_t block = kBlock * shard.count;
  const off_t own = block + shard.number - 1;
  if (taken(own, 1)) {
    throw UsageError(fmt::format("another run is already writing shard {}/{} of {}", shard.number,
                                 shard.count, folder.string()));
  }
  if (taken(1, block - 1) || taken(block + kBlock, 0)) {
    throw UsageError(
        fmt::format("another run is writing to {} with another number of shards", folder.string()));
  }
  lock_call(file_, F_SETLK, F_WRLCK, own, 1);
}

void ShardLock::end_set_up() const { lock_call(file_, F_SETLK, F_UNLCK, 0, 1); }

}  // namespace fogbench
