#include "fogbench/domains/rocksample/tours.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace fogbench::rocksample {
namespace {

constexpr std::size_t kMostValues = std::size_t{1} << 23;
constexpr int kMostRocksInShare = 16;
constexpr int kMostBlocksAlong = 32;
constexpr float kPrize = 10;  // For a good rock, and for leaving.

// What is left of a prize that lies a walk away from the nearest cell of a square block.
struct Walks {
  const Field& field;
  bool paid_for_leaving;

  [[nodiscard]] float to(Point<> rock, Point<> corner, int side = 1) const {
    const auto along = [&](int goal, int low) {
      return std::abs(goal - std::clamp(goal, low, low + side - 1));
    };
    return after(along(rock.x, corner.x) + along(rock.y, corner.y));
  }
  [[nodiscard]] float leaving(Point<> corner, int side = 1) const {
    return paid_for_leaving ? kPrize * after(std::max(field.size - corner.x - side, 0)) : 0;
  }
  [[nodiscard]] float after(int steps) const {
    return static_cast<float>(std::pow(field.discount, steps));
  }
};

// By rock and then by set: the value of the best tour that starts by sampling the rock underfoot,
// or 0 if that rock is not in the set. This is Held and Karp's recursion.
std::vector<float> tours_from_rocks(std::span<const Point<>> rocks, const Walks& walks) {
  const std::size_t count = rocks.size();
  std::vector<float> hops;
  std::vector<float> exits;
  for (const Point<> from : rocks) {
    for (const Point<> to : rocks) hops.push_back(walks.to(to, from));
    exits.push_back(walks.leaving(from));
  }
  const float delay = walks.after(1);
  std::vector<float> tours(count << count);
  for (std::uint32_t set = 1; set < 1U << count; ++set) {
    for (std::uint32_t firsts = set; firsts != 0; firsts &= firsts - 1) {
      const std::size_t first = std::countr_zero(firsts);
      const std::uint32_t rest = set ^ (1U << first);
      float best = exits[first];
      for (std::uint32_t seconds = rest; seconds != 0; seconds &= seconds - 1) {
        const std::size_t second = std::countr_zero(seconds);
        best = std::max(best, hops[(first * count) + second] * tours[(second << count) | rest]);
      }
      tours[(first << count) | set] = kPrize + (delay * best);
    }
  }
  return tours;
}

}  // namespace

Tours::Tours(Field field, int first_member)
    : field_(std::move(field)), first_member_(first_member) {}

const Tours::Values& Tours::values() const {
  return values_->get([this] {
    Values table;
    while ((field_.rows() - 1) >> table.block_shift >= kMostBlocksAlong) ++table.block_shift;
    table.side = ((field_.rows() - 1) >> table.block_shift) + 1;
    table.shares = deal(std::size_t{table.side} * table.side);
    for (Share& share : table.shares) fill(share, table);
    return table;
  });
}

// The largest shares whose tables fit.
std::vector<Tours::Share> Tours::deal(std::size_t blocks) const {
  const int end = first_member_ + static_cast<int>(field_.rocks.size());
  for (int most = kMostRocksInShare;; --most) {
    std::vector<Share> shares;
    std::size_t values = 0;
    for (int member = first_member_; member < end || shares.empty();) {
      const int rocks = std::min({most, end - member, 32 - (member % 32)});
      shares.push_back({member, rocks});
      values += blocks << rocks;
      member += rocks;
    }
    if (values <= kMostValues) return shares;
  }
}

void Tours::fill(Share& share, const Values& grid) const {
  const auto rocks =
      std::span(field_.rocks).subspan(share.first_member - first_member_, share.rocks);
  const Walks walks{field_, share.first_member == first_member_};
  const std::vector<float> tours = tours_from_rocks(rocks, walks);
  const std::size_t sets = std::size_t{1} << share.rocks;
  const int side = 1 << grid.block_shift;
  share.values.resize(sets * grid.side * grid.side);
  for (std::uint32_t block = 0; block < grid.side * grid.side; ++block) {
    const Point<> corner{as_int(block % grid.side) * side, as_int(block / grid.side) * side};
    std::array<float, kMostRocksInShare> approaches{};
    std::ranges::transform(rocks, approaches.begin(),
                           [&](Point<> rock) { return walks.to(rock, corner, side); });
    const float leaving = walks.leaving(corner, side);
    for_each_pack<Vector>(sets, [&](std::size_t first, std::size_t count) {
      Real<Vector> best = leaving;
      for (std::size_t rock = 0; rock < rocks.size(); ++rock) {
        best = max(best, load<Vector>(&tours[(rock * sets) + first], count) * approaches[rock]);
      }
      store(best, &share.values[(block * sets) + first], count);
    });
  }
}

}  // namespace fogbench::rocksample
