#pragma once

#include <memory>

#include "fogbench/domains/relations.hpp"

namespace fogbench::pocman {

std::shared_ptr<const Relations> make_relations();

}  // namespace fogbench::pocman
