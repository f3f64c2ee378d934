// Checks that a term has a sort. With overloading and injections, the root of a term may fit a sort in several ways,
// which are tried in turn.
//
// The verdict on a subterm is remembered if it took `min_remembered_work` steps, so no subterm costs more than a
// constant when it is met again. The checker holds a reference to such a term, which keeps it from being changed in
// place.
#include "runtime/signature.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "support/format.hpp"
#include "support/text.hpp"
#include "term/children.hpp"

namespace pleach::internal {

enum class BuiltIn : std::uint8_t { none, any, string, integer, real, list, tuple };

namespace {

BuiltIn built_in(const Sort& sort) {
  const std::string name = lower_case(sort.name);
  if (name.empty()) return BuiltIn::tuple;
  if (name == "string") return BuiltIn::string;
  if (name == "int" || name == "char") return BuiltIn::integer;
  if (name == "real") return BuiltIn::real;
  if (sort.name == "List" && sort.arguments.size() == 1) return BuiltIn::list;
  return name == "?" ? BuiltIn::any : BuiltIn::none;
}

/// Returns `sort`, an argument sort of a constructor, with its sort variables replaced. `declared` is the constructor's
/// result sort, and `actual` the sort that is wanted. With List(a) declared and List(Int) actual, `a` becomes Int.
Sort instantiated(const Sort& sort, const Sort& declared, const Sort& actual) {
  const auto parameter = std::ranges::find(declared.arguments, sort.name, &Sort::name);
  const auto index = static_cast<std::size_t>(parameter - declared.arguments.begin());
  if (parameter != declared.arguments.end() && sort.name[0] >= 'a' && built_in(sort) == BuiltIn::none) {
    return index < actual.arguments.size() ? actual.arguments[index] : Sort{"?"};
  }
  Sort result{sort.name};
  for (const Sort& argument : sort.arguments) result.arguments.push_back(instantiated(argument, declared, actual));
  return result;
}

}  // namespace

class SortChecker {
 public:
  using SortId = SortTester::SortId;

  SortChecker(const Signature& signature, SymbolTable& symbols, Heap& heap)
      : signature_(signature), symbols_(symbols), heap_(heap) {}

  SortId intern(const Sort& sort) {
    const std::string text = sort.text();
    const auto [known, is_new] = ids_.emplace(text, static_cast<SortId>(sorts_.size()));
    if (is_new) sorts_.push_back({text.size() > max_sort_length ? Sort{"?"} : sort});
    return known->second;
  }

  bool test(Word term, SortId sort) {
    failures_.clear();
    if (remembered_.size() >= next_sweep_) forget_dead_terms();
    return run(term, sort) == fits;
  }

  bool is_meant_as(Word term, SortId sort) {
    const Production* production = next_production(term, sort, nullptr);
    return production != nullptr && production->is_exclusive;
  }

  /// This must be the checker's only use, since test() forgets why terms have failed.
  std::optional<SortMismatch> find_mismatch(Word term, SortId sort) {
    is_explaining_ = true;
    const Verdict verdict = run(term, sort);
    if (verdict == fits) return std::nullopt;
    SortMismatch mismatch;
    const Failure* failure = &failures_[verdict];
    for (; failure->cause != fits; failure = &failures_[failure->cause]) mismatch.path.push_back(failure->child);
    mismatch.wanted = sorts_[failure->sort].sort;
    return mismatch;
  }

 private:
  using Verdict = std::uint32_t;  // An index into `failures_`, or `fits`.
  static constexpr Verdict fits = ~Verdict{0};

  /// A recursive sort can grow with each level, as in `Nest : Nest(List(a)) -> Nest(a)`. A sort whose text is longer
  /// than this fits any term.
  static constexpr std::size_t max_sort_length = 1000;

  static constexpr std::uint32_t min_remembered_work = 24;
  static constexpr std::uint32_t remembered_tail_spacing = 12;  // In a long list, every so many tails are remembered.
  static constexpr std::size_t min_sweep_size = 256;

