#include "fogbench/bench/study/study.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>
#include <optional>

#include "fogbench/bench/study/child_process.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

// Lives in the child. Neighbouring cells mostly share a domain or a whole setting, and those can
// be slow to build.
class Resolver {
 public:
  explicit Resolver(const Study& study) : study_(&study) {}

  std::string resolve(const StudyCell& cell) {
    if (!player_) std::filesystem::current_path(study_->base_folder);
    if (cell.setting.domain != built_.domain || !domain_) {
      with_origin(cell.domain_origin,
                  [&] { domain_.emplace(cell.setting.domain).model(study_->seed); });
    }
    if (cell.setting != built_ || !player_) {
      with_origin(
          fmt::format("{}{} on {}: ", cell.solver_origin, cell.setting.solver, cell.setting.domain),
          [&] { player_.emplace(cell.setting, study_->seed, *domain_); });
    }
    built_ = cell.setting;
    return to_line(player_->resolved(cell.budget));
  }

 private:
  const Study* study_;
  Setting built_;
  std::optional<Domain> domain_;
  std::optional<Player> player_;
};

Json sweep_of(const StudyCell& cell) {
  constexpr std::array kOwners = {"domain", "solver", "belief"};
  Json options = Json::array();
  for (const auto& [of, name, value] : cell.swept) {
    options.push_back(
        {{"of", kOwners[static_cast<std::size_t>(of)]}, {"name", name}, {"value", json_of(value)}});
  }
  return {{"domain_label", cell.unswept_domain_label},
          {"solver_label", cell.unswept_solver_label},
          {"options", options}};
}

}  // namespace

void require_few_cells(std::size_t count) {
  if (count <= kMaxCells) return;
  throw UsageError(fmt::format(
      "a study may have at most {} cells (domains x solvers x swept values x budgets x threads)",
      kMaxCells));
}

void with_origin(const std::string& origin, const std::function<void()>& action) {
  try {
    action();
  } catch (const UsageError& error) {
    throw UsageError(origin + error.what());
  }
}

void StudyCell::give_labels() {
  if (domain_label.empty()) domain_label = setting.domain;
  if (solver_label.empty()) solver_label = setting.solver;
}

std::string StudyCell::name() const {
  return fmt::format("{} on {} at {}{}", solver_label, domain_label, budget.text(),
                     setting.threads > 1 ? fmt::format(" with {} threads", setting.threads) : "");
}

void Study::add(StudyCell cell) {
  cell.give_labels();
  const Setting& setting = cell.setting;
  // These need no model, so a slip in the last cell is not kept waiting behind slow ones.
  if (setting.domain.contains(':')) {
    with_origin(cell.domain_origin, [&] { return Domain(setting.domain); });
  }
  with_origin(cell.solver_origin, [&] {
    Registry<SolverEntry>::configure(setting.solver);
    if (!setting.belief.empty()) Registry<BeliefEntry>::configure(setting.belief);
    const std::string effort = fmt::format("{} {}", cell.budget.text(), setting.threads);
    const std::string horizon = std::to_string(setting.horizon);
    if (!settings_.insert({setting.domain, setting.solver, setting.belief, horizon, effort})
             .second) {
      throw UsageError(fmt::format("{} is listed twice", cell.name()));
    }
    if (!labels_.insert({cell.domain_label, cell.solver_label, effort}).second) {
      throw UsageError(fmt::format("two cells would be shown as '{}'; give one a label of its own",
                                   cell.name()));
    }
    require_few_cells(cells_.size() + 1);
    episodes_ += cell.episodes;
    if (episodes_ > kMaxEpisodes) {
      throw UsageError(
          fmt::format("a study may have at most {} episodes over all its cells", kMaxEpisodes));
    }
  });
  cells_.push_back(std::move(cell));
}

Json resolve_cells(const Study& study) {
  Resolver resolver(study);
  ChildProcess child([&](const std::string& index, const ChildProcess::Pulse& /*pulse*/) {
    return resolver.resolve(study.cells()[std::stoul(index)]);
  });
  Json cells = Json::array();
  for (const StudyCell& cell : study.cells()) {
    Json resolved;
    try {
      resolved = Json::parse(child.ask(std::to_string(cells.size())));
    } catch (const UsageError&) {
      throw;
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(fmt::format("cannot set up {}: {}", cell.name(), error.what()));
    }
    resolved["pinned"] = !study.pinned_cpus.empty();
    const Setting& setting = cell.setting;
    cells.push_back({{"id", cells.size()},
                     {"domain", setting.domain},
                     {"solver", setting.solver},
                     {"belief", setting.belief.empty() ? Json() : Json(setting.belief)},
                     {"budget", cell.budget.text()},
                     {"threads", setting.threads},
                     {"horizon", setting.horizon == 0 ? Json() : Json(setting.horizon)},
                     {"episodes", cell.episodes},
                     {"domain_label", cell.domain_label},
                     {"solver_label", cell.solver_label},
                     {"resolved", resolved}});
    if (!cell.swept.empty()) cells.back()["sweep"] = sweep_of(cell);
    for (const auto& [name, level] : cell.marks) cells.back()["marks"][name] = level;
  }
  // As they will read back from the manifest, even if a path is not UTF-8.
  return Json::parse(to_line(cells));
}

}  // namespace fogbench
