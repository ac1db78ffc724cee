#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "fogbench/bench/study/results.hpp"
#include "fogbench/bench/study/shard.hpp"

namespace fogbench {

// Every trace that fogbench writes has this in its first line.
inline constexpr std::string_view kTraceMark = R"("step":0,"state":)";

// The trace of a study. An episode's lines go in just before its row is saved, so a study that is
// stopped and resumed has each episode once.
class TraceFile {
 public:
  // One of several shards writes NAME-I-of-N. If the study has rows already the file is carried on,
  // and otherwise replaced. Throws a UsageError if it holds anything else.
  TraceFile(const std::filesystem::path& file, const Shard& shard, const Results& earlier);

  // A worker does not know its cell's id, and writes 0 in `lines`.
  void add(std::size_t cell_id, std::string_view lines) const;

 private:
  std::filesystem::path path_;
  Descriptor file_;
};

}  // namespace fogbench
