// The part of a strategy that play can reach, and how long its lines are.
#pragma once

#include "proof/certificate/rulebook.hpp"
#include "support/control.hpp"

namespace gamechest::certificate {

// The strategy need not be sound. These throw Stopped.
class Outline {
 public:
  struct Test {
    int depth;  // The fewest turns that lead to it.
    int plies;  // Of its longest line, once they are measured.
    bool is_in_tables;
  };

  Outline(const Claim& claim, const Strategy& strategy, const Control& control);

  // Where play may repeat, a line stops when it comes to a test that is no further from the root.
  void measure(const Control& control);

  const CodeMap<Test>& tests() const { return tests_; }

  // The entries that play reaches, nearest the root first.
  Strategy reached() const;

  // The plies of the longest line that begins with a reply to a test.
  int plies_through(const Test& test, const Step& reply) const;

 private:
  static constexpr int kUnmeasured = -1;

  void reach(const Step& turn, int depth);
  int test_after(const Step& reply) const;
  bool goes_on(const Test& test, int next) const;

  const Claim claim_;
  const Strategy& strategy_;
  CodeMap<Test> tests_;
  std::vector<int> leads_to_;  // For each entry: the index of its test, if play reaches it.
  std::vector<int> reached_;
};

}  // namespace gamechest::certificate
