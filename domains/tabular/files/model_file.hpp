#pragma once

#include <ostream>

#include "fogbench/domains/tabular/files/source.hpp"
#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench {

// Both readers throw a UsageError that names the file, the line and the cause.
Tabular read_pomdp(const Source& source);  // Cassandra's format.
Tabular read_pomdpx(const Source& source);

// Tells the format by content, since XML has been published under the name .pomdp.
inline Tabular read_model(const Source& source) {
  return source.is_xml() ? read_pomdpx(source) : read_pomdp(source);
}

// Writes Cassandra's format, in which nothing is fully observed: where the table has several
// groups, each observation also tells the group of the state reached.
void write_pomdp(const Tabular& table, std::ostream& out);

}  // namespace fogbench
