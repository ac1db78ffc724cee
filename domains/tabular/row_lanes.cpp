#include "fogbench/domains/tabular/row_lanes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace fogbench {
namespace {

std::size_t longest_row(const SparseRows& rows) {
  std::size_t longest = 0;
  for (std::size_t index = 0; index < rows.rows(); ++index)
    longest = std::max(longest, rows.row(index).size());
  return longest;
}

bool may_pad(const SparseRows& rows, std::size_t width) {
  return rows.rows() * width <= std::max<std::size_t>(2 * rows.entries(), 1 << 18);
}

// Vose's construction: each slot that is short of an equal share is topped up from one with more.
class AliasBuilder {
 public:
  void add_row(SparseView row, std::size_t slots) {
    const std::size_t first = keep.size();
    shares_.assign(slots, 0);
    short_.clear();
    full_.clear();
    for (std::size_t k = 0; k < slots; ++k) {
      if (k < row.size()) shares_[k] = row.values[k] * static_cast<double>(slots);
      (shares_[k] < 1 ? short_ : full_).push_back(k);
      keep.push_back(1);
      columns.insert(columns.end(), 2, row.indices[std::min(k, row.size() - 1)]);
    }
    while (!short_.empty() && !full_.empty()) {
      const std::size_t taker = short_.back();
      const std::size_t giver = full_.back();
      short_.pop_back();
      keep[first + taker] = static_cast<float>(shares_[taker]);
      columns[(2 * (first + taker)) + 1] = row.indices[giver];
      shares_[giver] -= 1 - shares_[taker];
      if (shares_[giver] < 1) {
        full_.pop_back();
        short_.push_back(giver);
      }
    }
  }

  std::vector<float> keep;
  std::vector<std::int32_t> columns;

 private:
  std::vector<double> shares_;
  std::vector<std::size_t> short_;
  std::vector<std::size_t> full_;
};

}  // namespace

RowSampler::RowSampler(const SparseRows& rows, const std::function<std::int32_t(int)>& label) {
  const std::size_t longest = longest_row(rows);
  if (may_pad(rows, longest)) {
    width_ = static_cast<int>(longest);
  } else {
    starts_ = Table<std::int32_t>(rows.starts);
  }
  AliasBuilder builder;
  for (std::size_t index = 0; width_ != 1 && index < rows.rows(); ++index) {
    builder.add_row(rows.row(index), width_ > 0 ? longest : rows.row(index).size());
  }
  keep_ = Table<float>(builder.keep);
  const std::vector<std::int32_t>& columns = width_ == 1 ? rows.indices : builder.columns;
  labels_ = Table<std::int32_t>::of(static_cast<int>(columns.size()),
                                    [&](int k) { return label(columns[k]); });
}

RowLogarithms::RowLogarithms(const SparseRows& rows, int columns) {
  const auto logarithm = [](double value) { return value > 0 ? std::log(value) : -kInfinity; };
  if (may_pad(rows, columns)) {
    dense_columns_ = columns;
    logarithms_ = Table<float>::of(static_cast<int>(rows.rows()) * columns, [&](int k) {
      return logarithm(rows.row(k / columns).at(k % columns));
    });
    return;
  }
  first_stride_ = static_cast<int>(std::bit_floor(longest_row(rows) - 1));
  starts_ = Table<std::int32_t>(rows.starts);
  columns_ = Table<std::int32_t>(rows.indices);
  logarithms_ = Table<float>::of(static_cast<int>(rows.entries()),
                                 [&](int k) { return logarithm(rows.values[k]); });
}

}  // namespace fogbench
