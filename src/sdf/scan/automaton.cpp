#include "sdf/scan/automaton.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include "support/diagnostic.hpp"

namespace pleach::internal::sdf {
namespace {

constexpr char32_t no_character = utf8::last_code + 1;

/// A comment that nests has states for each depth. Only this many get a row, of 512 bytes.
constexpr std::size_t max_rows = 20'000;

/// Enough for comments that nest a million deep. Lexical syntax that nests ambiguously could need exponentially many.
constexpr std::size_t max_automaton_size = 16'000'000;

char32_t folded(char32_t code) { return code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code; }

}  // namespace

/// Computes the transitions of states on one character of a text.
class Automaton::Step {
 public:
  Step(Automaton& automaton, std::string_view text, std::uint32_t at)
      : automaton_(automaton),
        grammar_(automaton.grammar_),
        text_(text),
        at_(at),
        code_(at == text.size() ? no_character : character_at(text, at).code) {}

  struct Result {
    bool is_accepting;
    StateId next;
  };

  Result from(StateId state) {
    Result result{false, StateId::dead};
    Work work{automaton_.states_[state], {}};
    boost::unordered_flat_set<StackId> seen;
    while (!work.waiting.empty()) {
      const StackId stack = work.waiting.back();
      work.waiting.pop_back();
      if (stack == StackId::empty) {
        result.is_accepting = true;
      } else if (seen.insert(stack).second) {
        expand(automaton_.stacks_[stack], work);
      }
    }
    result.next = automaton_.state_of(std::move(work.advanced));
    return result;
  }

  /// The longer restrictions that the result depends on, and whether each was broken, in the order of asking.
  std::vector<std::pair<SymbolId, bool>> answers;

 private:
  using Kind = Stack::Kind;

  struct Work {
    std::vector<StackId> waiting;   // They are before the character.
    std::vector<StackId> advanced;  // They are past it.
  };

  StackId push(Kind kind, SymbolId symbol, StackId below) { return automaton_.push(kind, index_of(symbol), 0, below); }

  StackId restricted(SymbolId symbol, StackId below) {
    if (!grammar_[symbol].is_restricted()) return below;
    // Right recursion would otherwise pile up copies of one test.
    const Stack top = automaton_.stacks_[below];
    return top.kind == Kind::restriction && top.first == index_of(symbol) ? below
                                                                          : push(Kind::restriction, symbol, below);
  }

  StackId rest_of(ProductionId production, std::uint32_t done, StackId below) {
    return done == grammar_[production].symbols.size() ? below
                                                       : automaton_.push(Kind::rest, index_of(production), done, below);
  }

  void expand(Stack top, Work& work) {
    const SymbolId symbol{top.first};
    switch (top.kind) {
      case Kind::symbol: return work.waiting.push_back(start_symbol(symbol, restricted(symbol, top.below)));
      case Kind::body: return start_body(symbol, top.below, work);
      case Kind::rest: {
        const Production& production = grammar_[ProductionId{top.first}];
        const SymbolId next = production.symbols[top.second];
        const StackId later = rest_of(ProductionId{top.first}, top.second + 1, top.below);
        const bool is_own_reject = production.is_reject && next == production.result;
        return work.waiting.push_back(is_own_reject ? push(Kind::body, next, restricted(next, later))
                                                    : push(Kind::symbol, next, later));
      }
      case Kind::literal: return step_literal(top, work);
      case Kind::more:
        work.waiting.push_back(top.below);
        if (may_end(symbol)) {
          const ProductionId next_element = grammar_[symbol].productions[1];
          work.waiting.push_back(rest_of(next_element, 1, push(Kind::more, symbol, top.below)));
        }
        return;
      case Kind::restriction:
        if (may_end(symbol)) work.waiting.push_back(top.below);
        return;
      case Kind::difference: {
        const Result wanted = from(StateId{top.first});
        const Result rejected = from(StateId{top.second});
        if (wanted.is_accepting && !rejected.is_accepting) work.waiting.push_back(top.below);
        if (wanted.next != StateId::dead)
          work.advanced.push_back(
              automaton_.push(Kind::difference, index_of(wanted.next), index_of(rejected.next), top.below));
      }
    }
  }

  StackId start_symbol(SymbolId symbol, StackId below) {
    if (!grammar_[symbol].has_rejects) return push(Kind::body, symbol, below);
    std::vector<StackId> rejects;
    for (const ProductionId id : grammar_[symbol].productions) {
      if (grammar_[id].is_reject) rejects.push_back(rest_of(id, 0, StackId::empty));
    }
    const StateId wanted = automaton_.state_of({push(Kind::body, symbol, StackId::empty)});
    return automaton_.push(Kind::difference, index_of(wanted), index_of(automaton_.state_of(std::move(rejects))),
                           below);
  }

