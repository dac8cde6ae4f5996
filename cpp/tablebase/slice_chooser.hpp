// Which WDL slices to build next for a proof.
#pragma once

#include "tablebase/table_store.hpp"

namespace gamechest {

class SliceChooser {
 public:
  SliceChooser(TableStore& store, const Settings& settings, const Control& control);

  // The slices that hold the most of these positions, as many as can be built in that time with all
  // that they need, and within the settings' memory and disk.
  std::vector<SliceId> choose(const std::vector<Board>& wanted, double seconds);

  // How long these would take, with all that they need. Nothing if they don't fit.
  std::optional<double> seconds_for(const std::vector<SliceId>& wanted);

  // Why slices were left out: for lack of time, and for this other reason if it isn't empty.
  bool lacked_time() const { return lacked_time_; }
  const std::string& obstacle() const { return obstacle_; }

 private:
  struct Node {
    SliceId slice;
    bool is_missing;
    Cost cost = {};
    std::vector<Node*> successors = {};
    bool is_listed = false;
    std::size_t visit = 0;  // The last that met it, or kChosen.
  };

  static constexpr std::size_t kChosen = ~std::size_t{0};

  Node& node_of(SliceId slice);
  bool try_to_add(Node& node, Cost& total, double seconds);

  TableStore& store_;
  const Settings& settings_;
  const Control& control_;
  std::size_t disk_left_;
  std::map<SliceId, Node> nodes_;
  std::size_t visits_ = 0;
  bool lacked_time_ = false;
  std::string obstacle_;
};

}  // namespace gamechest
