#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace fogbench {

// Throws a std::system_error with the text of errno.
[[noreturn]] void throw_errno(const std::string& what);

// An open file or socket.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  // Opens or creates `file` with these open(2) flags.
  Descriptor(const std::filesystem::path& file, int flags);
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;

  [[nodiscard]] int number() const { return number_; }

  // False, with errno set, if not all of it could be written.
  [[nodiscard]] bool write_all(std::string_view bytes) const;

 private:
  int number_;
};

// Throws a UsageError if the file cannot be read or is longer than `max_bytes`.
std::string read_file(const std::filesystem::path& file, std::size_t max_bytes);

// Readers, and whoever comes after a crash or a full disk, see all the old text or all the new.
void replace_file(const std::filesystem::path& file, std::string_view text);

// Makes the folder and its parents. Throws a UsageError if it cannot, or cannot write there.
void make_output_folder(const std::filesystem::path& folder);

}  // namespace fogbench
