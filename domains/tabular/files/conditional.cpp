#include "fogbench/domains/tabular/files/conditional.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "fogbench/domains/tabular/tabular.hpp"

namespace fogbench {
namespace {

// Bounds the time that statements which override each other can take: a few seconds.
constexpr std::size_t kMaxSteps = std::size_t{1} << 29;

double sum_of(const std::vector<SparseEntry>& entries) {
  double sum = 0;
  for (const SparseEntry& entry : entries) sum += entry.value;
  return sum;
}

}  // namespace

Conditional::Conditional(std::span<const Variable> variables, std::vector<int> parents, int child,
                         std::string title, std::size_t offset)
    : variables_(variables),
      parents_(std::move(parents)),
      child_(child),
      columns_(variables[child].size()),
      title_(std::move(title)),
      offset_(offset),
      index_(variables, parents_),
      edits_{{.offset = offset}} {
  check_table_entries(index_.count());
  heads_.resize(static_cast<std::size_t>(index_.count()));
}

void Conditional::spend(std::size_t steps) {
  steps_ += steps;
  if (steps_ > kMaxSteps) {
    throw UsageError(
        fmt::format("the entries of {} make more than {} edits to its rows, which is the limit",
                    title_, kMaxSteps));
  }
}

int Conditional::add_edit(const Edit& edit) {
  check_table_entries(static_cast<double>(edits_.size()));
  edits_.push_back(edit);
  return static_cast<int>(edits_.size()) - 1;
}

double Conditional::number(const Statement& statement, std::size_t index) const {
  return statement.fill == Statement::Fill::kUniform ? 1.0 / columns_ : statement.numbers[index];
}

void Conditional::check(const Statement& statement, double blocks) const {
  const bool each_column = statement.pattern.back() == Statement::kEach;
  if (statement.fill == Statement::Fill::kIdentity && (!each_column || blocks != columns_)) {
    throw UsageError("identity needs a square matrix");
  }
  if (statement.fill != Statement::Fill::kNumbers) return;
  statement.expect_numbers(blocks * (each_column ? columns_ : 1));
  for (const double value : statement.numbers) {
    if (value < 0) throw UsageError(fmt::format("the probability {} is negative", value));
  }
}

int Conditional::add_whole_row(const Statement& statement, std::size_t block) {
  if (statement.fill == Statement::Fill::kIdentity) {
    return add_edit({0, static_cast<int>(block), 1, statement.offset});
  }
  if (statement.fill == Statement::Fill::kUniform || statement.pattern.back() == Statement::kAll) {
    return add_edit({0, Statement::kAll, number(statement, block), statement.offset});
  }
  int head = add_edit({.offset = statement.offset});
  for (int column = 0; column < columns_; ++column) {
    const double value = statement.numbers[(block * columns_) + column];
    if (value != 0) head = add_edit({head, column, value, statement.offset});
  }
  return head;
}

void Conditional::write(const Statement& statement) {
  const JointIndex covered(variables_, statement.select(parents_, Statement::is_free));
  const JointIndex blocks(variables_, statement.select(parents_, Statement::is_each));
  check(statement, blocks.count());
  spend(static_cast<std::size_t>(covered.count()));

  std::vector<int> values(variables_.size());
  statement.assign_first(parents_, values);
  const int column = statement.pattern.back();
  // The edit last made for each block of numbers, which further rows may share.
  std::vector<int> made(static_cast<std::size_t>(blocks.count()));
  for (bool more = true; more; more = covered.advance(values)) {
    int& head = heads_[index_.of(values)];
    const std::size_t block = blocks.of(values);
    int& edit = made[block];
    if (Statement::is_free(column)) {
      if (edit == 0) edit = add_whole_row(statement, block);
    } else if (edit == 0 || edits_[edit].earlier != head) {
      edit = add_edit({head, column, number(statement, block), statement.offset});
    }
    head = edit;
  }
}

std::size_t Conditional::resolve(int head, std::vector<SparseEntry>& entries) const {
  entries.clear();
  for (; edits_[head].column != Statement::kAll; head = edits_[head].earlier) {
    entries.push_back({edits_[head].column, edits_[head].value});
  }
  if (const double background = edits_[head].value; background != 0) {
    for (int column = 0; column < columns_; ++column) entries.push_back({column, background});
  }
  const std::size_t edits = entries.size();
  // A stable sort leaves the newest edit of each column first, and that is the one kept.
  std::ranges::stable_sort(entries, {}, &SparseEntry::index);
  entries.erase(std::ranges::unique(entries, {}, &SparseEntry::index).begin(), entries.end());
  std::erase_if(entries, [](const SparseEntry& entry) { return entry.value == 0; });
  return edits;
}

double Conditional::finish() {
  row_of_edit_.assign(edits_.size(), -1);
  std::vector<SparseEntry> entries;
  double nonzeros = 0;
  for (const int head : heads_) {
    if (row_of_edit_[head] < 0) {
      spend(resolve(head, entries));
      row_of_edit_[head] = static_cast<int>(rows_.rows());
      if (const double sum = sum_of(entries); std::abs(sum - 1) <= kRowSumTolerance * (1 + 1e-9)) {
        for (const SparseEntry& entry : entries) rows_.add(entry.index, entry.value / sum);
      }
      rows_.end_row();
      check_table_entries(static_cast<double>(rows_.entries()));
    }
    nonzeros += static_cast<double>(rows_.row(row_of_edit_[head]).size());
  }
  return nonzeros / static_cast<double>(heads_.size());
}

void Conditional::report_bad_row(Assignment values, const Source& source) const {
  std::vector<std::string> given;
  given.reserve(parents_.size());
  for (const int parent : parents_) {
    const Variable& variable = variables_[parent];
    given.push_back(
        fmt::format("{} {}", variable.name, quote(variable.value_name(values[parent]))));
  }
  const std::string name =
      given.empty() ? title_ : fmt::format("the row of {} for {}", title_, fmt::join(given, ", "));
  const int head = heads_[index_.of(values)];
  if (head == 0)
    source.fail(offset_, fmt::format("{} is never given, so it sums to 0, not 1", name));
  std::vector<SparseEntry> entries;
  resolve(head, entries);
  source.fail(edits_[head].offset, fmt::format("{} sums to {:.8g}, not 1", name, sum_of(entries)));
}

}  // namespace fogbench
