#pragma once

#include <cstddef>
#include <memory>

#include "fogbench/domains/relations.hpp"
#include "fogbench/domains/rocksample/field.hpp"

namespace fogbench::rocksample {

// For the states and histories of Rules<Words>.
template <std::size_t Words>
std::shared_ptr<const Relations> make_relations(const Field& field);

}  // namespace fogbench::rocksample
