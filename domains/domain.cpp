#include "fogbench/domains/domain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <filesystem>

#include "fogbench/domains/tabular/files/model_file.hpp"
#include "fogbench/domains/tabular/tabular_model.hpp"

namespace fogbench {
namespace {

std::shared_ptr<const Model> open_model_file(Options& options, Stream /*layout*/) {
  const Source source = Source::load(options.get<std::string>("path"));
  boost::crc_32_type checksum;
  checksum.process_bytes(source.text().data(), source.text().size());
  options.resolve("checksum", fmt::format("{:08x}", checksum.checksum()));
  return make_tabular_model(read_model(source));
}

// A registered name wins over a file, which ./NAME still reaches.
bool is_path(std::string_view text) {
  const std::string_view name = Spec(text).name;
  const auto has_name = [&](const DomainEntry* entry) { return entry->about.name == name; };
  if (std::ranges::any_of(Registry<DomainEntry>::entries(), has_name)) return false;
  std::error_code ignored;
  return name.find_first_of("./") != std::string_view::npos ||
         std::filesystem::is_regular_file(text, ignored);
}

// The whole text is the path, so that it may hold colons and commas.
Configured<DomainEntry> configure_file(std::string_view path) {
  static const DomainEntry kFile{
      .about = {.name = "file",
                .summary = "A .pomdp or POMDPX file",
                .options = {text_option("path", Auto(), "Where the file is"),
                            text_option("checksum", Auto(),
                                        "Tells results from an edited file apart")}},
      .make = open_model_file};
  Options options(kFile.about.name, kFile.about.options, "");
  options.resolve("path", std::string(path));
  return {&kFile, std::move(options)};
}

}  // namespace

Domain::Domain(std::string_view text)
    : configured_(is_path(text) ? configure_file(text) : Registry<DomainEntry>::configure(text)) {}

std::shared_ptr<const Model> Domain::model(std::uint64_t seed, std::uint64_t episode) {
  if (!model_ || model_->info().varies_by_episode) {
    model_ = configured_.entry->make(configured_.options,
                                     Stream::for_episode(seed, Purpose::kLayout, episode));
  }
  return model_;
}

}  // namespace fogbench
