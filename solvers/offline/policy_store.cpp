#include "fogbench/solvers/offline/policy_store.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

namespace fogbench {
namespace {

constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 30;

int shared_file = -1;

// The file is a run of records: this, and then the policy as a flat list of numbers.
struct Header {
  std::uint64_t key = 0;
  std::uint64_t bytes = 0;
};

// Each group's count of vectors and their length, and then each vector's action and values.
std::vector<double> flatten(const AlphaPolicy& policy) {
  std::vector<double> numbers;
  for (const auto& vectors : policy.groups) {
    numbers.push_back(static_cast<double>(vectors.size()));
    numbers.push_back(static_cast<double>(vectors.front().values.size()));
    for (const AlphaVector& vector : vectors) {
      numbers.push_back(vector.action);
      numbers.insert(numbers.end(), vector.values.begin(), vector.values.end());
    }
  }
  return numbers;
}

AlphaPolicy unflatten(const std::vector<double>& numbers) {
  AlphaPolicy policy;
  for (auto next = numbers.begin(); next != numbers.end();) {
    auto& vectors = policy.groups.emplace_back(static_cast<std::size_t>(*next++));
    const auto length = static_cast<std::ptrdiff_t>(*next++);
    for (AlphaVector& vector : vectors) {
      vector = {static_cast<int>(*next), {next + 1, next + 1 + length}};
      next += 1 + length;
    }
  }
  return policy;
}

// Holds the file's lock, which the system takes back from a process that dies. A record's header is
// written last, so that one cut short ends the file.
class Records {
 public:
  Records() : locked_(lockf(shared_file, F_LOCK, 0) == 0) {}
  ~Records() {
    if (locked_) locked_ = lockf(shared_file, F_ULOCK, 0) != 0;
  }
  Records(const Records&) = delete;
  Records& operator=(const Records&) = delete;

  std::optional<std::vector<double>> read(std::uint64_t key) {
    const std::optional<Header> header = seek(key);
    if (!header) return std::nullopt;
    std::vector<double> numbers(header->bytes / sizeof(double));
    if (!move(pread, numbers.data(), header->bytes, place_ + sizeof(Header))) return std::nullopt;
    return numbers;
  }

  void add(std::uint64_t key, std::vector<double> numbers) {
    if (!locked_ || seek(key)) return;
    Header header{key, numbers.size() * sizeof(double)};
    const std::uint64_t end = place_ + sizeof(Header) + header.bytes;
    // Writing past the user's limit on a file's size would kill the process.
    rlimit limit{};
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || end > std::min(kMostBytes, limit.rlim_cur)) return;
    if (ftruncate(shared_file, static_cast<off_t>(place_)) == 0 &&
        move(pwrite, numbers.data(), header.bytes, place_ + sizeof(Header))) {
      move(pwrite, &header, sizeof(Header), place_);
    }
  }

 private:
  static bool move(auto call, void* data, std::uint64_t bytes, std::uint64_t place) {
    return call(shared_file, data, bytes, static_cast<off_t>(place)) == static_cast<ssize_t>(bytes);
  }

  // Stops at the record of this key, or past the last.
  std::optional<Header> seek(std::uint64_t key) {
    Header header;
    while (locked_ && move(pread, &header, sizeof(Header), place_) && header.bytes > 0) {
      if (header.key == key) return header;
      place_ += sizeof(Header) + header.bytes;
    }
    return std::nullopt;
  }

  bool locked_;
  std::uint64_t place_ = 0;
};

}  // namespace

void share_policies_with_children() {
  if (shared_file < 0) shared_file = memfd_create("fogbench-policies", MFD_CLOEXEC);
}

AlphaPolicy stored_policy(std::uint64_t key, const std::function<AlphaPolicy()>& find) {
  if (shared_file < 0) return find();
  if (const auto numbers = Records().read(key)) return unflatten(*numbers);
  AlphaPolicy policy = find();
  Records().add(key, flatten(policy));
  return policy;
}

}  // namespace fogbench
