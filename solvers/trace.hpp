#pragma once

// A trace is JSON Lines with one line for each step, and an episode's lines together and in order.
// docs/traces.md lists the keys. The least that a line may be, as a person would type it:
//   {"episode": 1, "state": "B", "action": "east", "reward": -1}

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fogbench/solvers/solver.hpp"
#include "fogbench/solvers/world.hpp"

namespace fogbench {

// Where an episode was played. The domain, the seed and the episode's number rebuild its model.
struct TraceOrigin {
  std::string domain = {};  // Empty if the trace does not say.
  std::string solver = {};
  std::string budget = {};
  std::uint64_t seed = 0;
  std::uint64_t cell = 0;  // Of a study. Two cells are two policies, or two domains.

  bool operator==(const TraceOrigin&) const = default;
};

// An action or an observation as a trace has it: an index, real numbers, or both.
std::string value_text(RowView value, const Space& space);
// As Model::action_name, but it also knows the question to a suggester.
std::string action_text(const Model& model, RowView action);

// Gathers the lines of one episode, so that a file receives all of them or none. Each of an
// episode's trials starts again at step 0, and is read as an episode.
class TraceWriter {
 public:
  // The model and the world outlive the writer.
  TraceWriter(const Model& model, const World& world, TraceOrigin origin, std::uint64_t episode);

  // Call it after the world has taken the decision's action.
  void add(const Decision& decision);

  [[nodiscard]] const std::string& lines() const { return lines_; }

 private:
  const Model* model_;
  const World* world_;
  TraceOrigin origin_;
  std::uint64_t episode_;
  std::string lines_;
};

// A state, a history, an action or an observation: a name, a number or a list of numbers.
struct TraceValue {
  // The same for equal values, however they were spelled: "B", "3" or "3,0.5". Empty if absent.
  std::string text;
  // As a model holds it. A number with a point or an exponent is a float. Empty for a name.
  Row cells;

  [[nodiscard]] bool given() const { return !text.empty(); }
};

struct TraceStep {
  std::size_t line = 0;
  std::string episode;    // Its number or its name.
  std::int64_t step = 0;  // Counted from 0 in each episode, whatever the file counts from.
  bool last = false;      // Of its episode.
  // Nothing more can be earned. If a last step is not terminal, a horizon cut its episode short.
  // A last line that does not say is terminal.
  bool terminal = false;

  TraceValue state;    // Before the action. A line has a state, an observation or both.
  TraceValue history;  // Before the action.
  TraceValue action;
  std::string action_name;      // The action's text, unless the line gives a name as well.
  TraceValue observation;       // That followed the action.
  std::vector<double> rewards;  // One for each objective, and never none.
  TraceValue next_state;        // The next line's state, unless this line gives it.
  std::vector<ActionValue> root;
  Measures measures;
};

// Reads a trace of any length in constant memory. Bad input throws a UsageError: "FILE:LINE:
// cause".
//
//   TraceReader reader(file);
//   while (const TraceStep* step = reader.next()) ...
class TraceReader {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20;

  explicit TraceReader(const std::filesystem::path& file);
  ~TraceReader();
  TraceReader(const TraceReader&) = delete;
  TraceReader& operator=(const TraceReader&) = delete;

  // Valid until the next call; null after the last step. A file with no step at all is refused.
  const TraceStep* next();

  // Of the episode that the latest step belongs to.
  [[nodiscard]] const TraceOrigin& origin() const;
  [[nodiscard]] std::optional<double> discount() const;

  // Blames the latest step's line, for a caller that needs more of it than the format does.
  [[noreturn]] void refuse(std::string_view cause) const;

 private:
  class Lines;
  std::unique_ptr<Lines> lines_;
};

}  // namespace fogbench
