#pragma once

// A domain as objects, facts about them and verbs that act on them. Graph networks and learnt rules
// know a domain through this alone, so what they learn carries over to other sizes of it.
//
// A predicate or a verb has up to two arguments. Its tuples of objects are numbered with the last
// argument running fastest; with no argument there is one tuple.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fogbench/domains/model.hpp"

namespace fogbench {

struct ObjectKind {
  std::string name;
  std::size_t count = 0;
};
// A kind for each argument, as indices into Vocabulary::kinds.
using Arguments = std::vector<std::size_t>;

struct Predicate {
  std::string name;
  Arguments arguments = {};
  // A fact is true or false, unless it has these: then it is an integer, which learnt rules may
  // require to be at least one of them, or less than one. They rise.
  std::vector<int> marks = {};
  bool hidden = false;  // It depends on more than the agent knows.

  [[nodiscard]] bool numeric() const { return !marks.empty(); }
};

struct Verb {
  std::string name;
  Arguments arguments = {};
  // A plain verb's tuples are the model's actions, from this one on. Without it the verb is aimed:
  // which actions serve a tuple depends on the state, as in "go toward that rock".
  std::optional<Cell> first_action = std::nullopt;
  bool hidden = false;
  // A numeric predicate of its one argument. The less it is, the more that object's vote counts.
  std::optional<std::size_t> distance = std::nullopt;
};

// An object that the goal names.
struct Constant {
  std::string name;
  std::size_t kind = 0;
  std::size_t object = 0;
};

struct GroundFact {
  std::size_t predicate = 0;
  std::size_t tuple = 0;
};

struct Vocabulary {
  std::string task;  // The same at every size, and another for another goal.
  std::vector<ObjectKind> kinds;
  std::vector<Predicate> predicates;
  std::vector<Verb> verbs;
  std::vector<Constant> constants = {};
  std::vector<GroundFact> subgoals = {};  // Making one of them true is progress.
  std::string teacher = {};               // Rules that play well, in the syntax of a rules file.

  [[nodiscard]] std::size_t tuples(const Arguments& arguments) const {
    std::size_t count = 1;
    for (const std::size_t kind : arguments) count *= kinds[kind].count;
    return count;
  }
  // The object at one place of a tuple.
  [[nodiscard]] std::size_t object(const Arguments& arguments, std::size_t tuple,
                                   std::size_t place) const {
    const std::size_t last = kinds[arguments.back()].count;
    return place + 1 == arguments.size() ? tuple % last : tuple / last;
  }
};

// The agent's running estimate of the hidden facts, cheap enough to carry through rollouts, and the
// facts as sets. It covers the facts with no argument, and those about the objects of one plain
// verb, its subject. A set of those objects is given as the set of the actions on them.
class Hunches {
 public:
  virtual ~Hunches() = default;

  [[nodiscard]] virtual std::size_t subject() const = 0;
  [[nodiscard]] virtual std::size_t width() const = 0;

  // From the equally weighted particles of a belief.
  virtual void start(ConstColumns particles, std::size_t count, std::span<Cell> hunch) const = 0;

  // As Model::remember.
  virtual void update(Columns hunches, ConstColumns visible, ConstColumns actions,
                      ConstColumns observations, std::size_t count) const = 0;

  // The objects whose fact is at least `threshold`: its value, 1 for true or, if it is hidden, its
  // chance in percent. A fact with no argument gives all or none. Other bits are unspecified.
  virtual void at_least(std::size_t predicate, int threshold, const Known& known,
                        ConstColumns hunches, Columns sets, std::size_t count) const = 0;

  // Whether its objects lie at a distance. If so, `keep_nearest` leaves one member in each set that
  // has any.
  [[nodiscard]] virtual bool has_nearest() const { return false; }
  virtual void keep_nearest(ConstColumns /*visible*/, Columns /*sets*/,
                            std::size_t /*count*/) const {}
};

// Each call handles `count` lanes, and may be made from many threads at once.
class Relations {
 public:
  virtual ~Relations() = default;

  [[nodiscard]] virtual const Vocabulary& vocabulary() const = 0;

  // A column for each tuple: the integer, or 1 for true and 0 for false.
  virtual void facts(std::size_t predicate, ConstColumns states, ConstColumns histories,
                     Columns values, std::size_t count) const = 0;

  // For an aimed verb, a column for each tuple: the set of the actions that serve it, all below 32.
  virtual void aims(std::size_t /*verb*/, ConstColumns /*states*/, ConstColumns /*histories*/,
                    Columns /*sets*/, std::size_t /*count*/) const {}

  // Null if the domain keeps none.
  [[nodiscard]] virtual const Hunches* hunches() const { return nullptr; }
};

}  // namespace fogbench
