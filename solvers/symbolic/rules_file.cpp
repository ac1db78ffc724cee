#include "fogbench/solvers/symbolic/rules_file.hpp"

#include <fmt/format.h>

#include <boost/crc.hpp>

namespace fogbench::symbolic {

OptionSpec checksum_option() {
  return text_option("checksum", Auto(), "Of the file of rules, which tells edited ones apart");
}

Source open_rules(Options& options, std::string_view option) {
  const auto& path = options.get<std::string>(option);
  Source source = Source::load(path);
  boost::crc_32_type checksum;
  checksum.process_bytes(source.text().data(), source.text().size());
  const std::string found = fmt::format("{:08x}", checksum.checksum());
  if (const auto& wanted = options.resolve("checksum", found); wanted != found) {
    throw UsageError(fmt::format("{} has the checksum {}, not {}", path, found, wanted));
  }
  return source;
}

const Relations& relations_of(const Model& model) {
  if (model.relations() == nullptr) {
    throw UsageError("rules need relational facts, and this domain gives none");
  }
  return *model.relations();
}

const Hunches& hunches_of(const Model& model) {
  const Hunches* const hunches = relations_of(model).hunches();
  if (hunches == nullptr || model.info().actions.count > 64) {
    throw UsageError(
        "macros need a domain that keeps hunches about its hidden facts and has up to 64 actions, "
        "such as rocksample or pocman; for this one, see 'learn relational' and pomcp's `policy`");
  }
  return *hunches;
}

}  // namespace fogbench::symbolic
