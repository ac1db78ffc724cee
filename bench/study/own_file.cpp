#include "fogbench/bench/study/own_file.hpp"

#include <fmt/format.h>

#include <fstream>
#include <string>

#include "fogbench/bench/study/files.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {

namespace fs = std::filesystem;

bool has_mark(const fs::path& file, std::string_view mark) {
  constexpr std::size_t kLongestStart = 1 << 16;
  std::string start(kLongestStart, '\0');
  std::ifstream(file).getline(start.data(), kLongestStart);
  return start.contains(mark);
}

void prepare_to_replace(const fs::path& file, std::string_view mark) {
  make_output_folder(fs::absolute(file).parent_path());
  if (!fs::exists(file)) return;
  if (fs::is_regular_file(file) && (fs::is_empty(file) || has_mark(file, mark))) return;
  throw UsageError(fmt::format(
      "{} is in the way, and is not this command's own file; move it, or write elsewhere",
      file.string()));
}

}  // namespace fogbench
