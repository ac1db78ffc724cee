#pragma once

// A result folder, as docs/studies.md describes it.

#include <filesystem>

#include "fogbench/bench/study/results.hpp"
#include "fogbench/bench/study/shard.hpp"

namespace fogbench {

// Reads the manifest, the runs and every whole row. Throws a UsageError that names the file and
// the line of any damage, except for a last line cut short, which a crash or a live run leaves.
Results read_results(const std::filesystem::path& folder);

// The manifest that the folder will have if `wanted` is run into it. Throws a UsageError if it
// holds another study.
Json continued_manifest(const std::filesystem::path& folder, const Json& wanted);

// Loads the plug-ins that the folder's study was run with, if it has one.
void load_plugins_to_resume(const std::filesystem::path& folder);

// The one process that adds a shard's rows to a folder.
class ResultWriter {
 public:
  // Starts the folder, or checks that `manifest` continues it and saves that. Throws a UsageError,
  // and changes nothing, if it holds another study or the shard is being written.
  ResultWriter(const std::filesystem::path& folder, const Json& manifest, const Shard& shard);

  // What the folder held at the start, under the saved manifest. Its cells are in the given order.
  [[nodiscard]] const Results& earlier() const { return earlier_; }

  void add_run(const Json& run) const;
  void add_row(const Json& row) const;
  // Throws if the rows did not reach the disk.
  void finish() const;

 private:
  [[noreturn]] void throw_unwritten() const;

  std::filesystem::path folder_;
  std::filesystem::path rows_path_;
  ShardLock lock_;
  Results earlier_;
  Descriptor rows_;
};

}  // namespace fogbench
