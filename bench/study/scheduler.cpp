#include "fogbench/bench/study/scheduler.hpp"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <list>
#include <set>

#include "fogbench/bench/study/episode_worker.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

using MessageKind = ChildProcess::Kind;
using Record = std::function<void(const PlayedEpisode&)>;

// Far beyond what a working solver needs, so that only a hang meets it.
double step_limit_seconds(const Study& study, const Budget& budget) {
  if (study.timeout_seconds > 0) return study.timeout_seconds;
  return 300 + (budget.counted() ? 1e-3 : 10) * budget.amount;
}

// A process that plays episodes of one cell.
struct Worker {
  Worker(const Study& study, std::size_t cell)
      : process(episode_worker(study, study.cells()[cell])) {
    playing.cell = cell;
  }

  ChildProcess process;
  PlayedEpisode playing;
  Clock::time_point started;
  bool ready = false;  // Set-up, which may solve a model, has no time limit.
  double silent_seconds = 0;
};

class Scheduler {
 public:
  Scheduler(const Study& study, Backlog backlog, const Capacity& capacity, Record record)
      : study_(&study),
        backlog_(std::move(backlog)),
        record_(std::move(record)),
        jobs_(study.pinned_cpus.empty() ? capacity.jobs : 1),
        cpus_(capacity.cpus),
        capacity_(cpus_) {
    for (const StudyCell& cell : study.cells()) {
      if (!cell.budget.counted()) capacity_ = capacity.cores;
    }
  }

  void run(const std::function<void(std::size_t)>& tick) {
    for (hire(); !workers_.empty(); hire()) {
      tick(workers_.back().playing.cell);
      listen();
    }
  }

 private:
  [[nodiscard]] int threads_of(std::size_t cell) const {
    return study_->cells()[cell].setting.threads;
  }

  [[nodiscard]] bool has_room_for(std::size_t cell) const {
    if (jobs_ > 0) return std::ssize(workers_) < jobs_;
    return workers_.empty() ||
           (load_ + threads_of(cell) <= capacity_ && std::ssize(workers_) < kMaxJobs);
  }

  // Starts workers on the first cells that have episodes left, while there is room.
  void hire() {
    while (next_cell_ < backlog_.size()) {
      if (backlog_[next_cell_].empty()) {
        ++next_cell_;
        continue;
      }
      if (!has_room_for(next_cell_)) return;
      load_ += threads_of(next_cell_);
      assign(workers_.emplace_back(*study_, next_cell_));
      if (load_ <= cpus_) continue;
      for (Worker& worker : workers_) worker.playing.oversubscribed = true;
    }
  }

  void assign(Worker& worker) {
    std::deque<std::uint32_t>& left = backlog_[worker.playing.cell];
    worker.playing.episode = left.front();
    worker.playing.oversubscribed = load_ > cpus_;
    worker.started = Clock::now();
    left.pop_front();
    worker.process.send(std::to_string(worker.playing.episode));
  }

  // Waits up to one tick, then hears each worker that spoke and times each that did not.
  void listen() {
    std::vector<pollfd> sockets;
    for (const Worker& worker : workers_) sockets.push_back({worker.process.socket(), POLLIN, 0});
    if (poll(sockets.data(), sockets.size(), kTickMilliseconds) < 0 && errno != EINTR) {
      throw_errno("cannot wait for the workers");
    }
    // A longer gap means that we were all suspended, which is no solver's fault.
    const double waited = std::min(seconds_since(last_tick_), 2e-3 * kTickMilliseconds);
    last_tick_ = Clock::now();

    auto worker = workers_.begin();
    for (const pollfd& socket : sockets) {
      if (socket.revents != 0 ? hear(*worker) : bear_silence(*worker, waited)) {
        ++worker;
      } else {
        load_ -= threads_of(worker->playing.cell);
        worker = workers_.erase(worker);
      }
    }
  }

  // These two return whether the worker stays.
  bool hear(Worker& worker) {
    ChildProcess::Message message = worker.process.receive();
    worker.ready = true;
    worker.silent_seconds = 0;
    if (message.kind == MessageKind::kPulse) return true;

    const std::size_t cell = worker.playing.cell;
    // A kill is often no fault of the episode's, so it gets one more try.
    if (message.kind == MessageKind::kKilled &&
        killed_.emplace(cell, worker.playing.episode).second) {
      backlog_[cell].push_front(worker.playing.episode);
      next_cell_ = std::min(next_cell_, cell);
      return false;
    }
    // After an exception the solver's state cannot be trusted.
    const PlayedEpisode played =
        end(worker, message.kind != MessageKind::kAnswer, std::move(message.text));
    const bool stays = !played.failed && !backlog_[cell].empty();
    if (stays) assign(worker);
    record_(played);
    return stays;
  }

  bool bear_silence(Worker& worker, double seconds) {
    if (worker.ready) worker.silent_seconds += seconds;
    const double limit = step_limit_seconds(*study_, study_->cells()[worker.playing.cell].budget);
    if (worker.silent_seconds <= limit + kPulseSeconds) return true;
    record_(end(
        worker, true,
        fmt::format("a step took over {}, the limit that --timeout sets", duration_text(limit))));
    return false;
  }

  static PlayedEpisode end(const Worker& worker, bool failed, std::string text) {
    PlayedEpisode played = worker.playing;
    played.failed = failed;
    played.text = std::move(text);
    played.seconds = seconds_since(worker.started);
    return played;
  }

  const Study* study_;
  Backlog backlog_;
  Record record_;
  int jobs_;
  int cpus_;
  int capacity_;  // The load to stay within, unless the user chose the jobs.
  int load_ = 0;  // The threads of all the workers.
  std::size_t next_cell_ = 0;
  std::list<Worker> workers_;
  std::set<std::pair<std::size_t, std::uint32_t>> killed_;
  Clock::time_point last_tick_ = Clock::now();
};

}  // namespace

void play_episodes(const Study& study, Backlog backlog, const Capacity& capacity,
                   const Record& record, const std::function<void(std::size_t)>& tick) {
  Scheduler(study, std::move(backlog), capacity, record).run(tick);
}

}  // namespace fogbench
