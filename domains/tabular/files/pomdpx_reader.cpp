// POMDPX: variables, and a table for each of them, in XML.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "fogbench/domains/tabular/files/factored.hpp"
#include "fogbench/domains/tabular/files/model_file.hpp"
#include "fogbench/domains/tabular/files/xml.hpp"

namespace fogbench {
namespace {

using Role = Variable::Role;
using Node = pugi::xml_node;

// More variables than this can stay within the limits of a table only by having one value.
constexpr std::size_t kMaxVariables = 256;

class PomdpxReader {
 public:
  explicit PomdpxReader(const Source& source) : source_(&source), xml_(source, "pomdpx") {}

  Tabular read() && {
    const Node root = xml_.root();
    xml_.allow_only(root, {"Description", "Discount", "Variable", "InitialStateBelief",
                           "StateTransitionFunction", "ObsFunction", "RewardFunction"});
    const Node discount = xml_.only(root, "Discount");
    model_.discount = read_real(xml_.word(discount)).value_or(-1);
    if (model_.discount < 0 || model_.discount > 1) {
      xml_.fail(discount,
                fmt::format("expected a discount from 0 to 1; got {}", quote(xml_.word(discount))));
    }
    read_variables(xml_.only(root, "Variable"));
    model_.start = read_section("InitialStateBelief", Role::kState, {Role::kState});
    model_.transitions = read_section("StateTransitionFunction", Role::kNextState,
                                      {Role::kAction, Role::kState, Role::kNextState});
    model_.emissions = read_section("ObsFunction", Role::kObservation,
                                    {Role::kAction, Role::kNextState, Role::kObservation});
    for (const Node section : root.children("RewardFunction")) {
      xml_.allow_only(section, {"Func"});
      for (const Node function : section.children("Func")) read_reward(function);
    }
    return flatten(model_, *source_);
  }

 private:
  template <class Work>
  void blame(Node node, Work work) const {
    source_->blame(Xml::offset(node), work);
  }

  void read_variables(Node list) {
    xml_.allow_only(list, {"StateVar", "ObsVar", "ActionVar", "RewardVar"});
    for (const Node node : list.children("StateVar")) {
      declare(node, "vnamePrev", Role::kState, "s");
      declare(node, "vnameCurr", Role::kNextState, "s");
    }
    for (const Node node : list.children("ObsVar")) declare(node, "vname", Role::kObservation, "o");
    for (const Node node : list.children("ActionVar")) declare(node, "vname", Role::kAction, "a");
    for (const char* needed : {"StateVar", "ActionVar"}) {
      if (list.child(needed).empty())
        xml_.fail(list, fmt::format("<Variable> has no <{}>", needed));
    }
  }

  [[nodiscard]] bool is_fully_observed(Node node) const {
    if (node.attribute("fullyObs").empty()) return false;
    const std::string_view flag = xml_.attribute(node, "fullyObs");
    if (flag == "true" || flag == "1") return true;
    if (flag == "false" || flag == "0") return false;
    xml_.fail(node, fmt::format("fullyObs must be true or false; got {}", quote(flag)));
  }

  void declare(Node node, const char* attribute, Role role, const char* prefix) {
    const std::string_view name = xml_.attribute(node, attribute);
    if (!indices_.emplace(name, model_.variables.size()).second) {
      xml_.fail(node, fmt::format("the variable {} is declared twice", quote(name)));
    }
    if (indices_.size() > kMaxVariables) {
      xml_.fail(node, fmt::format("the limit is {} variable names", kMaxVariables));
    }
    Variable variable(quote(name), role);
    variable.fully_observed = is_fully_observed(node);
    const bool counted = !node.child("NumValues").empty();
    const Node values = xml_.only(node, counted ? "NumValues" : "ValueEnum");
    blame(values, [&] {
      const double count = counted ? read_whole(xml_.word(values)).value_or(0)
                                   : static_cast<double>(xml_.words(values).size());
      if (count == 0) throw UsageError("a variable needs a whole number of values, at least 1");
      const auto size = [&](Role other) {
        return model_.joint(other).count() * (other == role ? count : 1);
      };
      check_table_size(size(Role::kState), size(Role::kAction), size(Role::kObservation));
      if (counted) {
        variable.number_values(static_cast<int>(count), prefix);
      } else {
        for (const std::string_view value : xml_.words(values)) variable.add_value(value);
      }
    });
    model_.variables.push_back(std::move(variable));
  }

  [[nodiscard]] int find(Node node, std::string_view name,
                         std::initializer_list<Role> roles) const {
    const auto found = indices_.find(name);
    if (found == indices_.end())
      xml_.fail(node, fmt::format("no variable is named {}", quote(name)));
    if (!std::ranges::contains(roles, model_.variables[found->second].role)) {
      xml_.fail(node, fmt::format("{} cannot be a <{}> in <{}>", quote(name), node.name(),
                                  node.parent().parent().name()));
    }
    return found->second;
  }

