// Positions and the links between them, within a cap on memory.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "proof/leaves.hpp"
#include "search/transposition_table.hpp"

namespace gamechest::search {

// While one thread adds positions, others may look them up. `make_room` and `prune` run alone.
template <SearchTraits T>
class PositionGraph {
 public:
  using State = typename T::State;
  using Index = std::uint32_t;

  static constexpr Index kNone = 0, kRoot = 1;

  struct Node {
    State state;
    float cost;  // The work that is left.
    float done;
    Index first_link;
    Index owner;         // The position that queued it.
    std::uint32_t pass;  // The last in which it was queued.
    std::uint16_t links;
    std::uint16_t choice;  // Among the links.
    std::int16_t guess;    // As in `Price`.
    std::uint16_t plies;   // Of a forced win: the longest of its lines that are proven.
    std::uint16_t depth;   // In the last pass.
    std::uint8_t updates;
    bool holder_moves;
  };

  explicit PositionGraph(MemoryShare memory)
      : allowance_(memory.budget),
        nodes_(std::min<std::size_t>(memory.bytes / kBytesPerNode, 1 << 29), 0),
        links_(nodes_.size() * kLinksPerNode, 0),
        places_(std::bit_ceil(nodes_.size() + nodes_.size() / 4 + 2), kFirstPlaces),
        index_bits_(Index(std::bit_ceil(nodes_.size()) - 1)) {}

  Index size() const { return size_; }
  Node& operator[](Index index) { return nodes_[index]; }
  std::span<Index> links(Index index) {
    return {&links_[nodes_[index].first_link], nodes_[index].links};
  }

  // For a walk that comes to these two positions soon, the first sooner.
  void prefetch_links(Index soon, Index later) {
    for (const Index link : links(soon)) __builtin_prefetch(&nodes_[link]);
    __builtin_prefetch(&links_[nodes_[later].first_link]);
  }

  std::size_t bytes() const { return allowance_.bytes(); }

  // For the moves of one more position.
  bool has_room() const { return !is_full() && !is_crowded(); }

  // The same, once it has taken what it may.
  bool make_room(T& traits) {
    while (is_full()) {
      const std::size_t more = std::min({room_ + room_ / 4 + kMostMoves, nodes_.size(),
                                         links_.size() / kLinksPerNode, places_.size() / 8 * 7});
      if (more == room_ || !allowance_.grow_to(more * kBytesPerNode)) return false;
      // The places double once half are taken, so a node has up to four.
      if (!nodes_.commit(more) || !links_.commit(more * kLinksPerNode) || !places_.commit(4 * more))
        return false;
      room_ = more;
    }
    if (!is_crowded()) return true;
    while (is_crowded()) places_used_ *= 2;
    rehash(traits);
    return true;
  }

  void prefetch(const typename T::Key& key) const { __builtin_prefetch(&place(hash_of(key))); }

  // The second step, once `prefetch` has had time. False if the position is surely absent.
  bool prefetch_node(const typename T::Key& key) const {
    const auto is_taken = [&](Index index) { return __builtin_prefetch(&nodes_[index]), true; };
    return seek(hash_of(key), is_taken) != kNone;
  }

  // A key may leave out the side to move, so it can't tell the holder's turn from the opponent's.
  Index find(T& traits, const State& state, bool holder_moves) const {
    const auto key = traits.key(state);
    return seek(hash_of(key), [&](Index index) {
      const Node& node = nodes_[index];
      return node.holder_moves == holder_moves && same_key(traits.key(node.state), key);
    });
  }

  // Of a position that it lacks.
  Index add(T& traits, const State& state, Price price, bool holder_moves) {
    nodes_[size_] = {state, price.cost, 0, 0, kNone, 0, 0, 0, price.guess, 0, 0, 0, holder_moves};
    enter(hash_of(traits.key(state)), size_);
    return size_++;
  }

  void set_links(Index index, std::span<const Index> links) {
    nodes_[index].first_link = links_used_;
    nodes_[index].links = std::uint16_t(links.size());
    for (const Index link : links) links_[links_used_++] = link;
  }

