// fogbench export: a domain's tabular form as a .pomdp file.

#include <nlohmann/json.hpp>
#include <sstream>

#include "fogbench/bench/cli/command.hpp"
#include "fogbench/bench/cli/out_file.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/files/model_file.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"

namespace fogbench {
namespace {

class ExportCommand final : public Command {
 public:
  void describe(Flags& flags) override {
    flags.domain(domain_);
    flags.text("--out", "FILE", out_, "The .pomdp file to write").required();
    flags.seed(seed_);
  }

  void run(const Output& output) override {
    const std::shared_ptr<const Model> model = Domain(domain_).model(seed_);
    const Tabular& table = model->tabulation().table();
    prepare_out_file(out_, domain_);
    const SparseRows starts = table.start_by_group();
    const auto is_partial = [&](int count) { return count > 0 && count < starts.starts.back(); };
    if (std::ranges::any_of(starts.starts, is_partial)) {
      tell("in this domain the agent sees part of its first state; a .pomdp file cannot say so");
    }
    std::ostringstream text;
    write_pomdp(table, text);
    replace_file(out_, text.view());
    output.print({{"file", out_},
                  {"states", table.states},
                  {"actions", table.actions},
                  {"bytes", text.view().size()}});
  }

 private:
  std::string domain_;
  std::string out_;
  std::uint64_t seed_ = 0;
};

const Registered<CommandEntry> kExport(
    command<ExportCommand>("export", "Writes a discrete domain as a .pomdp file"));

}  // namespace
}  // namespace fogbench
