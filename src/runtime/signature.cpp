// Checks that a term has a sort. With overloading and injections, the root of a term may fit a sort in several ways,
// which are tried in turn. For a subterm that may be visited again, the result for each sort is cached, so the check
// stays linear.
#include "runtime/signature.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "support/format.hpp"
#include "support/text.hpp"
#include "term/children.hpp"

namespace pleach::internal {
namespace {

enum class BuiltIn : std::uint8_t { none, any, string, integer, real, list, tuple };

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

class SortChecker {
 public:
  SortChecker(const Signature& signature, const SymbolTable& symbols) : signature_(signature), symbols_(symbols) {}

  std::optional<SortMismatch> run(Word term, const Sort& sort) {
    std::optional<Verdict> verdict = enter(term, intern(sort));
    while (!frames_.empty()) verdict = advance(verdict);
    if (*verdict == fits) return std::nullopt;
    SortMismatch mismatch;
    const Failure* failure = &failures_[*verdict];
    for (; failure->cause != fits; failure = &failures_[failure->cause]) mismatch.path.push_back(failure->child);
    mismatch.wanted = sorts_[failure->sort].sort;
    return mismatch;
  }

 private:
  using SortId = std::uint32_t;
  using Verdict = std::uint32_t;  // An index into `failures_`, or `fits`.
  static constexpr Verdict fits = ~Verdict{0};

  /// A recursive sort can grow with each level, as in `Nest : Nest(List(a)) -> Nest(a)`. A sort whose text is longer
  /// than this fits any term.
  static constexpr std::size_t max_sort_length = 1000;

  /// One form that a term of some sort may have: a built-in kind, or a constructor, with the sorts of its children.
  struct Production {
    BuiltIn kind;
    SymbolId symbol = 0;
    std::vector<SortId> arguments = {};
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
    bool may_recur;  // The term may be checked again: it is shared, or an ancestor may backtrack.
    bool has_other_production;
  };

  SortId intern(const Sort& sort) {
    const std::string text = sort.text();
    const auto [known, is_new] = ids_.emplace(text, static_cast<SortId>(sorts_.size()));
    if (is_new) sorts_.push_back({text.size() > max_sort_length ? Sort{"?"} : sort});
    return known->second;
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
        if (!is_declared) continue;
      }
      for (const Signature::Constructor& each : signature_.constructors) {
        if (each.result.name != sort.name) continue;
        std::vector<SortId> arguments;
        for (const Sort& argument : each.arguments)
          arguments.push_back(intern(instantiated(argument, each.result, sort)));
        if (!each.name.empty()) {
          const auto symbol = symbols_.find(each.name, static_cast<std::uint32_t>(arguments.size()));
          if (symbol) productions.push_back({BuiltIn::none, *symbol, std::move(arguments)});
        } else if (arguments.size() != 1) {
          productions.push_back({BuiltIn::tuple, 0, std::move(arguments)});
        } else if (std::ranges::count(injected, arguments[0]) == 0) {
          injected.push_back(arguments[0]);
        }
      }
    }
    return sorts_[id].productions.emplace(std::move(productions));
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
      case BuiltIn::none: return root && root->symbol == production.symbol;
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
    const bool is_retried = !frames_.empty() && (frames_.back().may_recur || frames_.back().has_other_production);
    if (const auto known = verdicts_.find({term, sort}); known != verdicts_.end()) return known->second;
    frames_.push_back({term,
                       production,
                       children_in(term),
                       0,
                       {sort},
                       is_retried || !detail::is_unshared(term),
                       next_production(term, sort, production) != nullptr});
    return std::nullopt;
  }

  /// Takes the next step in checking the term on top of `frames_`. `child` is the verdict on the child that was checked
  /// last, if any. Returns the verdict on that term or its next child, or nothing if the child was pushed on `frames_`.
  std::optional<Verdict> advance(std::optional<Verdict> child) {
    Frame& frame = frames_.back();
    if (child && *child != fits) {
      const std::uint32_t depth = failures_[*child].depth + 1;
      if (depth > frame.deepest.depth) frame.deepest = {frame.deepest.sort, frame.taken - 1, *child, depth};
      frame.production = next_production(frame.term, frame.deepest.sort, frame.production);
      frame.rest = children_in(frame.term);
      frame.taken = 0;
    }
    if (frame.production != nullptr && frame.production->kind != BuiltIn::any && !frame.rest.empty()) {
      const std::uint32_t index = frame.taken++;
      return enter(frame.rest.take(), frame.production->arguments[frame.production->kind == BuiltIn::list ? 0 : index]);
    }
    const Verdict verdict = frame.production != nullptr ? fits : failed(frame.deepest);
    if (frame.may_recur) verdicts_.emplace(std::pair(frame.term, frame.deepest.sort), verdict);
    frames_.pop_back();
    return verdict;
  }

  const Signature& signature_;
  const SymbolTable& symbols_;
  std::deque<InternedSort> sorts_;
  std::map<std::string, SortId> ids_;
  std::vector<Frame> frames_;
  std::vector<Failure> failures_;
  boost::unordered_flat_map<std::pair<Word, SortId>, Verdict> verdicts_;
};

}  // namespace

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
                                               const SymbolTable& symbols) {
  return SortChecker(signature, symbols).run(term, sort);
}

}  // namespace pleach::internal
