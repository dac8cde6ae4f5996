// Positions and the links between them, within a cap on memory.
#pragma once

#include <span>
#include <vector>

#include "proof/leaves.hpp"
#include "search/transposition_table.hpp"

namespace gamechest::search {

template <SearchTraits T>
class PositionGraph {
 public:
  using State = typename T::State;
  using Index = std::uint32_t;

  static constexpr Index kNone = 0;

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
        places_(std::bit_ceil(nodes_.size() + nodes_.size() / 4 + 2), kFirstPlaces) {}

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

  // Whether there is room for the moves of one more position, once it has taken what it may.
  bool make_room() {
    while (size_ + kMostMoves >= room_ || links_used_ + kMostMoves >= room_ * kLinksPerNode) {
      const std::size_t more = std::min({room_ + room_ / 4 + kMostMoves, nodes_.size(),
                                         links_.size() / kLinksPerNode, places_.size() / 8 * 7});
      if (more == room_ || !allowance_.grow_to(more * kBytesPerNode)) return false;
      // The places double once half are taken, so a node has up to four.
      if (!nodes_.commit(more) || !links_.commit(more * kLinksPerNode) || !places_.commit(4 * more))
        return false;
      room_ = more;
    }
    return true;
  }

  void prefetch(const typename T::Key& key) const {
    __builtin_prefetch(&places_[hash_of(key) & (places_used_ - 1)]);
  }

  // The second step, once `prefetch` has had time.
  void prefetch_node(const typename T::Key& key) const {
    __builtin_prefetch(&nodes_[places_[hash_of(key) & (places_used_ - 1)]]);
  }

  Index find(T& traits, const State& state, bool holder_moves) {
    return place_of(traits, state, holder_moves);
  }

  Index add(T& traits, const State& state, Price price, bool holder_moves) {
    if (2 * size_ >= places_used_ && places_used_ < places_.size()) {
      places_used_ = std::min(std::max(2 * places_used_, kFirstPlaces), places_.size());
      rehash(traits);
    }
    nodes_[size_] = {state, price.cost, 0, 0, kNone, 0, 0, 0, price.guess, 0, 0, 0, holder_moves};
    return place_of(traits, state, holder_moves) = size_++;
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

  // A key may leave out the side to move, so it can't tell the holder's turn from the opponent's.
  Index& place_of(T& traits, const State& state, bool holder_moves) {
    const auto key = traits.key(state);
    for (std::size_t at = hash_of(key);; ++at) {
      Index& place = places_[at & (places_used_ - 1)];
      if (place == kNone) return place;
      const Node& node = nodes_[place];
      if (node.holder_moves == holder_moves && same_key(traits.key(node.state), key)) return place;
    }
  }

  void rehash(T& traits) {
    std::fill_n(&places_[0], places_used_, kNone);
    for (Index index = 1; index < size_; ++index) {
      std::size_t at = hash_of(traits.key(nodes_[index].state));
      while (places_[at & (places_used_ - 1)] != kNone) ++at;
      places_[at & (places_used_ - 1)] = index;
    }
  }

  Allowance allowance_;
  ZeroedArray<Node> nodes_;
  ZeroedArray<Index> links_;
  ZeroedArray<Index> places_;
  Index size_ = 1;
  Index links_used_ = 0;
  std::size_t places_used_ = 2;
  std::size_t room_ = 0;  // In nodes.
};

}  // namespace gamechest::search