  // Frees half of the room. It keeps the links of `wanted`, which starts with the first position,
  // and then of the positions nearest to those, where `has_use(node)`. The others that are kept
  // become leaves. Every index but the first changes. False if `wanted` alone is too much.
  bool prune(T& traits, std::vector<Index> wanted, auto&& has_use) {
    constexpr Index kKept = 1, kKeptWithLinks = 2;
    for (Index index = 1; index < size_; ++index) nodes_[index].owner = kNone;
    for (const Index index : wanted) nodes_[index].owner = kKept;
    const std::size_t needed = wanted.size();
    std::size_t at = 0, links_kept = 0;
    for (;
         at < wanted.size() && wanted.size() < room_ / 2 && links_kept < room_ * kLinksPerNode / 2;
         ++at) {
      if (!has_use(nodes_[wanted[at]])) continue;
      nodes_[wanted[at]].owner = kKeptWithLinks;
      links_kept += nodes_[wanted[at]].links;
      for (const Index link : links(wanted[at])) {
        if (nodes_[link].owner == kNone) nodes_[link].owner = kKept, wanted.push_back(link);
      }
    }
    if (at < needed) return false;

    wanted = {};
    Index kept = 1;
    for (Index index = 1; index < size_; ++index) {
      Node& node = nodes_[index];
      if (node.owner != kKeptWithLinks) node.links = 0;
      if (node.owner != kNone) node.owner = kept++;
    }
    std::vector<Index> renumbered;
    renumbered.reserve(links_kept);
    for (Index index = 1; index < size_; ++index) {
      const auto first = Index(renumbered.size());
      for (const Index link : links(index)) renumbered.push_back(nodes_[link].owner);
      nodes_[index].first_link = first;
    }
    for (Index index = 1; index < size_; ++index) {
      if (nodes_[index].owner != kNone) nodes_[nodes_[index].owner] = nodes_[index];
    }
    std::ranges::copy(renumbered, &links_[0]);
    links_used_ = Index(renumbered.size());
    size_ = kept;
    rehash(traits);
    return true;
  }

 private:
  static constexpr std::size_t kMostMoves = sizeof(typename T::Moves) / sizeof(typename T::Move);
  static constexpr std::size_t kLinksPerNode = 2, kFirstPlaces = 1024;
  // With its places in the hash table, in a queue, and in the lists that pruning makes.
  static constexpr std::size_t kBytesPerNode = sizeof(Node) + (kLinksPerNode + 4) * sizeof(Index);

  bool is_full() const {
    return size_ + kMostMoves >= room_ || links_used_ + kMostMoves >= room_ * kLinksPerNode;
  }
  bool is_crowded() const {
    return 2 * (size_ + kMostMoves) >= places_used_ && places_used_ < places_.size();
  }

  // A place holds an index, and in the bits that are left over a part of the hash. That spares
  // looking at most of the other positions that a search for one passes.
  std::atomic<Index>& place(std::uint64_t hash) const { return places_[hash & (places_used_ - 1)]; }
  Index tag_of(std::uint64_t hash) const { return Index(hash >> 8) & ~index_bits_; }

  Index seek(std::uint64_t hash, auto&& is_wanted) const {
    for (const Index tag = tag_of(hash);; ++hash) {
      const Index held = place(hash).load(std::memory_order_acquire);
      if (held == kNone) return kNone;
      if ((held & ~index_bits_) == tag && is_wanted(held ^ tag)) return held ^ tag;
    }
  }

  void enter(std::uint64_t hash, Index index) {
    const Index tag = tag_of(hash);
    while (place(hash).load(std::memory_order_relaxed) != kNone) ++hash;
    place(hash).store(tag | index, std::memory_order_release);
  }

  void rehash(T& traits) {
    constexpr Index kAhead = 16;
    std::memset(static_cast<void*>(&places_[0]), 0, places_used_ * sizeof(Index));
    for (Index index = 1; index < size_; ++index) {
      if (index + kAhead < size_) prefetch(traits.key(nodes_[index + kAhead].state));
      enter(hash_of(traits.key(nodes_[index].state)), index);
    }
  }

  Allowance allowance_;
  ZeroedArray<Node> nodes_;
  ZeroedArray<Index> links_;
  ZeroedArray<std::atomic<Index>> places_;
  const Index index_bits_;
  std::size_t places_used_ = 2;
  std::size_t room_ = 0;  // In nodes.

  // These change all the time, so they keep off the cache lines that other threads read.
  alignas(64) Index size_ = 1;
  Index links_used_ = 0;
};

}  // namespace gamechest::search
