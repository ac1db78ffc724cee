#pragma once

#include <memory>
#include <vector>

#include "fogbench/domains/rocksample/field.hpp"
#include "fogbench/domains/tabular/lazy.hpp"
#include "fogbench/kernels/bits.hpp"

namespace fogbench::rocksample {

// What a rover earns on its best tour of the good rocks and then to the exit: the MDP value.
//
// It is exact while one table of cells × sets of rocks fits in 32 MB, as that of (15,15) does.
// Past that it is an upper bound on the MDP value, by two relaxations. The rocks are dealt to
// several rovers, which all start from the cell and of which one is paid for leaving; and on a grid
// wider than 32, a rover may start anywhere in a block of cells.
class Tours {
 public:
  // In a set of rocks, rock i is member first_member + i. The table is built on first use.
  Tours(Field field, int first_member);

  // Safe, though meaningless, for a rover that is off the grid.
  template <class L, std::size_t Words>
  Real<L> value(const Point<L>& rover, const Bits<L, Words>& good) const {
    const Values& table = values();
    const auto block_of = [&](const Int<L>& coordinate) {
      return min(as_word(coordinate) >> table.block_shift, table.side - 1);
    };
    const Word<L> block = block_of(rover.y) * table.side + block_of(rover.x);
    Real<L> total = 0.0F;
    for (const Share& share : table.shares) {
      const Word<L> word = good.words[Words == 1 ? 0 : share.first_member / 32];
      const Word<L> rocks = (word >> (share.first_member % 32)) & ((1U << share.rocks) - 1);
      total += gather(share.values.data(), as_int((block << share.rocks) | rocks));
    }
    return total;
  }

 private:
  // One rover's rocks, which lie side by side in one word of a set.
  struct Share {
    int first_member = 0;
    int rocks = 0;
    AlignedVector<float> values = {};  // By block, then by the set of those rocks that are good.
  };
  struct Values {
    int block_shift = 0;
    std::uint32_t side = 0;  // Blocks along the grid.
    std::vector<Share> shares;
  };

  [[nodiscard]] const Values& values() const;
  [[nodiscard]] std::vector<Share> deal(std::size_t blocks) const;
  void fill(Share& share, const Values& grid) const;

  Field field_;
  int first_member_;
  std::shared_ptr<Lazy<Values>> values_ = std::make_shared<Lazy<Values>>();
};

}  // namespace fogbench::rocksample
