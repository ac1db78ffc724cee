#include "fogbench/bench/study/study.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "fogbench/bench/study/child_process.hpp"
#include "fogbench/bench/study/limits.hpp"
#include "fogbench/kernels/error.hpp"

namespace fogbench {
namespace {

template <class Action>
void with_origin(const std::string& origin, Action action) {
  try {
    action();
  } catch (const UsageError& error) {
    throw UsageError(origin + error.what());
  }
}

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

}  // namespace

std::string StudyCell::name() const {
  return fmt::format("{} on {} at {}{}", solver_label, domain_label, budget.text(),
                     setting.threads > 1 ? fmt::format(" with {} threads", setting.threads) : "");
}

void Study::add(StudyCell cell) {
  if (cell.domain_label.empty()) cell.domain_label = cell.setting.domain;
  if (cell.solver_label.empty()) cell.solver_label = cell.setting.solver;
  // These need no model, so a slip in the last solver is not kept waiting behind slow ones.
  with_origin(cell.solver_origin, [&] {
    Registry<SolverEntry>::configure(cell.setting.solver);
    if (!cell.setting.belief.empty()) Registry<BeliefEntry>::configure(cell.setting.belief);
  });
  for (const StudyCell& other : cells_) {
    if (other.budget != cell.budget || other.setting.threads != cell.setting.threads) continue;
    if (other.setting == cell.setting) {
      throw UsageError(fmt::format("{}{} is listed twice", cell.solver_origin, cell.name()));
    }
    if (other.domain_label == cell.domain_label && other.solver_label == cell.solver_label) {
      throw UsageError(
          fmt::format("{}two cells would be shown as '{}'; give one a label of its own",
                      cell.solver_origin, cell.name()));
    }
  }
  if (cells_.size() == kMaxCells) {
    throw UsageError(fmt::format(
        "a study may have at most {} cells (domains x solvers x budgets x threads)", kMaxCells));
  }
  episodes_ += cell.episodes;
  if (episodes_ > kMaxEpisodes) {
    throw UsageError(
        fmt::format("a study may have at most {} episodes over all its cells", kMaxEpisodes));
  }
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
  }
  // As they will read back from the manifest, even if a path is not UTF-8.
  return Json::parse(to_line(cells));
}

}  // namespace fogbench
