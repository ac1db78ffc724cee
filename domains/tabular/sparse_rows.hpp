#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace fogbench {

// The nonzero entries of a vector, by rising index.
struct SparseView {
  std::span<const int> indices;
  std::span<const double> values;

  [[nodiscard]] std::size_t size() const { return indices.size(); }
  [[nodiscard]] bool empty() const { return indices.empty(); }

  [[nodiscard]] double at(int index) const {
    const auto found = std::ranges::lower_bound(indices, index);
    return found != indices.end() && *found == index ? values[found - indices.begin()] : 0.0;
  }

  // The product with a dense vector whose elements lie `stride` apart.
  [[nodiscard]] double dot(const double* dense, std::size_t stride = 1) const {
    double sum = 0;
    for (std::size_t k = 0; k < size(); ++k) sum += values[k] * dense[indices[k] * stride];
    return sum;
  }
};

struct SparseEntry {
  int index = 0;
  double value = 0;
};

// A matrix in compressed sparse rows, built a row at a time. Eigen can map the three arrays.
struct SparseRows {
  std::vector<int> starts = {0};
  std::vector<int> indices;
  std::vector<double> values;

  [[nodiscard]] std::size_t rows() const { return starts.size() - 1; }
  [[nodiscard]] std::size_t entries() const { return indices.size(); }

  [[nodiscard]] SparseView row(std::size_t index) const {
    const auto count = static_cast<std::size_t>(starts[index + 1] - starts[index]);
    return {{indices.data() + starts[index], count}, {values.data() + starts[index], count}};
  }

  // Indices must rise within a row.
  void add(int index, double value) {
    indices.push_back(index);
    values.push_back(value);
  }
  void end_row() { starts.push_back(static_cast<int>(indices.size())); }

  void add_row(SparseView row) {
    indices.insert(indices.end(), row.indices.begin(), row.indices.end());
    values.insert(values.end(), row.values.begin(), row.values.end());
    end_row();
  }

  // Adds a whole row from entries in any order, summing those that share an index.
  void add_unsorted_row(std::span<SparseEntry> row) {
    if (row.size() > 1) std::ranges::sort(row, {}, &SparseEntry::index);
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (k > 0 && row[k].index == indices.back()) {
        values.back() += row[k].value;
      } else {
        add(row[k].index, row[k].value);
      }
    }
    end_row();
  }

  void add_dense_row(std::span<const double> row) {
    for (std::size_t index = 0; index < row.size(); ++index) {
      if (row[index] != 0) add(static_cast<int>(index), row[index]);
    }
    end_row();
  }

  void clear() {
    starts.resize(1);
    indices.clear();
    values.clear();
  }
};

}  // namespace fogbench
