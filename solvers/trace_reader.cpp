#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/algorithm/string/trim.hpp>
#include <cerrno>
#include <cstring>
#include <deque>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>

#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/trace.hpp"

namespace fogbench {
namespace {

using Json = nlohmann::json;

// Episodes that are remembered, to notice lines that have strayed from theirs.
constexpr std::size_t kRecentEpisodes = 64;

// What one line says by itself.
struct TraceLine {
  TraceStep step;
  TraceOrigin origin;
  std::optional<double> discount;
  std::optional<std::int64_t> number;
  std::optional<bool> terminal;
};

// Null counts as absent, as tables exported to JSON have it in their gaps.
const Json* field(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? nullptr : &*found;
}

double number_of(const Json& value, std::string_view key) {
  if (value.is_number()) return value.get<double>();
  throw UsageError(
      fmt::format("\"{}\" must be a number{}", key, value.is_string() ? ", without quotes" : ""));
}

std::optional<std::int64_t> count_in(const Json& object, const char* key) {
  const Json* value = field(object, key);
  if (value == nullptr) return std::nullopt;
  const double number = number_of(*value, key);
  if (number < 0 || number > 0x1p53 || number != std::floor(number)) {
    throw UsageError(fmt::format("\"{}\" must be a whole number, 0 or more", key));
  }
  return static_cast<std::int64_t>(number);
}

void add_number(const Json& item, const char* key, TraceValue& value) {
  if (!item.is_number()) {
    throw UsageError(
        fmt::format("\"{}\" must be a name in quotes, a number or a list of numbers", key));
  }
  if (value.given()) value.text += ',';
  if (item.is_number_integer()) {
    value.text += item.dump();
    value.cells.push_back(item.get<Cell>());
  } else {
    constexpr double kLargest = std::numeric_limits<float>::max();
    const auto real = item.get<double>();
    value.text += fmt::to_string(real);
    value.cells.push_back(
        std::bit_cast<Cell>(static_cast<float>(std::clamp(real, -kLargest, kLargest))));
  }
}

TraceValue value_in(const Json& object, const char* key) {
  TraceValue value;
  const Json* given = field(object, key);
  if (given == nullptr) return value;
  if (given->is_string()) {
    value.text = boost::trim_copy(given->get<std::string>());
  } else if (given->is_array()) {
    for (const Json& item : *given) add_number(item, key, value);
  } else {
    add_number(*given, key, value);
  }
  return value;
}

std::vector<double> rewards_in(const Json& object) {
  const Json* given = field(object, "reward");
  if (given == nullptr || given->empty()) throw UsageError("the line has no \"reward\"");
  if (!given->is_array()) return {number_of(*given, "reward")};
  std::vector<double> rewards;
  for (const Json& item : *given) rewards.push_back(number_of(item, "reward"));
  return rewards;
}

void read_decision(const Json& object, TraceStep& step) {
  const auto number_or_nan = [](const Json* value, std::string_view key) {
    return value == nullptr || value->is_null() ? std::nan("") : number_of(*value, key);
  };
  if (const Json* root = field(object, "root")) {
    for (const Json& tried : *root) {
      const auto action = count_in(tried, "action");
      if (!action) throw UsageError("\"root\" must be a list of objects with an \"action\"");
      step.root.push_back({static_cast<Cell>(*action),
                           static_cast<std::uint64_t>(count_in(tried, "visits").value_or(0)),
                           number_or_nan(field(tried, "value"), "value")});
    }
  }
  if (const Json* measures = field(object, "measures")) {
    for (const auto& [name, value] : measures->items()) {
      step.measures[name] = number_or_nan(&value, name);
    }
  }
}

Json parse_object(std::string_view text) {
  Json object;
  try {
    object = Json::parse(text);
  } catch (const Json::exception& error) {
    // The library's own place is always line 1.
    const std::string_view what = error.what();
    const std::size_t column = what.find("column");
    throw UsageError(fmt::format("a step must be one JSON object on one line, in UTF-8 ({})",
                                 what.substr(column == what.npos ? 0 : column, 200)));
  }
  if (!object.is_object()) throw UsageError("a step must be a JSON object, in braces");
  return object;
}

TraceLine parse_line(std::string_view text) {
  const Json object = parse_object(text);
  TraceLine line;
  TraceStep& step = line.step;
  step.episode = value_in(object, "episode").text;
  if (step.episode.empty()) throw UsageError("the line has no \"episode\"");
  step.state = value_in(object, "state");
  step.history = value_in(object, "history");
  step.action = value_in(object, "action");
  step.action_name = value_in(object, "action_name").text;
  if (step.action_name.empty()) step.action_name = step.action.text;
  step.observation = value_in(object, "observation");
  step.next_state = value_in(object, "next_state");
  if (!step.state.given() && !step.observation.given()) {
    throw UsageError(R"(the line has no "state" and no "observation")");
  }
  step.rewards = rewards_in(object);
  read_decision(object, step);

  line.number = count_in(object, "step");
  if (const Json* terminal = field(object, "terminal")) {
    if (!terminal->is_boolean()) throw UsageError("\"terminal\" must be true or false");
    line.terminal = terminal->get<bool>();
  }
  if (const Json* discount = field(object, "discount")) {
    line.discount = number_of(*discount, "discount");
    if (line.discount < 0 || line.discount > 1)
      throw UsageError("\"discount\" must be from 0 to 1");
  }
  line.origin = {value_in(object, "domain").text, value_in(object, "solver").text,
                 value_in(object, "budget").text,
                 static_cast<std::uint64_t>(count_in(object, "seed").value_or(0)),
                 static_cast<std::uint64_t>(count_in(object, "cell").value_or(0))};
  return line;
}

// Throws unless `next` can be the step after `line`, and passes on what only a first line says.
void join(TraceLine& line, TraceLine& next) {
  const TraceStep& step = line.step;
  if (line.terminal == true) {
    throw UsageError(
        fmt::format("episode {} goes on, but line {} ended it", step.episode, step.line));
  }
  if (line.number && next.number && *next.number != *line.number + 1) {
    throw UsageError(fmt::format("step {} follows step {}; an episode's lines must be in order",
                                 *next.number, *line.number));
  }
  if (!step.next_state.given()) {
    line.step.next_state = next.step.state;
  } else if (next.step.state.given() && next.step.state.text != step.next_state.text) {
    throw UsageError(fmt::format("the state is {}, but line {} led to {}", next.step.state.text,
                                 step.line, step.next_state.text));
  }
  if (next.step.rewards.size() != step.rewards.size()) {
    throw UsageError(fmt::format("the reward has {} numbers, but line {}'s has {}",
                                 next.step.rewards.size(), step.line, step.rewards.size()));
  }
  next.step.step = step.step + 1;
  next.origin = line.origin;
  next.discount = line.discount;
}

}  // namespace

// Reads one line ahead, since only the next line tells whether a step is its episode's last.
class TraceReader::Lines {
 public:
  explicit Lines(const std::filesystem::path& file) : file_(file.string()), stream_(file) {
    if (!read_ahead()) throw UsageError(fmt::format("{} holds no steps", file_));
  }

