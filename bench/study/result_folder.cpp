#include "fogbench/bench/study/result_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "fogbench/bench/study/manifest.hpp"
#include "fogbench/bench/study/plugins.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kManifest = "manifest.json";

std::vector<fs::path> files_in(const fs::path& folder, std::string_view prefix,
                               std::string_view extension) {
  std::vector<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
    const fs::path& file = entry.path();
    if (file.filename().string().starts_with(prefix) && file.extension() == extension) {
      files.push_back(file);
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<fs::path> row_files(const fs::path& folder) {
  return files_in(folder, "episodes-", ".jsonl");
}

// Calls `read`, and blames `file` for any field that it misses.
template <class Read>
auto reading(const fs::path& file, Read read) {
  try {
    return read();
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("{} is damaged: {}", file.string(), error.what()));
  }
}

void read_rows(const fs::path& file, Results& results) {
  std::ifstream stream(file);
  std::string line;
  for (std::size_t number = 1; std::getline(stream, line); ++number) {
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    if (stream.eof() && !Json::accept(line)) break;
    try {
      results.add_line(line);
    } catch (const std::exception& error) {
      throw UsageError(fmt::format(
          "{}:{}: this is not an episode's row ({}); delete the line, and running the study will "
          "play that episode again",
          file.string(), number, error.what()));
    }
  }
  if (!stream.eof()) {
    throw UsageError(fmt::format("cannot read {}: {}", file.string(), std::strerror(errno)));
  }
}

Results read_under(const Json& manifest, const fs::path& folder) {
  Results results = reading(folder / kManifest, [&] { return Results(manifest); });
  for (const fs::path& file : files_in(folder / "runs", "", ".json")) {
    reading(file, [&] { results.add_run(read_json(file)); });
  }
  for (const fs::path& file : row_files(folder)) read_rows(file, results);
  return results;
}

fs::path made(const fs::path& folder) {
  make_output_folder(folder);
  return folder;
}

// Leaves the file ending in a newline, so that the next row starts a line of its own.
void mend_last_line(const fs::path& file) {
  std::fstream stream(file);
  std::uintmax_t whole_bytes = 0;
  std::string line;
  while (std::getline(stream, line) && !stream.eof()) whole_bytes += line.size() + 1;
  if (line.empty()) return;
  if (Json::accept(line)) {
    stream.clear();
    if (!(stream << '\n' << std::flush)) throw_errno("cannot write " + file.string());
  } else {
    fs::resize_file(file, whole_bytes);
  }
}

}  // namespace

Results read_results(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::exists(folder / kManifest, ignored)) {
    throw UsageError(
        fmt::format("'{}' is not a result folder: it has no {}", folder.string(), kManifest));
  }
  return read_under(read_manifest(folder / kManifest), folder);
}

Json continued_manifest(const fs::path& folder, const Json& wanted) {
  const fs::path file = folder / kManifest;
  if (!fs::exists(file)) {
    if (row_files(folder).empty()) return wanted;
    throw UsageError(
        fmt::format("{} has rows but no {}; choose another folder", folder.string(), kManifest));
  }
  const Json held = read_manifest(file);
  return reading(file, [&] {
    try {
      return extend_manifest(held, wanted);
    } catch (const UsageError& error) {
      throw UsageError(fmt::format(
          "{} holds another study: {}. A study may only add cells or episodes; choose another "
          "folder",
          folder.string(), error.what()));
    }
  });
}

void load_plugins_to_resume(const fs::path& folder) {
  std::error_code ignored;
  if (folder.empty() || !fs::exists(folder / kManifest, ignored)) return;
  load_recorded_plugins(read_manifest(folder / kManifest));
}

ResultWriter::ResultWriter(const fs::path& folder, const Json& manifest, const Shard& shard)
    : folder_(made(folder)),
      rows_path_(folder / fmt::format("episodes-{}-of-{}.jsonl", shard.number, shard.count)),
      lock_(folder, shard),
      earlier_(read_under(continued_manifest(folder, manifest), folder)) {
  replace_file(folder / kManifest, to_page(earlier_.manifest()));
  // A run that was killed as it set up may have left its draft.
  for (const fs::path& draft : files_in(folder, kManifest, ".tmp")) fs::remove(draft);
  // Only shards of this same division can be running, so the files of any other are at rest.
  const std::string live = fmt::format("-of-{}.jsonl", shard.count);
  for (const fs::path& file : row_files(folder)) {
    if (file == rows_path_ || !file.string().ends_with(live)) mend_last_line(file);
  }
  lock_.end_set_up();
  rows_ = Descriptor(rows_path_, O_WRONLY | O_APPEND);
}

void ResultWriter::add_run(const Json& run) const {
  fs::create_directories(folder_ / "runs");
  replace_file(folder_ / "runs" / (run.at("id").get<std::string>() + ".json"), to_page(run));
}

void ResultWriter::add_row(const Json& row) const {
  if (rows_.write_all(to_line(row) + '\n')) return;
  const int cause = errno;
  mend_last_line(rows_path_);
  errno = cause;
  throw_unwritten();
}

void ResultWriter::finish() const {
  if (fsync(rows_.number()) != 0) throw_unwritten();
}

void ResultWriter::throw_unwritten() const {
  throw std::runtime_error(
      fmt::format("cannot write {}: {}. The rows so far are kept, and the same command resumes",
                  rows_path_.string(), std::strerror(errno)));
}

}  // namespace fogbench
