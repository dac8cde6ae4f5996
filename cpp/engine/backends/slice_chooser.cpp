#include "engine/backends/slice_chooser.hpp"

#include "support/paths.hpp"
#include "tablebase/build/build_order.hpp"

namespace gamechest {
namespace {

// Only so many of the slices of most worth are weighed against their costs.
constexpr std::size_t kMostCandidates = 96;

// A candidate is left out if the best gives this many times as much for its time.
constexpr double kMostMeritBehind = 16;

// Work that is longer than this takes many calls, which should all carry on the same sweep.
constexpr double kSecondsOfASweep = 15;

std::size_t table_bytes_in(const std::filesystem::path& cache) {
  namespace fs = std::filesystem;
  constexpr int kDepthOfFiles = 3;  // Below the game, the kind and the number of pieces.
  std::size_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(cache, fs::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    if (entry.depth() < kDepthOfFiles) continue;
    entry.disable_recursion_pending();
    std::error_code gone;
    const std::size_t size = entry->path().extension() == ".gct" ? entry->file_size(gone) : 0;
    bytes += gone ? 0 : size;
  }
  return bytes;
}

}  // namespace

SliceChooser::SliceChooser(TableStore& store, const Settings& settings, const Control& control)
    : store_(store),
      settings_(settings),
      control_(control),
      disk_left_(settings.disk -
                 std::min(settings.disk, table_bytes_in(path_named(settings.cache)))) {}

SliceChooser::Choice SliceChooser::choose(const std::map<SliceId, double>& worth, double seconds,
                                          double most_seconds, bool may_sweep) {
  std::vector<std::pair<double, Node*>> candidates;
  for (const auto& [slice, each] : worth) {
    Node& node = node_of(slice);
    node.worth = each;
    // A search may have missed a slice because its file is damaged.
    if (!node.is_missing && !store_.tables().wdl().folder().seems_sound(slice, control_)) {
      node.is_missing = true;
      node.cost = store_.cost(Metric::kWdl, {{{slice}}});
    }
    if (node.is_missing) candidates.emplace_back(each, &node);
  }
  const auto sort = [&] {
    std::ranges::stable_sort(candidates, std::greater(), &std::pair<double, Node*>::first);
  };
  sort();
  candidates.resize(std::min(candidates.size(), kMostCandidates));
  std::vector<Node*> needed;
  for (auto& [merit, candidate] : candidates) {
    needed.clear();
    ++visits_;
    list_missing(*candidate, needed);
    double gain = 0, cost = 0;
    for (const Node* node : needed) gain += node->worth, cost += node->cost.seconds;
    merit = gain / cost;
  }
  sort();

  needed.clear();
  ++visits_;
  for (const auto& [merit, candidate] : candidates) {
    if (merit * kMostMeritBehind >= candidates[0].first) list_missing(*candidate, needed);
  }
  double seconds_needed = 0;
  for (const Node* node : needed) seconds_needed += node->cost.seconds;
  if (may_sweep && seconds_needed > kSecondsOfASweep) {
    const auto sides = [](SliceId slice) {
      return std::minmax({pieces_in(slice.first.movers), pieces_in(slice.first.opponents)});
    };
    const SliceId best = candidates[0].second->slice;
    for (const SliceId slice : store_.up_to(best.first.pieces())) {
      if (sides(slice) == sides(best)) list_missing(node_of(slice), needed);
    }
  }
  std::vector<SliceId> slices;
  for (const Node* node : needed) slices.push_back(node->slice);

  // In any other order, decoding what the slices read takes many times as long as solving them.
  // The search holds some memory, and a short turn can't tell the cache what the next will read.
  Choice choice;
  std::size_t disk = 0;
  for (const SliceId slice :
       in_build_order(store_.tables().wdl().rules(), slices, settings_.memory / 3)) {
    const Node& node = node_of(slice);
    if (choice.seconds >= seconds || choice.seconds + node.cost.seconds > most_seconds ||
        !fits(node, disk += node.cost.disk)) {
      break;
    }
    choice.slices.push_back(slice);
    choice.seconds += node.cost.seconds;
  }
  return choice;
}

std::optional<SliceChooser::Choice> SliceChooser::all_for(const std::vector<SliceId>& wanted) {
  std::vector<Node*> needed;
  ++visits_;
  for (const SliceId slice : wanted) list_missing(node_of(slice), needed);
  Choice choice;
  std::size_t disk = 0;
  for (const Node* node : needed) {
    if (!fits(*node, disk += node->cost.disk)) return std::nullopt;
    choice.slices.push_back(node->slice);
    choice.seconds += node->cost.seconds;
  }
  return choice;
}

void SliceChooser::note_built(const Choice& choice) {
  for (const SliceId slice : choice.slices) {
    Node& node = node_of(slice);
    node.is_missing = !store_.tables().wdl().folder().has(slice);
  }
  disk_left_ =
      settings_.disk - std::min(settings_.disk, table_bytes_in(path_named(settings_.cache)));
}

SliceChooser::Node& SliceChooser::node_of(SliceId slice) {
  if (const auto known = nodes_.find(slice); known != nodes_.end()) return known->second;
  control_.throw_if_stopped();
  Node node{slice, !store_.tables().wdl().folder().has(slice)};
  if (node.is_missing) node.cost = store_.cost(Metric::kWdl, {{{slice}}});
  return nodes_.emplace(slice, node).first->second;
}

// Adds what this visit has not met yet, each after all that it needs.
void SliceChooser::list_missing(Node& node, std::vector<Node*>& listed) {
  if (!node.is_missing || std::exchange(node.visit, visits_) == visits_) return;
  if (!node.successors) {
    std::vector<Node*> successors;
    for (const SliceId later : slices_after(store_.tables().index(), node.slice))
      successors.push_back(&node_of(later));
    node.successors = std::move(successors);
  }
  for (Node* next : *node.successors) list_missing(*next, listed);
  listed.push_back(&node);
}

bool SliceChooser::fits(const Node& node, std::size_t disk) {
  // The search may be holding the other half.
  if (node.cost.memory > std::min(settings_.memory / 2, settings_.machine_memory)) {
    obstacle_ = "more tables need " + size_text(2.0 * node.cost.memory) + " of memory to build";
  } else if (disk > disk_left_) {
    obstacle_ = "more tables would grow the cache past disk=" + size_text(double(settings_.disk));
  } else {
    return true;
  }
  return false;
}

}  // namespace gamechest
