#include "fogbench/domains/tabular/files/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/locale/encoding_utf.hpp>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "fogbench/kernels/numbers.hpp"

namespace fogbench {
namespace {

std::string to_utf8(std::string bytes) {
  namespace conv = boost::locale::conv;
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; })) return bytes;
  try {
    return conv::utf_to_utf<char>(bytes, conv::stop);
  } catch (const conv::conversion_error&) {
    std::u32string letters(bytes.size(), 0);
    std::ranges::transform(bytes, letters.begin(), [](unsigned char byte) { return byte; });
    return conv::utf_to_utf<char>(letters);
  }
}

}  // namespace

Source::Source(std::string name, std::string bytes) : name_(std::move(name)) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    fail(0, "the file is in UTF-16; save it as UTF-8");
  }
  if (bytes.starts_with("\x1F\x8B")) fail(0, "the file is compressed; unpack it with gunzip");
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  text_ = to_utf8(std::move(bytes));
}

Source Source::load(const std::filesystem::path& path) {
  const auto refuse = [&](std::string_view cause) {
    throw SourceError(fmt::format("cannot read {}: {}", path.string(), cause));
  };
  const auto check_size = [&](std::uintmax_t size) {
    if (size > kMaxSourceBytes) refuse(fmt::format("the limit is {} bytes", kMaxSourceBytes));
  };
  std::ifstream file(path, std::ios::binary);
  if (!file) refuse(std::generic_category().message(errno));
  if (std::filesystem::is_directory(path)) refuse("it is a folder");
  if (std::filesystem::is_regular_file(path)) check_size(std::filesystem::file_size(path));

  std::string bytes;
  std::array<char, 1 << 16> piece{};
  while (file.read(piece.data(), piece.size()).gcount() > 0) {
    bytes.append(piece.data(), file.gcount());
    check_size(bytes.size());
  }
  if (file.bad()) refuse(std::generic_category().message(errno));
  return {path.string(), std::move(bytes)};
}

bool Source::is_xml() const {
  const std::size_t first = text_.find_first_not_of(kBlanks);
  return first != std::string::npos && text_[first] == '<';
}

void Source::fail(std::size_t offset, std::string_view cause) const {
  const std::string_view before = text().substr(0, offset);
  const char line_end = text().contains('\n') ? '\n' : '\r';
  throw SourceError(
      fmt::format("{}:{}: {}", name_, std::ranges::count(before, line_end) + 1, cause));
}

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  const std::string shown =
      boost::locale::conv::utf_to_utf<char>(std::string(text.substr(0, kLongest)));
  return fmt::format("{:?}{}", shown, text.size() > kLongest ? "..." : "");
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (std::size_t first = text.find_first_not_of(kBlanks); first != std::string_view::npos;) {
    const std::size_t last = text.find_first_of(kBlanks, first);
    words.push_back(text.substr(first, last - first));
    first = text.find_first_not_of(kBlanks, last);
  }
  return words;
}

std::optional<double> read_real(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  return parse_number(word);
}

std::optional<double> read_whole(std::string_view word) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  return std::ranges::all_of(word, is_digit) ? parse_number(word) : std::nullopt;
}

}  // namespace fogbench