  /// One form that a term of some sort may have: a built-in kind, or a constructor, with the sorts of its children.
  struct Production {
    BuiltIn kind;
    SymbolId symbol = 0;
    std::vector<SortId> arguments = {};
    SortId list = 0;  // For a list, the sort of just the lists of its elements, under which its tails are remembered.
    bool is_exclusive = false;  // The constructor is declared once, for a sort without parameters.
  };

  struct InternedSort {
    Sort sort;
    std::optional<std::vector<Production>> productions = {};
  };

  struct Failure {
    SortId sort;
    std::uint32_t child = 0;
    Verdict cause = fits;
    std::uint32_t depth = 0;
  };

  struct Frame {
    Word term;
    const Production* production;
    Children rest;
    std::uint32_t taken;
    Failure deepest;
    Word tail;           // In a list, the elements that have not been taken.
    std::uint32_t work;  // The steps that it would take to check the term again.
  };

  struct Remembered {
    Term term;
    SortId sort;
  };

  Verdict run(Word term, SortId sort) {
    frames_.clear();
    std::optional<Verdict> verdict = enter(term, sort);
    while (!frames_.empty()) verdict = advance(verdict);
    return *verdict;
  }

  [[nodiscard]] const Verdict* recall(Word term, SortId sort) const {
    if (detail::is_unshared(term)) return nullptr;
    const auto known = verdicts_.find({term, sort});
    return known == verdicts_.end() ? nullptr : &known->second;
  }

  void remember(Word term, SortId sort, Verdict verdict) {
    if (verdicts_.emplace(std::pair(term, sort), verdict).second)
      remembered_.push_back({Term(heap_, detail::retain(term)), sort});
  }

  /// Remembers a verdict for some of the tails that have been taken from the list in `frame`, the shortest first.
  void remember_tails(const Frame& frame, Verdict verdict) {
    if (frame.production->kind != BuiltIn::list || frame.work < min_remembered_work ||
        (verdict != fits && is_explaining_))
      return;
    std::vector<Word> tails;
    std::uint32_t index = 0;
    for (Word tail = frame.term; index < frame.taken; tail = detail::field(tail, 1), ++index) {
      if (index > 0 && index % remembered_tail_spacing == 0) tails.push_back(tail);
    }
    for (; !tails.empty(); tails.pop_back()) remember(tails.back(), frame.production->list, verdict);
  }

  /// Lets go of the terms that nothing else refers to. A term is remembered after its subterms, so going backwards
  /// frees those too.
  void forget_dead_terms() {
    // A term that is remembered for several sorts has several references here.
    boost::unordered_flat_map<Word, std::uint32_t> references;
    for (const Remembered& each : remembered_) ++references[each.term.word()];
    std::vector<Remembered> live;
    for (; !remembered_.empty(); remembered_.pop_back()) {
      const Word term = remembered_.back().term.word();
      if (detail::node_of(term)->count > references[term]) {
        live.push_back(std::move(remembered_.back()));
      } else {
        --references[term];
        verdicts_.erase({term, remembered_.back().sort});
      }
    }
    remembered_.assign(std::move_iterator(live.rbegin()), std::move_iterator(live.rend()));
    next_sweep_ = std::max(2 * remembered_.size(), min_sweep_size);
  }

