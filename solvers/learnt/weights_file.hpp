#pragma once

// The file of any learnt network. It is data alone, so loading one runs no code:
//   the line "fogbench-weights 1 METHOD"
//   for each array, the line "NAME COUNT" and then that many little-endian 32-bit floats
//   the CRC-32 of all before it, as eight hexadecimal digits

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fogbench::learnt {

using Arrays = std::map<std::string, std::vector<float>, std::less<>>;

std::string weights_bytes(std::string_view method, const Arrays& arrays);

// Whatever it refuses, it refuses with a UsageError that names the file and the cause.
class WeightsFile {
 public:
  WeightsFile(const std::filesystem::path& path, std::string_view method);

  // Every number in it is finite.
  [[nodiscard]] const std::vector<float>& array(std::string_view name,
                                                std::optional<std::size_t> size = {}) const;
  // An array of one whole number in this range.
  [[nodiscard]] std::size_t size(std::string_view name, std::size_t least, std::size_t most) const;
  [[nodiscard]] const std::string& checksum() const { return checksum_; }

  // `fault` follows the file's name, as in "is damaged".
  [[noreturn]] void refuse(std::string_view fault) const;

 private:
  [[nodiscard]] std::string read_all(const std::filesystem::path& path) const;
  void read_arrays(std::string_view bytes);

  std::string name_;
  std::string checksum_;
  Arrays arrays_;
};

}  // namespace fogbench::learnt
