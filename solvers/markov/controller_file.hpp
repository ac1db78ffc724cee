#pragma once

// A saved controller is JSON with a format version; docs/memory.md gives the keys. Every later
// release must open every earlier version.

#include <string>

#include "fogbench/domains/tabular/files/source.hpp"
#include "fogbench/solvers/markov/controller.hpp"

namespace fogbench::markov {

std::string controller_text(const Controller& controller, const EmissionForm& form);

// Rows for signals that the form never shows are ignored. Throws a UsageError that names the file
// and the cause if it is damaged, is of a later version, or does not fit the form.
Controller read_controller(const std::string& name, const Source& source, const EmissionForm& form);
Controller load_controller(const std::string& file, const EmissionForm& form);

}  // namespace fogbench::markov