  const TraceStep* next() {
    if (!ahead_) return nullptr;
    current_ = std::move(*ahead_);
    current_.step.last = !read_ahead() || ahead_->step.step == 0;
    current_.step.terminal = current_.terminal.value_or(current_.step.last);
    return &current_.step;
  }

  [[nodiscard]] const TraceLine& current() const { return current_; }

  [[noreturn]] void refuse(std::size_t line, std::string_view cause) const {
    throw UsageError(fmt::format("{}:{}: {}", file_, line, cause));
  }

 private:
  std::optional<std::string_view> read_text() {
    while (stream_.getline(text_.get(), kMaxLineBytes + 1)) {
      ++count_;
      const std::string_view text(text_.get(), stream_.gcount() - (stream_.eof() ? 0 : 1));
      if (text.find_first_not_of(" \t\r") != std::string_view::npos) return text;
    }
    if (stream_.eof()) return std::nullopt;
    if (stream_.gcount() == 0) {
      throw UsageError(fmt::format("cannot read {}: {}", file_, std::strerror(errno)));
    }
    refuse(count_ + 1, fmt::format("the line is over the limit of {} bytes", kMaxLineBytes));
  }

  bool read_ahead() {
    ahead_.reset();
    const auto text = read_text();
    if (!text) return false;
    try {
      ahead_ = parse_line(*text);
      ahead_->step.line = count_;
      place(*ahead_);
    } catch (const UsageError& error) {
      refuse(count_, error.what());
    }
    return true;
  }

  // Adds the line to the current episode, or starts a new one with it.
  void place(TraceLine& line) {
    const std::pair name(line.origin.cell, line.step.episode);
    // Traces joined end to end may repeat an episode. Its step number then starts again.
    const bool again = line.number == 0 && current_.terminal.has_value();
    if (!recent_.empty() && recent_.back() == name && !again) return join(current_, line);
    if (line.number > 1 || (!again && std::ranges::contains(recent_, name))) {
      throw UsageError(fmt::format(
          "this is not the start of episode {}; an episode's lines must be together and in order",
          line.step.episode));
    }
    recent_.push_back(name);
    if (recent_.size() > kRecentEpisodes) recent_.pop_front();
  }

  std::string file_;
  std::unique_ptr<char[]> text_ = std::make_unique_for_overwrite<char[]>(kMaxLineBytes + 1);
  std::ifstream stream_;
  std::size_t count_ = 0;
  TraceLine current_;
  std::optional<TraceLine> ahead_;
  std::deque<std::pair<std::uint64_t, std::string>> recent_;
};

TraceReader::TraceReader(const std::filesystem::path& file)
    : lines_(std::make_unique<Lines>(file)) {}

TraceReader::~TraceReader() = default;

const TraceStep* TraceReader::next() { return lines_->next(); }

const TraceOrigin& TraceReader::origin() const { return lines_->current().origin; }

std::optional<double> TraceReader::discount() const { return lines_->current().discount; }

void TraceReader::refuse(std::string_view cause) const {
  lines_->refuse(lines_->current().step.line, cause);
}

}  // namespace fogbench
