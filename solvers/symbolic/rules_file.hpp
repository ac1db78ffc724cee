#pragma once

#include <string_view>

#include "fogbench/domains/options.hpp"
#include "fogbench/domains/relations.hpp"
#include "fogbench/domains/tabular/files/source.hpp"

namespace fogbench::symbolic {

OptionSpec checksum_option();

// The file that this option names. Its checksum goes into the options, so that results from edited
// rules are told apart.
Source open_rules(Options& options, std::string_view option);

// Each throws a UsageError if the domain has none.
const Relations& relations_of(const Model& model);
const Hunches& hunches_of(const Model& model);

}  // namespace fogbench::symbolic
