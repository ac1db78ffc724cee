#include "fogbench/solvers/learnt/weights_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/crc.hpp>
#include <cmath>
#include <fstream>

#include "fogbench/domains/tabular/files/source.hpp"

namespace fogbench::learnt {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kFormat = "fogbench-weights";
constexpr std::string_view kVersion = "1";
constexpr std::size_t kChecksumDigits = 8;
constexpr std::size_t kMostMegabytes = 256;

std::string checksum_of(std::string_view bytes) {
  boost::crc_32_type checksum;
  checksum.process_bytes(bytes.data(), bytes.size());
  return fmt::format("{:08x}", checksum.checksum());
}

// Removes a short line from the front of `bytes`, and gives its words.
std::vector<std::string_view> take_line(std::string_view& bytes) {
  constexpr std::size_t kLongest = 100;
  const std::size_t end = bytes.substr(0, kLongest).find('\n');
  if (end == std::string_view::npos) return {};
  const std::string_view line = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  return split_words(line);
}

}  // namespace

std::string weights_bytes(std::string_view method, const Arrays& arrays) {
  std::string bytes = fmt::format("{} {} {}\n", kFormat, kVersion, method);
  for (const auto& [name, numbers] : arrays) {
    bytes += fmt::format("{} {}\n", name, numbers.size());
    bytes.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float));
  }
  return bytes + checksum_of(bytes);
}

WeightsFile::WeightsFile(const std::filesystem::path& path, std::string_view method)
    : name_(path.string()) {
  const std::string all = read_all(path);
  std::string_view rest = all;
  const std::vector<std::string_view> head = take_line(rest);
  if (head.size() < 3 || head[0] != kFormat) {
    refuse("is not a fogbench weights file; 'fogbench learn' writes one");
  }
  if (head[1] != kVersion) {
    refuse(fmt::format("has format version {}, and this fogbench reads version {}", quote(head[1]),
                       kVersion));
  }
  checksum_ = checksum_of(std::string_view(all).substr(0, all.size() - kChecksumDigits));
  if (!rest.ends_with(checksum_)) {
    refuse("is damaged: its checksum is wrong, as if it were cut short or copied as text");
  }
  if (head[2] != method) refuse(fmt::format("is for {}, not for {}", quote(head[2]), method));
  read_arrays(rest.substr(0, rest.size() - kChecksumDigits));
}

std::string WeightsFile::read_all(const std::filesystem::path& path) const {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuse("cannot be read: " + error.message());
  if (size > kMostMegabytes << 20) {
    refuse(fmt::format("is larger than the {} MB that weights may take", kMostMegabytes));
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    refuse("cannot be read");
  }
  return bytes;
}

void WeightsFile::read_arrays(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::vector<std::string_view> head = take_line(bytes);
    const std::optional<double> count = head.size() == 2 ? read_whole(head[1]) : std::nullopt;
    if (!count || *count * sizeof(float) > static_cast<double>(bytes.size())) {
      refuse("is damaged: an array's length is wrong");
    }
    std::vector<float>& numbers = arrays_[std::string(head[0])];
    numbers.resize(static_cast<std::size_t>(*count));
    bytes.remove_prefix(
        bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(float)));
    if (!std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); })) {
      refuse(fmt::format("is damaged: {} holds what is not a finite number", quote(head[0])));
    }
  }
}

const std::vector<float>& WeightsFile::array(std::string_view name,
                                             std::optional<std::size_t> size) const {
  const auto found = arrays_.find(name);
  if (found == arrays_.end() || (size && found->second.size() != *size)) {
    refuse(fmt::format("is damaged: its '{}' is missing or of the wrong length", name));
  }
  return found->second;
}

std::size_t WeightsFile::size(std::string_view name, std::size_t least, std::size_t most) const {
  const float number = array(name, 1).front();
  if (number < static_cast<float>(least) || number > static_cast<float>(most)) {
    refuse(fmt::format("is damaged: its '{}' is out of range", name));
  }
  return static_cast<std::size_t>(number);
}

void WeightsFile::refuse(std::string_view fault) const {
  throw UsageError(fmt::format("{} {}", name_, fault));
}

}  // namespace fogbench::learnt
