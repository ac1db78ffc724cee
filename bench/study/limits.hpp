#pragma once

// Input past these is refused before any work. docs/studies.md lists them.

#include <cstddef>
#include <cstdint>

namespace fogbench {

// The largest integer that every JSON reader holds exactly.
inline constexpr std::int64_t kMaxSeed = (std::int64_t{1} << 53) - 1;
inline constexpr std::int64_t kMaxEpisodes = 10'000'000;  // Over all the cells of a study.
inline constexpr std::size_t kMaxCells = 10'000;
inline constexpr std::size_t kMaxStudyBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxPluginBytes = std::size_t{1} << 30;
inline constexpr int kMaxJobs = 1000;  // Each holds a file descriptor, of which 1,024 is usual.
inline constexpr int kMaxShards = 100'000;
inline constexpr int kMaxTimeoutSeconds = 100'000'000;

}  // namespace fogbench