  const std::vector<Production>& productions_of(SortId id) {
    if (sorts_[id].productions) return *sorts_[id].productions;
    std::vector<Production> productions;
    std::vector<SortId> injected{id};
    for (std::size_t next = 0; next < injected.size(); ++next) {
      const Sort& sort = sorts_[injected[next]].sort;
      // A grammar may have a sort of its own with the name of a built-in one, such as `INT` or `String`.
      const bool is_declared =
          is_upper(sort.name[0]) && sort.arguments.empty() &&
          std::ranges::any_of(signature_.constructors, [&](const auto& each) { return each.result.name == sort.name; });
      if (const BuiltIn kind = signature_.knows(sort) ? built_in(sort) : BuiltIn::any; kind != BuiltIn::none) {
        productions.push_back({kind});
        for (const Sort& argument : sort.arguments) productions.back().arguments.push_back(intern(argument));
        if (kind == BuiltIn::list) productions.back().list = intern(sort);
        if (!is_declared) continue;
      }
      for (const Signature::Constructor& each : signature_.constructors) {
        if (each.result.name != sort.name) continue;
        std::vector<SortId> arguments;
        for (const Sort& argument : each.arguments)
          arguments.push_back(intern(instantiated(argument, each.result, sort)));
        if (!each.name.empty()) {
          productions.push_back(production_for(each, std::move(arguments)));
        } else if (arguments.size() != 1) {
          productions.push_back({BuiltIn::tuple, 0, std::move(arguments)});
        } else if (std::ranges::count(injected, arguments[0]) == 0) {
          injected.push_back(arguments[0]);
        }
      }
    }
    return sorts_[id].productions.emplace(std::move(productions));
  }

  Production production_for(const Signature::Constructor& declared, std::vector<SortId> arguments) {
    const auto arity = static_cast<std::uint32_t>(arguments.size());
    // These two are the list syntax, in whatever sort they are declared.
    if (declared.name == "Nil" && arity == 0) return {BuiltIn::none, builtin::nil};
    if (declared.name == "Cons" && arity == 2)
      return {BuiltIn::list, 0, {arguments[0]}, intern({"List", {sorts_[arguments[0]].sort}})};
    const auto is_alike = [&](const auto& each) {
      return each.name == declared.name && each.arguments.size() == arity;
    };
    const bool is_exclusive =
        declared.result.arguments.empty() && std::ranges::count_if(signature_.constructors, is_alike) == 1;
    return {BuiltIn::none, symbols_.intern(declared.name, arity), std::move(arguments), 0, is_exclusive};
  }

  [[nodiscard]] bool fits_root(const Production& production, Word term) const {
    const std::optional<Application> root = as_application(term);
    switch (production.kind) {
      case BuiltIn::any: return true;
      case BuiltIn::string: return as_string(term).has_value();
      case BuiltIn::integer: return as_integer(term).has_value();
      case BuiltIn::real: return as_real(term).has_value();
      case BuiltIn::list: return is_list(term);
      case BuiltIn::tuple:
        return root && symbols_[root->symbol].name.empty() && root->arguments.size() == production.arguments.size();
      case BuiltIn::none:
        return root ? root->symbol == production.symbol : unboxed(term) == detail::constant(production.symbol);
    }
    return false;
  }

  /// Returns the first Production of `sort` that fits the root of `term`, or null. Unless `previous` is null, the
  /// search starts after it.
  const Production* next_production(Word term, SortId sort, const Production* previous) {
    const std::span<const Production> productions = productions_of(sort);
    const auto rest =
        productions.subspan(previous == nullptr ? 0 : static_cast<std::size_t>(previous - productions.data()) + 1);
    const auto found =
        std::ranges::find_if(rest, [&](const Production& production) { return fits_root(production, term); });
    return found == rest.end() ? nullptr : &*found;
  }

  Verdict failed(const Failure& failure) {
    failures_.push_back(failure);
    return static_cast<Verdict>(failures_.size() - 1);
  }

  /// Starts to check that `term` has `sort`. Returns the verdict if that needs no visit to the children. Otherwise
  /// pushes the term on `frames_` and returns nothing.
  std::optional<Verdict> enter(Word term, SortId sort) {
    const Production* production = next_production(term, sort, nullptr);
    if (production == nullptr) return failed({sort});
    if (children_in(term).empty() || production->kind == BuiltIn::any) return fits;
    if (const Verdict* known = recall(term, sort)) return *known == fits || is_explaining_ ? *known : failed({sort});
    frames_.push_back({term, production, children_in(term), 0, {sort}, term, 0});
    return std::nullopt;
  }

