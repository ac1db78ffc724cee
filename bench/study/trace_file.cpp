#include "fogbench/bench/study/trace_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstdio>
#include <fstream>
#include <optional>

#include "fogbench/bench/study/own_file.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

fs::path path_for(fs::path file, const Shard& shard) {
  if (shard.count == 1) return file;
  return file.replace_filename(fmt::format("{}-{}-of-{}{}", file.stem().string(), shard.number,
                                           shard.count, file.extension().string()));
}

// The bytes that belong to episodes with rows. Only the last episode may lack its row.
std::uintmax_t bytes_to_keep(const fs::path& file, const Results& earlier) {
  using Name = std::pair<std::size_t, std::size_t>;
  std::ifstream stream(file);
  std::uintmax_t kept = 0;
  std::optional<Name> unsaved;
  for (std::string line; std::getline(stream, line) && !stream.eof();) {
    Name name;
    const bool named =
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): an overflow names no row.
        std::sscanf(line.c_str(), R"({"cell":%zu,"episode":%zu,)", &name.first, &name.second) == 2;
    if (!named || unsaved.value_or(name) != name) {
      throw UsageError(fmt::format(
          "{} has episodes that the study's folder lacks; choose another file", file.string()));
    }
    if (earlier.has_played(name.first, name.second)) {
      kept += line.size() + 1;
    } else {
      unsaved = name;
    }
  }
  return kept;
}

}  // namespace

TraceFile::TraceFile(const fs::path& file, const Shard& shard, const Results& earlier)
    : path_(path_for(file, shard)) {
  prepare_to_replace(path_, kTraceMark);
  const std::uintmax_t kept = earlier.empty() ? 0 : bytes_to_keep(path_, earlier);
  if (kept == 0 && !earlier.empty() && shard.count == 1) {
    tell("the trace will lack the episodes that the folder already has");
  }
  file_ = Descriptor(path_, O_WRONLY | O_APPEND);
  fs::resize_file(path_, kept);
}

void TraceFile::add(std::size_t cell_id, std::string_view lines) const {
  const std::string text = boost::replace_all_copy('\n' + std::string(lines), "\n{\"cell\":0,",
                                                   fmt::format("\n{{\"cell\":{},", cell_id));
  if (!file_.write_all(std::string_view(text).substr(1))) {
    throw_errno("cannot write " + path_.string());
  }
}

}  // namespace fogbench
