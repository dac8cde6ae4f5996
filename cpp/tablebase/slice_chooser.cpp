#include "tablebase/slice_chooser.hpp"

#include <cmath>

namespace gamechest {
namespace {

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
      disk_left_(settings.disk - std::min(settings.disk, table_bytes_in(settings.cache))) {}

std::vector<SliceId> SliceChooser::choose(const std::vector<Board>& wanted, double seconds) {
  std::map<SliceId, int> counts;
  for (const Board& board : wanted) {
    if (board.own && board.other) ++counts[store_.slice_of(board)];
  }
  std::vector<std::pair<SliceId, int>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<SliceId, int>::second);

  std::vector<SliceId> chosen;
  Cost total;
  for (const auto& [slice, misses] : ranked) {
    control_.throw_if_stopped();
    Node& node = node_of(slice);
    if (node.is_missing && node.visit != kChosen && try_to_add(node, total, seconds))
      chosen.push_back(slice);
  }
  return chosen;
}

std::optional<double> SliceChooser::seconds_for(const std::vector<SliceId>& wanted) {
  Cost total;
  for (const SliceId slice : wanted) {
    Node& node = node_of(slice);
    if (node.is_missing && node.visit != kChosen && !try_to_add(node, total, HUGE_VAL))
      return std::nullopt;
  }
  return total.seconds;
}

SliceChooser::Node& SliceChooser::node_of(SliceId slice) {
  if (const auto known = nodes_.find(slice); known != nodes_.end()) return known->second;
  Node node{slice, !store_.tables().wdl().folder().has_sound(slice, control_)};
  if (node.is_missing) node.cost = store_.cost(Metric::kWdl, {{{slice}}});
  return nodes_.emplace(slice, node).first->second;
}

bool SliceChooser::try_to_add(Node& wanted, Cost& total, double seconds) {
  Cost with = total;
  std::vector<Node*> needed{&wanted};
  wanted.visit = ++visits_;
  for (std::size_t at = 0; at < needed.size(); ++at) {
    Node& node = *needed[at];
    with.seconds += node.cost.seconds;
    with.disk += node.cost.disk;
    if (node.cost.memory > std::min(settings_.memory, settings_.machine_memory)) {
      obstacle_ = "more tables need " + size_text(double(node.cost.memory)) + " of memory to build";
      return false;
    }
    if (with.disk > disk_left_) {
      obstacle_ = "more tables would grow the cache past disk=" + size_text(double(settings_.disk));
      return false;
    }
    if (with.seconds > seconds) {
      lacked_time_ = true;
      return false;
    }
    if (!std::exchange(node.is_listed, true)) {
      for (const SliceId later : slices_after(store_.tables().index(), node.slice)) {
        if (Node& next = node_of(later); next.is_missing) node.successors.push_back(&next);
      }
    }
    for (Node* next : node.successors) {
      if (next->visit < visits_) next->visit = visits_, needed.push_back(next);
    }
  }
  for (Node* node : needed) node->visit = kChosen;
  total = with;
  return true;
}

}  // namespace gamechest
