#include <fmt/format.h>
#include <fmt/ostream.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "fogbench/domains/tabular/files/model_file.hpp"
#include "fogbench/domains/tabular/files/pomdp_tokens.hpp"

namespace fogbench {
namespace {

// Names that the format cannot hold go in comments, so that they are never read as statements.
void write_header(std::ostream& out, std::string_view header, std::size_t count,
                  const std::vector<std::string>& names) {
  if (std::set(names.begin(), names.end()).size() == count &&
      std::ranges::all_of(names, is_pomdp_name)) {
    fmt::print(out, "{}: {}\n", header, fmt::join(names, " "));
    return;
  }
  fmt::print(out, "{}: {}\n", header, count);
  for (std::size_t index = 0; index < names.size(); ++index) {
    fmt::print(out, "# {} is {}\n", index, quote(names[index]));
  }
}

// Numbers the pairs of a group and an observation that can occur.
std::map<std::pair<int, int>, int> joint_observations(const Tabular& table) {
  std::map<std::pair<int, int>, int> indices;
  for (int state = 0; state < table.states; ++state) {
    const int group = table.group_of(state);
    for (int action = 0; action < table.actions; ++action) {
      for (const int seen : table.emission(state, action).indices) indices[{group, seen}];
    }
  }
  int count = 0;
  for (auto& [pair, index] : indices) index = count++;
  return indices;
}

// Other readers take a number with an exponent only if it has a decimal point.
std::string real(double value) { return fmt::format("{:#}", value); }

}  // namespace

void write_pomdp(const Tabular& table, std::ostream& out) {
  const bool flat = table.groups() == 1;
  const auto joint = flat ? std::map<std::pair<int, int>, int>() : joint_observations(table);
  fmt::print(out, "discount: {}\nvalues: reward\n", real(table.discount));
  write_header(out, "states", table.states, table.state_names);
  write_header(out, "actions", table.actions, table.action_names);
  write_header(out, "observations", flat ? table.observations : joint.size(),
               flat ? table.observation_names : std::vector<std::string>());
  out << "start:";
  for (const double probability : table.start) out << ' ' << real(probability);
  out << '\n';

  for (int action = 0; action < table.actions; ++action) {
    for (int state = 0; state < table.states; ++state) {
      const SparseView next = table.transition(state, action);
      for (std::size_t k = 0; k < next.size(); ++k) {
        fmt::print(out, "T: {} : {} : {} {}\n", action, state, next.indices[k],
                   real(next.values[k]));
      }
      const SparseView seen = table.emission(state, action);
      for (std::size_t k = 0; k < seen.size(); ++k) {
        const int index =
            flat ? seen.indices[k] : joint.at({table.group_of(state), seen.indices[k]});
        fmt::print(out, "O: {} : {} : {} {}\n", action, state, index, real(seen.values[k]));
      }
      // Other readers fail on a file with no reward at all, so the first is always written.
      if (table.reward(state, action) != 0 || table.pair(state, action) == 0) {
        fmt::print(out, "R: {} : {} : * : * {}\n", action, state,
                   real(table.reward(state, action)));
      }
    }
  }
}

}  // namespace fogbench
