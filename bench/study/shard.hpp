#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "fogbench/bench/study/files.hpp"

namespace fogbench {

// One of `count` equal parts of a study, numbered from 1.
struct Shard {
  int number = 1;
  int count = 1;

  // Reads "i/n"; throws a UsageError.
  static Shard parse(std::string_view text);

  // Every shard gets some of every cell, so that unlike machines favour no solver.
  [[nodiscard]] bool has(std::uint64_t episode) const {
    return static_cast<int>(episode % count) == number - 1;
  }
};

// Holds a shard of a result folder against other processes. These are POSIX record locks: they
// work over NFS, are not passed to workers, and end with the process however it dies.
class ShardLock {
 public:
  // Waits for any other run that is still setting up the folder. Throws a UsageError if a live
  // run has this shard, or divides the study another way.
  ShardLock(const std::filesystem::path& folder, const Shard& shard);

  // Lets the next run set up.
  void end_set_up() const;

 private:
  Descriptor file_;
};

}  // namespace fogbench