  void start_body(SymbolId id, StackId below, Work& work) {
    const Symbol& symbol = grammar_[id];
    if (symbol.form == Form::characters && symbol.characters.contains(code_)) work.advanced.push_back(below);
    if (symbol.is_literal()) work.waiting.push_back(symbol.text.empty() ? below : push(Kind::literal, id, below));
    if (symbol.form == Form::plus)
      return work.waiting.push_back(push(Kind::symbol, symbol.parts[0], push(Kind::more, id, below)));
    for (const ProductionId production : symbol.productions) {
      if (!grammar_[production].is_reject) work.waiting.push_back(rest_of(production, 0, below));
    }
  }

  void step_literal(const Stack& top, Work& work) {
    const Symbol& literal = grammar_[SymbolId{top.first}];
    const utf8::Character wanted = character_at(literal.text, top.second);
    if (literal.form == Form::literal ? wanted.code != code_ : folded(wanted.code) != folded(code_)) return;
    const auto done = static_cast<std::uint32_t>(top.second + wanted.size);
    work.advanced.push_back(done == literal.text.size() ? top.below
                                                        : automaton_.push(Kind::literal, top.first, done, top.below));
  }

  bool may_end(SymbolId id) {
    const Symbol& symbol = grammar_[id];
    if (symbol.banned.contains(code_)) return false;
    if (std::ranges::none_of(symbol.banned_sequences, [&](const Lookahead& each) { return each[0].contains(code_); }))
      return true;
    const std::pair answer{id, symbol.sees_banned_sequence(text_, at_)};
    if (std::ranges::count(answers, answer) == 0) answers.push_back(answer);
    return !answer.second;
  }

  Automaton& automaton_;
  const Grammar& grammar_;
  std::string_view text_;
  std::uint32_t at_;
  char32_t code_;
};

std::size_t Automaton::StackHash::operator()(const Stack& stack) const {
  return boost::hash_value(
      std::array{static_cast<std::uint32_t>(stack.kind), stack.first, stack.second, index_of(stack.below)});
}

Automaton::Automaton(const Grammar& grammar) : grammar_(grammar), starts_(grammar.symbols.size()), stacks_(1) {
  state_of({});
}

Automaton::StackId Automaton::push(Stack::Kind kind, std::uint32_t first, std::uint32_t second, StackId below) {
  const auto [known, is_new] = stack_ids_.try_emplace({kind, first, second, below}, stacks_.next_id());
  if (is_new) stacks_.add(known->first);
  return known->second;
}

Automaton::StateId Automaton::state_of(std::vector<StackId> stacks) {
  std::ranges::sort(stacks);
  stacks.erase(std::unique(stacks.begin(), stacks.end()), stacks.end());
  const auto [known, is_new] = state_ids_.try_emplace(stacks, states_.next_id());
  if (!is_new) return known->second;
  size_ += stacks.size();
  if (states_.size() < max_rows) rows_.resize(rows_.size() + row_size, unknown);
  return states_.add(std::move(stacks));
}

Automaton::Transition Automaton::add_start(SymbolId symbol) {
  const StackId stack = push(Stack::Kind::symbol, index_of(symbol), 0, StackId::empty);
  return starts_[symbol] = index_of(state_of({stack})) * row_size;
}

Automaton::Transition& Automaton::entry(Transition state, char32_t code) {
  if (code != 0 && code < row_size && state < rows_.size()) return rows_[state + code];
  return others_.try_emplace({state, code}, unknown).first->second;
}

Automaton::Transition Automaton::slow_transition(Transition state, std::string_view text, std::uint32_t at) {
  const char32_t code = at == text.size() ? no_character : character_at(text, at).code;
  Transition known = entry(state, code);
  while ((known & tests) != 0) {
    const Test& test = tests_[known / row_size];
    known = test.outcomes[grammar_[test.symbol].sees_banned_sequence(text, at) ? 1 : 0];
  }
  if (known != unknown) return known;

  if (std::max(size_, stacks_.size()) > max_automaton_size) {
    throw Error(error(Code::too_large, {}, "the lexical syntax nests too deeply or too ambiguously in this text"));
  }
  Step step(*this, text, at);
  const auto [is_accepting, next] = step.from(StateId{state / row_size});
  // The questions come in the same order each time, so they retrace the tests that are there, and then add to them.
  tests_.reserve(tests_.size() + step.answers.size() > tests_.capacity() ? 2 * tests_.size() + step.answers.size() : 0);
  Transition* place = &entry(state, code);
  for (const auto& [symbol, answer] : step.answers) {
    if (*place == unknown) {
      *place = static_cast<Transition>(tests_.size()) * row_size | tests;
      tests_.push_back({symbol, {unknown, unknown}});
    }
    place = &tests_[*place / row_size].outcomes[answer ? 1 : 0];
  }
  const Transition target = index_of(next) * row_size;
  return *place = target | (is_accepting ? accepts : 0) | (next == StateId::dead ? ends : 0) |
                  (target < rows_.size() ? 0 : no_row);
}

bool Automaton::may_start(SymbolId symbol, std::string_view text, std::uint32_t at) {
  const Transition start = start_of(symbol);
  return (slow_transition(start, text, at) & ends) == 0 || (entry(start, character_at(text, at).code) & tests) != 0;
}

}  // namespace pleach::internal::sdf
