#include "fogbench/solvers/vopp/iteration.hpp"

#include <algorithm>

#include "fogbench/kernels/error.hpp"

namespace fogbench::vopp {
namespace {

// With less work than these, waking another thread costs more than it saves.
constexpr std::size_t kLanesWorthThreads = 2 * Stepper::kSlice;
constexpr std::size_t kNodesWorthThreads = 128;

}  // namespace

Iterations::Iterations(const Model& model, const Settings& settings)
    : model_(&model),
      rolls_out_(!settings.leaves.bound),
      team_(settings.threads),
      arena_(settings.tree_bytes) {
  for (int member = 0; member < settings.threads; ++member) {
    steppers_.emplace_back(model, settings);
    branchers_.emplace_back(model, settings, arena_);
  }
  reserve(1, 0);
}

void Iterations::reserve(std::size_t lanes, std::size_t bytes) {
  arena_.touch(bytes);
  if (lanes <= widest()) return;
  batch_ = Batch(model_->info(), lanes);
  earlier_particles_ = Buffer(batch_.particles.view().width, lanes);
  sources_.resize(lanes);
  for (Brancher& brancher : branchers_) brancher.resize(lanes);
}

void Iterations::restart(const Situation& situation, Stream stream) {
  situation_ = &situation;
  stream_ = stream;
  iteration_ = 0;
  effort_ = {};
  threads_used_ = 1;
  arena_.clear();
  for (Brancher& brancher : branchers_) brancher.restart();
  root_ = branchers_.front().make_root(situation);
  if (root_ == nullptr) throw UsageError("the root alone does not fit in this `memory`");
}

std::span<const Arm> Iterations::root_arms() { return branchers_.front().tree().arms(*root_); }

bool Iterations::run(std::size_t lanes, int levels, int depth, Clock::time_point deadline) {
  const Stream pass = stream_.child(iteration_);
  branchers_.front().start(*root_, lanes, {.stream = pass.child(0), .iteration = iteration_});
  runs_.assign_range(branchers_.front().runs());
  std::ranges::copy(branchers_.front().sources(), sources_.begin());
  effort_.simulations += lanes;
  const auto goes_on = [&] { return count_work() && Clock::now() <= deadline; };
  for (int level = 0; level < levels && lanes > 0 && goes_on(); ++level) {
    const Place place{pass.child(level + 1), iteration_,        level,
                      level + 1 == levels,   depth - level - 1, deadline};
    step(lanes, place);
    if (goes_on()) lanes = branch(lanes, place);
  }
  for (int level = levels - 1; level >= 0; --level) {
    if (!goes_on()) return false;
    back_up(level);
  }
  ++iteration_;
  return true;
}

// Returns whether the arena has had room for everything.
bool Iterations::count_work() {
  for (Stepper& stepper : steppers_) effort_.model_steps += stepper.take_steps();
  for (Brancher& brancher : branchers_) {
    effort_.nodes += brancher.tree().take_nodes_made();
    if (brancher.tree().ran_out()) effort_.full_arenas = 1;
  }
  effort_.tree_bytes = arena_.used_bytes();
  return effort_.full_arenas == 0;
}

void Iterations::share_out(std::size_t tasks, bool worth_threads, const Team::Task& task) {
  if (worth_threads) {
    threads_used_ = std::max(threads_used_, team_.run(tasks, task));
    return;
  }
  for (std::size_t index = 0; index < tasks; ++index) task(index, 0);
}

void Iterations::step(std::size_t lanes, const Place& place) {
  // The clock is read once a slice, and a rollout is many steps.
  const std::size_t size = place.last && rolls_out_ ? Stepper::kSlice / 8 : Stepper::kSlice;
  std::swap(earlier_particles_, batch_.particles);
  const auto work = [&](std::size_t slice, int member) {
    if (place.late()) return;
    const std::size_t first = slice * size;
    const std::size_t count = std::min(size, lanes - first);
    const Columns particles = batch_.particles.view().from(first);
    const RowView sources(&sources_[first], count);
    if (place.level == 0) {
      std::ranges::copy(sources, particles.column(particles.width - 1));
      situation_->belief.sample(
          particles.slice(0, particles.width - 1), count,
          {.stream = place.stream.child(kWidestBatch + 2), .keys = sources.data()});
    } else {
      gather_lanes(earlier_particles_.view(), widest(), sources, particles);
    }
    steppers_[member].step(batch_, first, count, runs_, branchers_.front().tree(), place);
  };
  share_out((lanes + size - 1) / size, lanes >= 2 * size, std::cref(work));
}

// Returns the lanes that go on.
std::size_t Iterations::branch(std::size_t lanes, const Place& place) {
  const std::size_t shares = lanes >= kLanesWorthThreads ? branchers_.size() : 1;
  // A run costs about as much as this many lanes within one.
  constexpr std::size_t kRunCost = 16;
  const auto start_of = [&](std::size_t share) {
    const std::size_t before = (lanes + (kRunCost * runs_.size())) * share / shares;
    return std::ranges::partition_point(runs_, [&](const Run& run) {
      return run.first + (kRunCost * (&run - runs_.data())) < before;
    });
  };
  const auto work = [&](std::size_t share, int /*member*/) {
    branchers_[share].branch({start_of(share), start_of(share + 1)}, batch_, place);
  };
  share_out(shares, shares > 1, std::cref(work));

  runs_.clear();
  Cell staying = 0;
  for (std::size_t share = 0; share < shares; ++share) {
    const Brancher& brancher = branchers_[share];
    const std::size_t earlier = runs_.size();
    runs_.append_range(brancher.runs());
    for (Run& run : std::span(runs_).subspan(earlier)) run.first += staying;
    std::ranges::copy(brancher.sources(), sources_.begin() + staying);
    staying += brancher.sources().size();
  }
  return staying;
}

void Iterations::back_up(int level) {
  std::size_t nodes = 0;
  for (const Brancher& brancher : branchers_) nodes += brancher.moving(level);
  const auto work = [&](std::size_t share, int /*member*/) { branchers_[share].back_up(level); };
  share_out(branchers_.size(), nodes >= kNodesWorthThreads, std::cref(work));
}

}  // namespace fogbench::vopp