  /// Takes the next step in checking the term on top of `frames_`. `child` is the verdict on the child that was checked
  /// last, if any. Returns the verdict on that term or its next child, or nothing if the child was pushed on `frames_`.
  std::optional<Verdict> advance(std::optional<Verdict> child) {
    Frame& frame = frames_.back();
    if (child && *child != fits) {
      remember_tails(frame, *child);
      const std::uint32_t depth = failures_[*child].depth + 1;
      if (depth > frame.deepest.depth) frame.deepest = {frame.deepest.sort, frame.taken - 1, *child, depth};
      frame.production = next_production(frame.term, frame.deepest.sort, frame.production);
      frame.rest = children_in(frame.term);
      frame.taken = 0;
      frame.tail = frame.term;
    }
    const Verdict* of_tail = recall_tail(frame);
    if (of_tail != nullptr && *of_tail != fits && !is_explaining_) return failed({frame.deepest.sort});
    if (frame.production != nullptr && frame.production->kind != BuiltIn::any && !frame.rest.empty() &&
        (of_tail == nullptr || *of_tail != fits)) {
      const std::uint32_t index = frame.taken++;
      ++frame.work;
      if (frame.production->kind == BuiltIn::list) frame.tail = detail::field(frame.tail, 1);
      return enter(frame.rest.take(), frame.production->arguments[frame.production->kind == BuiltIn::list ? 0 : index]);
    }
    const Verdict verdict = frame.production != nullptr ? fits : failed(frame.deepest);
    const std::uint32_t work = frame.work;
    if (verdict == fits) remember_tails(frame, fits);
    if (work >= min_remembered_work) remember(frame.term, frame.deepest.sort, verdict);
    frames_.pop_back();
    if (!frames_.empty() && work < min_remembered_work) frames_.back().work += work;
    return verdict;
  }

  [[nodiscard]] const Verdict* recall_tail(const Frame& frame) const {
    const bool is_in_list = frame.production != nullptr && frame.production->kind == BuiltIn::list && frame.taken > 0 &&
                            !frame.rest.empty();
    return is_in_list ? recall(frame.tail, frame.production->list) : nullptr;
  }

  const Signature& signature_;
  SymbolTable& symbols_;
  Heap& heap_;
  bool is_explaining_ = false;  // Whether each remembered failure is still in `failures_`.
  std::deque<InternedSort> sorts_;
  std::map<std::string, SortId> ids_;
  std::vector<Frame> frames_;
  std::vector<Failure> failures_;
  boost::unordered_flat_map<std::pair<Word, SortId>, Verdict> verdicts_;
  std::vector<Remembered> remembered_;  // The terms in `verdicts_`, oldest first.
  std::size_t next_sweep_ = min_sweep_size;
};

SortTester::SortTester(const Signature& signature, SymbolTable& symbols, Heap& heap)
    : checker_(std::make_unique<SortChecker>(signature, symbols, heap)) {}
SortTester::~SortTester() = default;

SortTester::SortId SortTester::add(const Sort& sort) { return checker_->intern(sort); }
bool SortTester::fits(Word term, SortId sort) { return checker_->test(term, sort); }
bool SortTester::is_meant_as(Word term, SortId sort) { return checker_->is_meant_as(term, sort); }

std::string Sort::text() const {
  std::string list;
  for (const Sort& argument : arguments) list += (list.empty() ? "" : ",") + argument.text();
  return arguments.empty() && !name.empty() ? name : formatted("{}({})", name, list);
}

bool Signature::knows(const Sort& sort) const {
  return built_in(sort) != BuiltIn::none ||
         std::ranges::any_of(constructors, [&](const Constructor& each) { return each.result.name == sort.name; });
}

std::optional<SortMismatch> find_sort_mismatch(Word term, const Sort& sort, const Signature& signature,
                                               SymbolTable& symbols, Heap& heap) {
  SortChecker checker(signature, symbols, heap);
  return checker.find_mismatch(term, checker.intern(sort));
}

}  // namespace pleach::internal