  [[nodiscard]] std::vector<int> read_parents(Node table, std::initializer_list<Role> roles) const {
    xml_.allow_only(table, {"Var", "Parent", "Parameter"});
    const Node node = xml_.only(table, "Parent");
    std::vector<int> parents;
    for (const std::string_view name : xml_.words(node)) {
      if (name == "null") continue;
      parents.push_back(find(node, name, roles));
      if (std::ranges::count(parents, parents.back()) > 1) {
        xml_.fail(node, fmt::format("the parent {} is listed twice", quote(name)));
      }
    }
    return parents;
  }

  [[nodiscard]] std::vector<int> read_pattern(Node instance, const std::vector<int>& axes) const {
    const std::vector<std::string_view> tokens = xml_.words(instance);
    if (tokens.size() != axes.size()) {
      xml_.fail(instance,
                fmt::format("<Instance> needs {} values, and has {}", axes.size(), tokens.size()));
    }
    std::vector<int> pattern(axes.size(), Statement::kAll);
    for (std::size_t k = 0; k < axes.size(); ++k) {
      if (tokens[k] == "*") continue;
      const Variable& variable = model_.variables[axes[k]];
      const std::optional<int> value =
          tokens[k] == "-" ? Statement::kEach : variable.find(tokens[k]);
      if (!value)
        xml_.fail(instance, fmt::format("{} has no value {}", variable.name, quote(tokens[k])));
      pattern[k] = *value;
    }
    return pattern;
  }

  template <class Target>
  void read_entries(Node table, const std::vector<int>& axes, Target& target) const {
    constexpr bool kProbabilities = std::is_same_v<Target, Conditional>;
    const Node parameter = xml_.only(table, "Parameter");
    if (!parameter.attribute("type").empty() && xml_.attribute(parameter, "type") != "TBL") {
      xml_.fail(parameter, "only parameters of type TBL are read, not decision diagrams (DD)");
    }
    xml_.allow_only(parameter, {"Entry"});
    for (const Node entry : parameter.children("Entry")) {
      const Node numbers = xml_.only(entry, kProbabilities ? "ProbTable" : "ValueTable");
      Statement statement{.pattern = read_pattern(xml_.only(entry, "Instance"), axes),
                          .offset = Xml::offset(numbers)};
      const std::vector<std::string_view> words = xml_.words(numbers);
      const std::string_view keyword = kProbabilities && words.size() == 1 ? words.front() : "";
      if (keyword == "uniform") {
        statement.fill = Statement::Fill::kUniform;
      } else if (keyword == "identity") {
        statement.fill = Statement::Fill::kIdentity;
      } else {
        statement.numbers = xml_.numbers(numbers);
      }
      blame(numbers, [&] { target.write(statement); });
    }
  }

  std::vector<Conditional> read_section(const char* name, Role role,
                                        std::initializer_list<Role> parent_roles) {
    std::vector<Conditional> tables;
    const JointIndex children = model_.joint(role);
    if (children.digits().empty() && xml_.root().child(name).first_child().empty()) return tables;
    const Node section = xml_.only(xml_.root(), name);
    xml_.allow_only(section, {"CondProb"});
    const auto has_table = [&](int child) {
      return std::ranges::contains(tables, child, &Conditional::child);
    };
    for (const Node node : section.children("CondProb")) {
      const Node var = xml_.only(node, "Var");
      const int child = find(var, xml_.word(var), {role});
      const std::string& title = model_.variables[child].name;
      if (has_table(child)) xml_.fail(var, fmt::format("{} has a second table", title));
      std::vector<int> axes = read_parents(node, parent_roles);
      if (std::ranges::contains(axes, child))
        xml_.fail(var, fmt::format("{} is its own parent", title));
      blame(node, [&] {
        rows_ += JointIndex(model_.variables, axes).count();
        check_table_entries(rows_);
        tables.emplace_back(model_.variables, axes, child, title, Xml::offset(node));
      });
      axes.push_back(child);
      read_entries(node, axes, tables.back());
    }
    for (const auto& digit : children.digits()) {
      if (has_table(digit.variable)) continue;
      xml_.fail(section, fmt::format("<{}> has no table for {}", name,
                                     model_.variables[digit.variable].name));
    }
    return tables;
  }

  void read_reward(Node node) {
    const std::vector<int> axes =
        read_parents(node, {Role::kAction, Role::kState, Role::kNextState, Role::kObservation});
    blame(node, [&] { model_.rewards.emplace_back(model_.variables, axes); });
    read_entries(node, axes, model_.rewards.back());
  }

  const Source* source_;
  Xml xml_;
  FactoredModel model_;
  std::map<std::string_view, int> indices_;
  double rows_ = 0;  // In all the conditional tables.
};

}  // namespace

Tabular read_pomdpx(const Source& source) { return PomdpxReader(source).read(); }

}  // namespace fogbench
