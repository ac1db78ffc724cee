#pragma once

// What guides a search: a value and a policy for any belief. It is asked first and answers later,
// so that the questions of a wave, and of all searches that share it, are answered as one batch.

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "fogbench/kernels/columns.hpp"

namespace fogbench::learnt {

// Beliefs of equally weighted particles, each with its history.
struct Beliefs {
  ConstColumns states;     // Those of one belief lie together.
  ConstColumns histories;  // A lane for each belief.
  std::size_t particles = 0;
  std::size_t count = 0;
};

struct Appraisal {
  std::vector<float> values;  // By belief.
  std::vector<float> logits;  // By belief, then action. Those of illegal actions are ignored.
  bool pending = false;
};

// One thread uses it at a time.
class Guide {
 public:
  virtual ~Guide() = default;

  // Reads the beliefs at once. `appraisal` is pending, and must last, until the next answer.
  virtual void ask(const Beliefs& beliefs, Appraisal& appraisal) = 0;
  // Fills in every pending appraisal.
  virtual void answer() = 0;
};

// Called for each worker of a search.
using MakeGuide = std::function<std::shared_ptr<Guide>()>;

}  // namespace fogbench::learnt
