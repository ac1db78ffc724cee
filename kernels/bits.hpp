#pragma once

#include <array>

#include "fogbench/kernels/lanes.hpp"
#include "fogbench/kernels/table.hpp"

namespace fogbench {

// The position of the set bit of `word` that has `rank` set bits below it.
// Only the lowest `width` bits may be set.
template <class L>
Int<L> nth_set_bit(Word<L> word, Int<L> rank, int width = 32) {
#if FOGBENCH_COUNTS_BY_TABLE
  // A count of bits is dear here, so this finds the byte from one, then the nibble, then the bit.
  if constexpr (L::kLanes > 1) {
    // By nibble, the positions of its set bits, in two bits each.
    static constexpr std::array<std::uint8_t, 16> kPositions = {0, 0,  1,  4,  2,  8,  9,  36,
                                                                3, 12, 13, 52, 14, 56, 57, 228};
    const Word<L> running = running_bits(word);
    Word<L> left = as_word(rank);
    const Word<L> passed = ((left * 0x01010101U + 0x80808080U - running) >> 7) & 0x010101U;
    Word<L> place = (passed * 0x08080800U) >> 24;
    left -= ((running << 8) >> place) & 0xffU;
    const Word<L> low = look_up_bytes(kNibbleBits, (word >> place) & 15U);
    const Mask<L> within = as_int(left) < as_int(low);
    left = select(within, left, left - low);
    place = select(within, place, place + 4U);
    const Word<L> positions = look_up_bytes(kPositions, (word >> place) & 15U);
    return as_int(place + ((positions >> ((left + left) & 7U)) & 3U));
  }
#endif
  Int<L> position = 0;
#pragma GCC unroll 5
  for (int half = 16; half >= 1; half /= 2) {
    if (half >= 4 && width <= half) continue;
    const Int<L> below = popcount(word & ((1U << half) - 1));
    const Mask<L> beyond = rank >= below;
    rank = select(beyond, rank - below, rank);
    word = select(beyond, word >> half, word);
    position = select(beyond, position + half, position);
  }
  return position;
}

// A set of the integers below 32 × Words, in each lane.
template <class L, std::size_t Words = 1>
struct Bits {
  static constexpr std::size_t kWords = Words;
  std::array<Word<L>, Words> words;

  // The set whose i-th word is word_at(i).
  template <class WordAt>
  static Bits from(WordAt word_at) {
    Bits result;
#pragma GCC unroll 8
    for (std::size_t index = 0; index < Words; ++index) result.words[index] = word_at(index);
    return result;
  }

  static Bits none() { return lowest(0U); }

  // The members below 32 are those of `word`, and there are no others.
  static Bits lowest(const Word<L>& word) {
    return from([&](std::size_t index) { return index == 0 ? word : Word<L>(0U); });
  }

  // The same set in every lane.
  static Bits everywhere(const Bits<Scalar, Words>& set) {
    return from([&](std::size_t index) { return Word<L>(set.words[index]); });
  }

  // {member}, or nothing if it is out of range.
  static Bits only(const Int<L>& member) {
    const Word<L> bit = Word<L>(1U) << as_word(member & 31);
    return from(
        [&](std::size_t index) { return select(member >> 5 == static_cast<int>(index), bit, 0U); });
  }

  // {0, ..., count - 1}.
  static Bits below(int count) {
    return from([&](std::size_t index) {
      const int here = std::clamp(count - (32 * static_cast<int>(index)), 0, 32);
      return Word<L>(static_cast<std::uint32_t>((std::uint64_t{1} << here) - 1));
    });
  }

  friend Bits operator&(const Bits& a, const Bits& b) {
    return from([&](std::size_t index) { return a.words[index] & b.words[index]; });
  }
  friend Bits operator|(const Bits& a, const Bits& b) {
    return from([&](std::size_t index) { return a.words[index] | b.words[index]; });
  }
  friend Bits operator^(const Bits& a, const Bits& b) {
    return from([&](std::size_t index) { return a.words[index] ^ b.words[index]; });
  }
  friend Bits operator~(const Bits& a) {
    return from([&](std::size_t index) { return ~a.words[index]; });
  }
  friend Bits select(const Mask<L>& condition, const Bits& yes, const Bits& no) {
    return from(
        [&](std::size_t index) { return select(condition, yes.words[index], no.words[index]); });
  }

  // This set in the lanes where `condition` holds, and nothing elsewhere.
  [[nodiscard]] Bits where(const Mask<L>& condition) const {
    return select(condition, *this, none());
  }

  [[nodiscard]] Mask<L> any() const {
    Word<L> merged = words[0];
    for (std::size_t index = 1; index < Words; ++index) merged |= words[index];
    return merged != 0U;
  }

  [[nodiscard]] Mask<L> contains(const Int<L>& member) const {
    return (*this & only(member)).any();
  }

  [[nodiscard]] Int<L> size() const {
    Int<L> total = popcount(words[0]);
    for (std::size_t index = 1; index < Words; ++index) total += popcount(words[index]);
    return total;
  }

  // The member with `rank` members below it. All members are less than `limit`.
  [[nodiscard]] Int<L> nth(Int<L> rank, int limit = 32 * Words) const {
    Word<L> word = words[0];
    Int<L> offset = 0;
#pragma GCC unroll 8
    for (std::size_t index = 1; index < Words; ++index) {
      const Int<L> here = popcount(word);
      const Mask<L> beyond = rank >= here;
      rank = select(beyond, rank - here, rank);
      word = select(beyond, words[index], word);
      offset = select(beyond, offset + 32, offset);
    }
    return offset + nth_set_bit<L>(word, rank, limit);
  }
};

// A Table whose entries are sets.
template <std::size_t Words>
class BitsTable {
 public:
  // The table of entry(0) to entry(size - 1), each a Bits<Scalar, Words>.
  template <class Entry>
  static BitsTable of(int size, Entry entry) {
    BitsTable table;
    for (std::size_t word = 0; word < Words; ++word) {
      table.words_[word] =
          Table<std::uint32_t>::of(size, [&](int index) { return entry(index).words[word]; });
    }
    return table;
  }

  template <class L>
  [[nodiscard]] Bits<L, Words> at(const Int<L>& index) const {
    return Bits<L, Words>::from([&](std::size_t word) { return words_[word][index]; });
  }

 private:
  std::array<Table<std::uint32_t>, Words> words_;
};

}  // namespace fogbench
