#include "fogbench/kernels/team.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <utility>
#include <vector>

#ifndef __SANITIZE_THREAD__
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#endif

namespace fogbench {
namespace {

// Written only while no team runs.
std::vector<int>& pinned_cpus() {
  static std::vector<int> cpus;
  return cpus;
}

// Moves this thread to `cpu`, or, for -1, back to the CPUs that the process began with.
void move_to(int cpu) {
  thread_local int current = -1;
  if (cpu == current) return;
  static const cpu_set_t kOriginal = [] {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    return set;
  }();
  cpu_set_t set = kOriginal;
  if (cpu >= 0) {
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
  }
  sched_setaffinity(0, sizeof set, &set);
  current = cpu;
}

// One call of Team::run. A helper that wakes late finds no task left and touches nothing but this
// record, which it keeps alive.
struct Job {
  Job(std::size_t task_count, const Team::Task& body) : count(task_count), task(&body) {}

  void work(std::size_t index, int member) {
    const std::vector<int>& cpus = pinned_cpus();
    move_to(cpus.empty() ? -1 : cpus[member % cpus.size()]);
    std::size_t done = 0;
    for (; index < count; index = claim(), ++done) {
      try {
        (*task)(index, member);
      } catch (...) {
        if (!failed.exchange(true, std::memory_order_relaxed)) error = std::current_exception();
      }
    }
    finished.fetch_add(done, std::memory_order_release);
  }

  void help() {
    const std::size_t index = claim();
    if (index < count) work(index, members.fetch_add(1, std::memory_order_relaxed));
  }

  std::size_t claim() { return next.fetch_add(1, std::memory_order_relaxed); }

  const std::size_t count;
  const Team::Task* const task;  // Valid until `finished` reaches `count`.
  alignas(64) std::atomic<std::size_t> next = 1;
  // Publishes to the caller all that the tasks wrote, and `error`.
  alignas(64) std::atomic<std::size_t> finished = 0;
  std::atomic<int> members = 1;
  std::atomic<bool> failed = false;
  std::exception_ptr error;  // Written by whoever first sets `failed`.
};

}  // namespace

#ifdef __SANITIZE_THREAD__

class Team::Threads {
 public:
  explicit Threads(int /*size*/) {}
  void wake(const std::shared_ptr<Job>& job, std::size_t helpers) {
    threads_.clear();
    while (threads_.size() < helpers) threads_.emplace_back([job] { job->help(); });
  }

 private:
  std::vector<std::jthread> threads_;
};

#else

class Team::Threads {
 public:
  explicit Threads(int size) : arena_(size - 1, 0) {
    // Otherwise oneTBB silently gives an arena no more threads than the machine has cores.
    static const tbb::global_control kAllowed(tbb::global_control::max_allowed_parallelism,
                                              kMaxThreads);
    // Start the threads now, so that the first timed job does not pay for it.
    for (int helper = 1; helper < size; ++helper) arena_.enqueue([] {});
  }
  // A task left in oneTBB's queue would keep its job alive for good.
  ~Threads() {
    while (queued_.load(std::memory_order_acquire) > 0) std::this_thread::yield();
  }

  void wake(const std::shared_ptr<Job>& job, std::size_t helpers) {
    queued_.fetch_add(helpers, std::memory_order_relaxed);
    for (; helpers > 0; --helpers) arena_.enqueue(Helper{job, &queued_});
  }

 private:
  struct Helper {
    mutable std::shared_ptr<Job> job;
    std::atomic<std::size_t>* queued;

    void operator()() const {
      std::exchange(job, nullptr)->help();
      queued->fetch_sub(1, std::memory_order_release);
    }
  };

  tbb::task_arena arena_;
  std::atomic<std::size_t> queued_ = 0;
};

#endif

Team::Team(int size)
    : size_(size), threads_(size > 1 ? std::make_unique<Threads>(size) : nullptr) {}

Team::~Team() = default;

int Team::run(std::size_t count, const Task& task) {
  if (size_ == 1 || count <= 1) {
    for (std::size_t index = 0; index < count; ++index) task(index, 0);
    return 1;
  }
  const auto job = std::make_shared<Job>(count, task);
  threads_->wake(job, std::min<std::size_t>(size_, count) - 1);
  job->work(0, 0);
  while (job->finished.load(std::memory_order_acquire) < count) std::this_thread::yield();
  if (job->error) std::rethrow_exception(job->error);
  return job->members.load(std::memory_order_relaxed);
}

void Team::pin_members(std::span<const int> cpus) {
  pinned_cpus().assign(cpus.begin(), cpus.end());
  move_to(cpus.empty() ? -1 : cpus.front());
}

}  // namespace fogbench
