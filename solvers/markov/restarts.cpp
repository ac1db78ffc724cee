#include "fogbench/solvers/markov/restarts.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <mutex>
#include <stdexcept>

#include "fogbench/kernels/team.hpp"

namespace fogbench::markov {
namespace {

// What the attempts share. Each takes the lock about once in a millisecond.
class Board {
 public:
  explicit Board(const RestartSetup& setup) : setup_(&setup), count_(attempt_count(setup)) {}

  [[nodiscard]] bool interrupted() const { return interrupted_.load(std::memory_order_relaxed); }

  void post(double value, std::uint64_t evaluations) {
    const std::scoped_lock lock(mutex_);
    Standing& standing = result_.standing;
    standing.best = std::max(standing.best, value);
    standing.evaluations += evaluations;
    standing.spent = static_cast<double>(standing.attempts) / count_;
    if (!setup_->budget.counted()) {
      standing.spent =
          std::max(standing.spent, seconds_since(setup_->start) / setup_->budget.amount);
    }
    if (setup_->report && !setup_->report(standing)) interrupted_ = true;
  }

  void finish(int index, Attempt attempt, bool cut) {
    const std::scoped_lock lock(mutex_);
    ++result_.standing.attempts;
    if (!cut) result_.uncut.push_back(index);
    if (std::isfinite(attempt.value) &&
        (best_index_ < 0 ||
         std::pair(attempt.value, -index) > std::pair(result_.best.value, -best_index_))) {
      result_.best = std::move(attempt);
      best_index_ = index;
    }
  }

  Restarts close() {
    if (best_index_ < 0) throw std::runtime_error("no policy that was tried has a finite value");
    std::ranges::sort(result_.uncut);
    result_.stop_reason = std::ssize(result_.uncut) == count_ ? "finished"
                          : interrupted()                     ? "interrupted"
                                                              : "budget";
    return std::move(result_);
  }

 private:
  const RestartSetup* setup_;
  int count_;
  std::atomic<bool> interrupted_ = false;
  std::mutex mutex_;  // Guards the two below.
  Restarts result_;
  int best_index_ = -1;
};

class BudgetLeash final : public Leash {
 public:
  BudgetLeash(const RestartSetup& setup, Board& board) : board_(&board), kind_(setup.budget.kind) {
    if (kind_ == Budget::Kind::kSeconds) amount_ = setup.budget.amount - seconds_since(setup.start);
    if (kind_ == Budget::Kind::kSteps) amount_ = setup.budget.amount / attempt_count(setup);
  }

  [[nodiscard]] bool empty() const { return amount_ <= 0 || board_->interrupted(); }
  [[nodiscard]] bool cut() const { return cut_; }

  bool allows(double share) override {
    const double seconds = seconds_since(start_);
    if (seconds >= next_post_) {
      next_post_ = seconds + 1e-3;
      post();
    }
    const double used = kind_ == Budget::Kind::kSeconds ? seconds : static_cast<double>(asked_);
    if (used >= share * amount_ || board_->interrupted()) {
      cut_ = true;
      return false;
    }
    ++asked_;
    return true;
  }

  void note(double value) override { best_ = std::max(best_, value); }

  void post() {
    board_->post(best_, asked_ - posted_);
    posted_ = asked_;
  }

 private:
  Board* board_;
  Budget::Kind kind_;
  Clock::time_point start_ = Clock::now();
  double amount_ = std::numeric_limits<double>::infinity();
  double best_ = -std::numeric_limits<double>::infinity();
  double next_post_ = 0;
  std::uint64_t asked_ = 0;
  std::uint64_t posted_ = 0;
  bool cut_ = false;
};

}  // namespace

int attempt_count(const RestartSetup& setup) {
  const double most =
      setup.budget.kind == Budget::Kind::kSimulations ? kMaxAttempts : setup.attempts;
  return static_cast<int>(setup.budget.counted() ? std::min(setup.budget.amount, most) : most);
}

Restarts run_restarts(
    const RestartSetup& setup,
    const std::function<Attempt(int index, Stream stream, Leash& leash)>& attempt) {
  Board board(setup);
  Team(setup.threads).run(attempt_count(setup), [&](std::size_t task, int /*member*/) {
    const auto index = static_cast<int>(task);
    BudgetLeash leash(setup, board);
    if (index > 0 && leash.empty()) return;
    Attempt result = attempt(index, setup.stream.child(index), leash);
    leash.note(result.value);
    board.finish(index, std::move(result), leash.cut());
    leash.post();
  });
  return board.close();
}

}  // namespace fogbench::markov
