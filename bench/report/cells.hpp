#pragma once

// Reading and grouping the cells of a summary.

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/bench/study/statistics.hpp"

namespace fogbench {

std::string text_in(const Json& object, const char* key);
// NaN for null.
double number_in(const Json& object, const char* key);

// As the keys mean, stderr, ci95_low and ci95_high, and back.
Json json_of(const Estimate& estimate);
Estimate estimate_in(const Json& object);

// Two, or as many as the standard error needs to show.
int decimals_for(const Estimate& estimate);
// Such as "1.40 [1.25, 1.50]".
std::string estimate_text(const Estimate& estimate);

// Places in the list of cells.
using CellGroup = std::vector<std::size_t>;

// The cells that share a key, in the order of first appearance.
std::vector<CellGroup> group_cells(const Json& cells,
                                   const std::function<std::string(const Json&)>& key);

// The same for cells whose episodes meet the same worlds for as long, and so can be paired.
std::string worlds_of(const Json& cell);

// Its solver's label and, if it has several, its threads.
std::string contender_of(const Json& cell);

// Whether the user means this cell by `name`: the label or the text of its "domain" or "solver".
bool is_named(const Json& cell, const std::string& part, std::string_view name);

// Throws a UsageError that lists the labels, unless some cell is named so.
void require_named(const Json& cells, const std::string& part, std::string_view name);

// The measures that tables show, sorted. A name that ends in ']' is one point of a series.
std::vector<std::string> measure_names(const Json& cells);
bool has_series(const Json& cells);

}  // namespace fogbench
