// fogbench replay: one episode of a result folder again, step by step.

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <nlohmann/json.hpp>
#include <thread>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/replay/recorded.hpp"
#include "fogbench/bench/replay/scene.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/bench/study/own_file.hpp"
#include "fogbench/bench/study/trace_file.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/team.hpp"

namespace fogbench {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxDelayMilliseconds = 60'000;

// Takes one episode's decisions from a trace, in place of the solver.
class Follower {
 public:
  Follower(const fs::path& file, const RecordedEpisode& recorded) : reader_(file) {
    const std::string episode = std::to_string(recorded.outcome.episode);
    for (step_ = reader_.next(); step_ != nullptr; step_ = reader_.next()) {
      const TraceOrigin& origin = reader_.origin();
      if (step_->episode == episode && origin == recorded.origin) return;
    }
    throw UsageError(
        fmt::format("{} lacks episode {} of {}", file.string(), episode, recorded.name));
  }

  Decision act(Episode& episode) {
    if (episode.result().steps > 0) step_ = reader_.next();
    if (step_ == nullptr) reader_.refuse("the trace ends before its episode does");
    try {
      episode.act(step_->action.cells);
    } catch (const std::runtime_error&) {
      reader_.refuse("this action cannot be taken here");
    }
    if (!std::ranges::equal(episode.world().state(), step_->next_state.cells)) {
      reader_.refuse("this action now leads to another state, so the domain or the build differs");
    }
    return {.action = step_->action.cells, .root = step_->root, .measures = step_->measures};
  }

