#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

namespace fogbench {

inline constexpr int kMaxThreads = 1024;

// Threads that share out numbered tasks. They come from oneTBB; under ThreadSanitizer, for which
// oneTBB is not built, they are plain threads.
class Team {
 public:
  // `member` is below size() and unique among the tasks running at once: an index for scratch.
  using Task = std::function<void(std::size_t index, int member)>;

  explicit Team(int size);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  [[nodiscard]] int size() const { return size_; }

  // Runs task(0) to task(count - 1), each once, and returns how many threads took part.
  // The caller is member 0 and starts with task 0. Claiming a task is wait-free. The caller waits
  // for tasks that another thread has claimed, but never for a thread that has yet to wake: it
  // runs unclaimed tasks itself. The first exception from a task is thrown again here.
  int run(std::size_t count, const Task& task);

  // From now on, member i of every team stays on the i-th of these CPUs (cyclically).
  // An empty list ends pinning.
  static void pin_members(std::span<const int> cpus);

 private:
  class Threads;
  int size_;
  std::unique_ptr<Threads> threads_;
};

}  // namespace fogbench
