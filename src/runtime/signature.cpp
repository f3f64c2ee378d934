// Overloading and injections give a sort several ways to fit a root, which are tried in turn. A term that may be met
// again is judged once for each sort, so the check stays linear.
#include "runtime/signature.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "support/format.hpp"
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

/// `sort` as it stands in a constructor whose result is `declared`, where that is used as `actual`.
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

  std::optional<Misfit> run(Word term, const Sort& sort) {
    std::optional<Verdict> verdict = enter(term, intern(sort));
    while (!frames_.empty()) verdict = advance(verdict);
    if (*verdict == fits) return std::nullopt;
    Misfit misfit;
    const Failure* failure = &failures_[*verdict];
    for (; failure->cause != fits; failure = &failures_[failure->cause]) misfit.path.push_back(failure->child);
    misfit.wanted = sorts_[failure->sort].sort;
    return misfit;
  }

 private:
  using SortId = std::uint32_t;
  using Verdict = std::uint32_t;  // An index into `failures_`, or `fits`.
  static constexpr Verdict fits = ~Verdict{0};

  /// A recursive sort can grow with each level, as in `Nest : Nest(List(a)) -> Nest(a)`. Past this it is not checked.
  static constexpr std::size_t max_sort_length = 1000;

  struct Way {
    BuiltIn kind;
    SymbolId symbol = 0;
    std::vector<SortId> arguments = {};
  };

  struct Known {
    Sort sort;
    std::optional<std::vector<Way>> ways = {};
  };

  struct Failure {
    SortId sort;
    std::uint32_t child = 0;
    Verdict cause = fits;
    std::uint32_t depth = 0;
  };

  struct Frame {
    Word term;
    const Way* way;
    Children rest;
    std::uint32_t taken;
    Failure deepest;
    bool may_recur;  // It is shared, or an ancestor has another way to try.
    bool has_other_way;
  };

  SortId intern(const Sort& sort) {
    const std::string text = sort.text();
    const auto [known, is_new] = ids_.emplace(text, static_cast<SortId>(sorts_.size()));
    if (is_new) sorts_.push_back({text.size() > max_sort_length ? Sort{"?"} : sort});
    return known->second;
  }

  const std::vector<Way>& ways_of(SortId id) {
    if (sorts_[id].ways) return *sorts_[id].ways;
    std::vector<Way> ways;
    std::vector<SortId> injected{id};
    for (std::size_t next = 0; next < injected.size(); ++next) {
      const Sort& sort = sorts_[injected[next]].sort;
      if (const BuiltIn kind = signature_.knows(sort) ? built_in(sort) : BuiltIn::any; kind != BuiltIn::none) {
        ways.push_back({kind});
        for (const Sort& argument : sort.arguments) ways.back().arguments.push_back(intern(argument));
        continue;
      }
      for (const Signature::Constructor& each : signature_.constructors) {
        if (each.result.name != sort.name) continue;
        std::vector<SortId> arguments;
        for (const Sort& argument : each.arguments)
          arguments.push_back(intern(instantiated(argument, each.result, sort)));
        if (!each.name.empty()) {
          const auto symbol = symbols_.find(each.name, static_cast<std::uint32_t>(arguments.size()));
          if (symbol) ways.push_back({BuiltIn::none, *symbol, std::move(arguments)});
        } else if (arguments.size() != 1) {
          ways.push_back({BuiltIn::tuple, 0, std::move(arguments)});
        } else if (std::ranges::count(injected, arguments[0]) == 0) {
          injected.push_back(arguments[0]);
        }
      }
    }
    return sorts_[id].ways.emplace(std::move(ways));
  }

  [[nodiscard]] bool fits_root(const Way& way, Word term) const {
    const std::optional<Application> root = as_application(term);
    switch (way.kind) {
      case BuiltIn::any: return true;
      case BuiltIn::string: return as_string(term).has_value();
      case BuiltIn::integer: return as_integer(term).has_value();
      case BuiltIn::real: return as_real(term).has_value();
      case BuiltIn::list: return is_list(term);
      case BuiltIn::tuple:
        return root && symbols_[root->symbol].name.empty() && root->arguments.size() == way.arguments.size();
      case BuiltIn::none: return root && root->symbol == way.symbol;
    }
    return false;
  }

  /// The first after `previous` that fits the root, or null.
  const Way* next_way(Word term, SortId sort, const Way* previous) {
    const std::span<const Way> ways = ways_of(sort);
    const auto rest = ways.subspan(previous == nullptr ? 0 : static_cast<std::size_t>(previous - ways.data()) + 1);
    const auto found = std::ranges::find_if(rest, [&](const Way& way) { return fits_root(way, term); });
    return found == rest.end() ? nullptr : &*found;
  }

  Verdict failed(const Failure& failure) {
    failures_.push_back(failure);
    return static_cast<Verdict>(failures_.size() - 1);
  }

  /// Nothing if it has opened a frame.
  std::optional<Verdict> enter(Word term, SortId sort) {
    const Way* way = next_way(term, sort, nullptr);
    if (way == nullptr) return failed({sort});
    if (children_in(term).empty() || way->kind == BuiltIn::any) return fits;
    const bool is_retried = !frames_.empty() && (frames_.back().may_recur || frames_.back().has_other_way);
    if (const auto known = verdicts_.find({term, sort}); known != verdicts_.end()) return known->second;
    frames_.push_back({term,
                       way,
                       children_in(term),
                       0,
                       {sort},
                       is_retried || !detail::is_unshared(term),
                       next_way(term, sort, way) != nullptr});
    return std::nullopt;
  }

  /// Goes on in the top frame, whose latest child has this verdict.
  std::optional<Verdict> advance(std::optional<Verdict> child) {
    Frame& frame = frames_.back();
    if (child && *child != fits) {
      const std::uint32_t depth = failures_[*child].depth + 1;
      if (depth > frame.deepest.depth) frame.deepest = {frame.deepest.sort, frame.taken - 1, *child, depth};
      frame.way = next_way(frame.term, frame.deepest.sort, frame.way);
      frame.rest = children_in(frame.term);
      frame.taken = 0;
    }
    if (frame.way != nullptr && frame.way->kind != BuiltIn::any && !frame.rest.empty()) {
      const std::uint32_t index = frame.taken++;
      return enter(frame.rest.take(), frame.way->arguments[frame.way->kind == BuiltIn::list ? 0 : index]);
    }
    const Verdict verdict = frame.way != nullptr ? fits : failed(frame.deepest);
    if (frame.may_recur) verdicts_.emplace(std::pair(frame.term, frame.deepest.sort), verdict);
    frames_.pop_back();
    return verdict;
  }

  const Signature& signature_;
  const SymbolTable& symbols_;
  std::deque<Known> sorts_;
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

std::optional<Misfit> find_misfit(Word term, const Sort& sort, const Signature& signature, const SymbolTable& symbols) {
  return SortChecker(signature, symbols).run(term, sort);
}

}  // namespace pleach::internal
