// What joins one family of games to the Engine: a few small interfaces, of which it may lack some.
//
// Any thread may make any call at any time. Every position given must be one of the game's, and
// every action legal.
#pragma once

#include <memory>
#include <stdexcept>

#include "engine/backends/answer.hpp"
#include "games/draughts/variants.hpp"
#include "proof/certificate/guide.hpp"
#include "proof/order.hpp"
#include "support/control.hpp"
#include "support/memory_budget.hpp"
#include "support/settings.hpp"
#include "training/samples.hpp"

namespace gamechest {

class ProberSource;
class TableGrowth;
class TableStore;
struct PackedQueries;

class Referee {
 public:
  virtual ~Referee() = default;

  virtual std::vector<Action> moves(const Position&) const = 0;
  virtual Position after(const Position&, Action) const = 0;

  // For the side that makes the move, the result of the match if the move stalls it.
  virtual std::optional<Outcome> stall_outcome(const Situation&, Action) const { return {}; }
};

// What is known with no search. As it stands, this is for a game in which nothing is.
class Tables {
 public:
  virtual ~Tables() = default;

  // These build nothing. `recall_moves` has an answer for each move, best first.
  virtual std::optional<TableValue> probe(const Position&) { return {}; }
  virtual std::optional<Answer> recall(const Position&) { return {}; }
  virtual std::optional<std::vector<Answer>> recall_moves(const Position&) { return {}; }

  // `look_up` answers arrays of packed positions.
  virtual bool answers_arrays() const { return false; }
  virtual void look_up(const PackedQueries&, bool /*may_build*/, Control&) {}

  // Null unless the game keeps tables on disk.
  virtual TableStore* store() { return nullptr; }
};

// What a proof search is asked.
struct Problem {
  Position position;
  search::ProofOrder order = {};
  TableGrowth* growth = nullptr;  // Takes turns with the search, in a game with a store.
};

class Prover {
 public:
  virtual ~Prover() = default;

  // Tries to prove the position's value. `control` keeps the deadline.
  virtual Answer prove(const Problem&, const Limits&, Control&) = 0;

  // The next moves of a proven line that has reached a position which `recall` doesn't answer.
  virtual std::vector<Action> sequel(const Position&, const Control&) { return {}; }

  // A search of its own, for making certificates. It reads these tables, in a game with a store.
  virtual std::unique_ptr<certificate::ClaimSearch> claim_search(ProberSource*) {
    throw std::invalid_argument("this game has no proofs");
  }

  // Drops what earlier searches have left in memory.
  virtual void forget() {}
};

class Player {
 public:
  virtual ~Player() = default;

  // Works out what makes later moves safe, however long that takes. Once done, it is quick.
  virtual void prepare(Control&) {}

  // Searches for the best move. `control` keeps the deadline.
  virtual Answer think(const Question&, const Limits&, Control&) = 0;
};

// The learned evaluation, as its trainer sees it.
class Learner {
 public:
  virtual ~Learner() = default;

  virtual NetworkNeeds network() const = 0;
  virtual std::vector<Evaluation> evaluate(const std::vector<Position>&) = 0;
  virtual Samples self_play(const SelfPlayOrder&, Control&) = 0;

  // Samples for the network that guesses a proof's size: from trying, for so many nodes and with
  // the one in `networks`, to prove what each side seems to have in each position.
  virtual Samples proof_lessons(const std::vector<Position>&, std::int64_t /*nodes*/,
                                const std::string& /*networks*/, Control&) {
    throw std::invalid_argument("this game learns no proof sizes");
  }
};

struct Backend {
  // From one object that has all of the game's interfaces.
  template <class Parts>
  explicit Backend(const std::shared_ptr<Parts>& parts) : referee(parts), prover(parts) {
    if constexpr (std::derived_from<Parts, Tables>) tables = parts;
    if constexpr (std::derived_from<Parts, Player>) player = parts;
    if constexpr (std::derived_from<Parts, Learner>) learner = parts;
  }

  std::shared_ptr<Referee> referee;
  std::shared_ptr<Prover> prover;
  std::shared_ptr<Tables> tables = std::make_shared<Tables>();
  std::shared_ptr<Player> player;    // Null in a game that is answered at once.
  std::shared_ptr<Learner> learner;  // Null in a game without a network.
};

// Each family is compiled on its own, since a search is slow to compile. The first four give
// nothing for the rules of another family. The searches' budget must outlive the backend.
std::optional<Backend> checkers_backend(const DraughtsRules&, const Settings&, MemoryBudget&);
std::optional<Backend> national_backend(const DraughtsRules&, const Settings&, MemoryBudget&);
std::optional<Backend> hopping_backend(const DraughtsRules&, const Settings&, MemoryBudget&);
std::optional<Backend> fox_backend(const DraughtsRules&, const Settings&, MemoryBudget&);
Backend mnk_backend(const Mnk&, const Settings&, MemoryBudget&);

}  // namespace gamechest