 private:
  TraceReader reader_;
  const TraceStep* step_ = nullptr;
};

bool matches(const CellTally::Outcome& recorded, const EpisodeResult& played) {
  return !recorded.failed && std::cmp_equal(recorded.steps, played.steps) &&
         recorded.discounted_return == played.discounted_return &&
         recorded.undiscounted_return == played.undiscounted_return;
}

std::string verdict(const CellTally::Outcome& recorded, const EpisodeResult& played) {
  const std::string now =
      fmt::format("Return {:.6g} in {} steps", played.discounted_return, played.steps);
  if (matches(recorded, played)) return now + ", as recorded.";
  if (recorded.failed) return now + ". The recorded episode failed.";
  return fmt::format("{}. This is not the recorded episode, which had {:.6g} in {} steps.", now,
                     recorded.discounted_return, recorded.steps);
}

class ReplayCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.argument("DIR", folder_, "A folder that eval or run wrote");
    flags.text("--episode", "N", choice_.episode, "Its number, or worst or best");
    flags.integer("--cell", choice_.cell, 0, kMaxCells, "The cell's id; or use the next four");
    flags.text("--domain", "LABEL", choice_.domain, "The cell's domain");
    flags.text("--solver", "LABEL", choice_.solver, "The cell's solver");
    flags.budget(choice_.budget, "The cell's budget");
    flags.integer("--threads", choice_.threads, 1, kMaxThreads, "The cell's threads");
    flags.add("--follow", "TRACE", "Take the decisions from this trace, and not from the solver",
              [this](const std::string& file) { followed_ = file; });
    flags.add("--trace", "FILE", "Write the steps as JSON Lines",
              [this](const std::string& file) { trace_ = fs::absolute(file); });
    flags.toggle("--pause", pauses_, "Wait for Enter after each step");
    flags.integer("--delay", delay_, 1, kMaxDelayMilliseconds,
                  "Show each step for this many milliseconds, in place of the one before");
  }

  void run(const Output& output) override {
    const RecordedEpisode recorded = RecordedEpisode::find(folder_, choice_);
    if (!followed_.empty()) follower_.emplace(followed_, recorded);
    if (!trace_.empty()) prepare_trace();
    Player player = recorded.make_player();
    const std::vector<std::string> notes = notes_on(recorded, player);
    std::string head =
        printable(fmt::format("Episode {} of {}", recorded.outcome.episode, recorded.name));
    for (const std::string& note : notes) head += "\n! " + printable(note);
    show(output, head + '\n');

    Episode episode = player.start(recorded.outcome.episode, recorded.budget);
    const Scenes scenes(player.model(), recorded.resolved->at("domain").at("name") == "file");
    TraceWriter trace(player.model(), episode.world(), recorded.origin, recorded.outcome.episode);
    Json steps = Json::array();
    try {
      while (!episode.over()) {
        const Decision decision = take_step(episode);
        if (!trace_.empty()) trace.add(decision);
        const Json step = scenes.step(episode, decision);
        if (output.as_json()) steps.push_back(step);
        show_step(output, Scenes::text(step));
      }
    } catch (const std::exception&) {
      // The steps that led to a failure are the ones to look at.
      save(trace);
      throw;
    }
    save(trace);

    const EpisodeResult& played = episode.result();
    const CellTally::Outcome& outcome = recorded.outcome;
    const std::string last = scenes.picture(episode.world().state());
    output.print({{"cell", recorded.origin.cell},
                  {"episode", outcome.episode},
                  {"repeatable", recorded.repeatable()},
                  {"matches", matches(outcome, played)},
                  {"discounted_return", played.discounted_return},
                  {"recorded_return", outcome.failed ? Json() : Json(outcome.discounted_return)},
                  {"notes", notes},
                  {"steps", std::move(steps)},
                  {"last_picture", last}},
                 fmt::format("\nThe end\n{}{}\n", last, verdict(outcome, played)));
  }

 private:
  void prepare_trace() const {
    std::error_code absent;
    if (fs::equivalent(trace_, followed_, absent)) {
      throw UsageError("--trace would write over the file that --follow reads");
    }
    prepare_to_replace(trace_, kTraceMark);
    if (!has_mark(trace_, kTraceMark)) return;
    // It would be a study's trace, and meant for --follow.
    TraceReader held(trace_);
    const std::string episode = held.next()->episode;
    const std::uint64_t cell = held.origin().cell;
    while (const TraceStep* step = held.next()) {
      if (step->episode != episode || held.origin().cell != cell) {
        held.refuse("--trace would write over these episodes; to read them, use --follow");
      }
    }
  }

  void save(const TraceWriter& trace) const {
    if (!trace.lines().empty()) replace_file(trace_, trace.lines());
  }

  [[nodiscard]] std::vector<std::string> notes_on(const RecordedEpisode& recorded,
                                                  const Player& player) const {
    std::vector<std::string> notes = recorded.changes_since(player);
    if (!recorded.repeatable() && !follower_) {
      notes.push_back(fmt::format(
          "{} cannot repeat. The world is the same, but the solver decides afresh and may act "
          "otherwise. To see a study's own decisions, run it with --trace and give that file to "
          "--follow.",
          recorded.budget.counted() ? "This solver's search" : "A time budget"));
    }
    if (recorded.outcome.failed) {
      notes.emplace_back(
          "This episode failed. If it crashes or hangs again, so does this command.");
    }
    return notes;
  }

  Decision take_step(Episode& episode) {
    if (follower_) return follower_->act(episode);
    Decision decision = episode.decide();
    episode.act(decision.action);
    return decision;
  }

  static void show(const Output& output, const std::string& text) {
    if (!output.as_json()) output.print(Json(), text);
  }

  void show_step(const Output& output, const std::string& text) const {
    if (output.as_json()) return;
    const bool animates = delay_ > 0 && isatty(STDOUT_FILENO) != 0;
    show(output, animates ? "\033[H\033[J" + text : text);
    std::this_thread::sleep_for(std::chrono::milliseconds(delay_));
    if (pauses_) std::cin.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }

  std::string folder_;
  EpisodeChoice choice_;
  fs::path followed_;
  fs::path trace_;
  bool pauses_ = false;
  int delay_ = 0;
  std::optional<Follower> follower_;
};

const Registered<CommandEntry> kReplay(
    command<ReplayCommand>("replay", "One episode of a result folder again, step by step"));

}  // namespace
}  // namespace fogbench
