#include "proof/certificate/verifier.hpp"

namespace gamechest::certificate {
namespace {

// Where a line must not meet itself the walk is depth first, and such a line finds an open entry.
class Verifier {
 public:
  Verifier(const Claim& claim, const Strategy& strategy, const TableCheck& tables_agree)
      : claim_(claim),
        rules_(claim.rules),
        strategy_(strategy),
        tables_agree_(tables_agree),
        marks_(strategy.size(), kUnseen) {}

  Verdict run(Control& control) {
    try {
      claim_.is_turn(claim_.root) ? meet_turn(claim_.first_step()) : meet_test(claim_.first_step());
      for (std::size_t next_free = 0; !to_do_.empty() || next_free < free_.size();) {
        if (to_do_.empty()) {
          follow(free_[next_free++], control);
          continue;
        }
        const int entry = to_do_.back();
        if (marks_[entry] == kUnseen) {
          marks_[entry] = kOpen;
          follow(entry, control);
        } else {
          marks_[entry] = kClosed;
          to_do_.pop_back();
        }
      }
    } catch (Fault& fault) {
      verdict_.fault = std::move(fault);
    }
    return verdict_;
  }

 private:
  enum Mark : std::uint8_t { kUnseen, kQueued, kOpen, kClosed };

  static constexpr int kBatch = 256;

  const char* shortfall() const {
    return claim_.least == Outcome::kWin ? "is no win" : "is a loss";
  }

  void check_end(const Code& code) const {
    if (claim_.is_met_by(code, rules_.final_outcome(code))) return;
    throw Fault{code, std::string("the game is over, and it ") + shortfall()};
  }

  void check_leaf(const Step& step) {
    if (rules_.is_over(step.next)) return check_end(step.next);
    verdict_.most_pieces = std::max<int>(verdict_.most_pieces, step.pieces);
    if (tables_agree_(step.next)) return;
    throw Fault{step.next, std::string("the tables say that it ") + shortfall()};
  }

  void meet_turn(const Step& step) {
    ++verdict_.positions;
    if (claim_.is_in_tables(step)) return check_leaf(step);
    const int entry = strategy_.index_of(step.next);
    if (entry == Strategy::kAbsent) {
      if (rules_.is_over(step.next)) return check_end(step.next);
      throw Fault{step.next, "no move is given"};
    }
    if (marks_[entry] == kOpen) {
      throw Fault{step.next, std::string("play can come back here for ever, which ") + shortfall()};
    }
    if (marks_[entry] != kUnseen) return;
    // Who wins endless play is the same all round a cycle, so no bad one passes through this entry.
    if (claim_.may_repeat(step.next)) {
      marks_[entry] = kQueued;
      free_.push_back(entry);
    } else {
      to_do_.push_back(entry);
    }
  }

  void meet_test(const Step& step) {
    ++verdict_.positions;
    if (claim_.is_in_tables(step)) return check_leaf(step);
    replies_.clear();
    rules_.add_steps(step.next, replies_);
    if (replies_.empty()) return check_end(step.next);
    for (const Step& reply : replies_) strategy_.prefetch(reply.next);
    for (const Step& reply : replies_) meet_turn(reply);
  }

  void follow(int entry, Control& control) {
    if (++followed_ % kBatch == 0) {
      control.throw_if_stopped();
      control.advance(kBatch);
    }
    meet_test(rules_.step(strategy_[entry].code, strategy_[entry].value));
  }

  const Claim& claim_;
  const Rulebook& rules_;
  const Strategy& strategy_;
  const TableCheck& tables_agree_;
  std::vector<Mark> marks_;
  std::vector<int> to_do_;  // Entries to open. An open one stays until all above it are closed.
  std::vector<int> free_;   // Entries that play may come back to, in the order they were met.
  Steps replies_;
  Verdict verdict_;
  int followed_ = 0;
};

}  // namespace

Verdict verify(const Claim& claim, const Strategy& strategy, const TableCheck& tables_agree,
               Control& control) {
  return Verifier(claim, strategy, tables_agree).run(control);
}

}  // namespace gamechest::certificate
