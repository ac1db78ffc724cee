#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "fogbench/domains/tabular/files/source.hpp"
#include "fogbench/domains/tabular/files/variable.hpp"
#include "fogbench/domains/tabular/sparse_rows.hpp"

namespace fogbench {

// A row may be this far from summing to 1; it is then rescaled.
inline constexpr double kRowSumTolerance = 1e-4;

// The distribution of one variable given its parents, as a file's statements leave it.
//
// A row is a linked list of edits, newest first, and rows with the same past share their list.
// So a wildcard costs one integer for each row that it covers, and nothing for each column.
class Conditional {
 public:
  // `title` names the table in messages and `offset` is where it stands. The variables outlive it.
  Conditional(std::span<const Variable> variables, std::vector<int> parents, int child,
              std::string title, std::size_t offset);

  [[nodiscard]] const std::vector<int>& parents() const { return parents_; }
  [[nodiscard]] int child() const { return child_; }
  [[nodiscard]] std::size_t offset() const { return offset_; }

  // The pattern has a token for each parent, then one for the child. Throws a UsageError.
  void write(const Statement& statement);

  // Ends the writing, and returns the mean number of nonzeros in a row.
  double finish();

  // The row for these values of the parents. It is empty if it does not sum to 1.
  [[nodiscard]] SparseView row(Assignment values) const {
    return rows_.row(row_of_edit_[heads_[index_.of(values)]]);
  }
  [[noreturn]] void report_bad_row(Assignment values, const Source& source) const;

 private:
  struct Edit {
    int earlier = 0;
    int column = Statement::kAll;  // An edit of all columns ends its list.
    double value = 0;
    std::size_t offset = 0;
  };

  int add_edit(const Edit& edit);
  int add_whole_row(const Statement& statement, std::size_t block);
  [[nodiscard]] double number(const Statement& statement, std::size_t index) const;
  void check(const Statement& statement, double blocks) const;
  // Lists the nonzeros that a list of edits leaves, and returns the number of edits.
  std::size_t resolve(int head, std::vector<SparseEntry>& entries) const;
  void spend(std::size_t steps);

  std::span<const Variable> variables_;
  std::vector<int> parents_;
  int child_;
  int columns_;
  std::string title_;
  std::size_t offset_;
  JointIndex index_;
  std::vector<Edit> edits_;  // The first is the row of zeros.
  std::vector<int> heads_;   // Each row's newest edit.
  std::size_t steps_ = 0;
  std::vector<int> row_of_edit_;
  SparseRows rows_;
};

}  // namespace fogbench
