// Which WDL slices to build next for a proof.
#pragma once

#include <map>

#include "tablebase/table_store.hpp"

namespace gamechest {

// For one call. It remembers which slices are missing, and what they lead to.
class SliceChooser {
 public:
  struct Choice {
    std::vector<SliceId> slices;  // Each comes after all the missing ones that it needs.
    double seconds = 0;
  };

  SliceChooser(TableStore& store, const Settings& settings, const Control& control);

  // Missing slices for about so many seconds, and never `most_seconds`: the start of the builder's
  // order for those that give the most worth for their time, with all that they need. If that is
  // much and it `may_sweep`, it goes through their whole material, which leaves no gaps to fill.
  Choice choose(const std::map<SliceId, double>& worth, double seconds, double most_seconds,
                bool may_sweep);

  // These slices and all that they need. Nothing if they don't fit in the memory or on the disk.
  std::optional<Choice> all_for(const std::vector<SliceId>& wanted);

  // Looks again at the files of a choice, of which any number may have been built.
  void note_built(const Choice& choice);

  // Why slices were left out, if that was not for lack of time.
  const std::string& obstacle() const { return obstacle_; }

 private:
  struct Node {
    SliceId slice;
    bool is_missing;
    Cost cost = {};
    std::optional<std::vector<Node*>> successors = {};
    double worth = 0;
    std::size_t visit = 0;  // The last that met it.
  };

  Node& node_of(SliceId slice);
  void list_missing(Node& node, std::vector<Node*>& listed);
  bool fits(const Node& node, std::size_t disk);

  TableStore& store_;
  const Settings& settings_;
  const Control& control_;
  std::size_t disk_left_;
  std::map<SliceId, Node> nodes_;
  std::size_t visits_ = 0;
  std::string obstacle_;
};

}  // namespace gamechest
