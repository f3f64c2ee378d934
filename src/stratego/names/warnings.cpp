#include "stratego/names/warnings.hpp"

#include "stratego/names/shared_variables.hpp"
#include "stratego/test_comments.hpp"

namespace pleach::internal::stratego::names {
namespace {

bool is_whole_program(Names& names) {
  const std::vector<Node>& definitions = names.modules().own[0].definitions;
  return names.modules().is_complete && std::ranges::count(definitions, "main", &Node::text) > 0;
}

enum class Slip : std::uint8_t {
  none,
  other_letter,  // As in `Lhs` and `Rhs`, which may well be meant.
  likely,        // A letter is missing, extra, in the other case or swapped with the next.
};

/// How `name` differs from `other`, if it is by one slip of the fingers. A series such as `step1`, `step2` has none.
Slip slip_between(std::string_view name, std::string_view other) {
  if (name.size() > other.size() + 1 || other.size() > name.size() + 1) return Slip::none;
  const auto stem = [](std::string_view text) { return text.substr(0, text.find_last_not_of("0123456789'-_") + 1); };
  if (stem(name) == stem(other)) return Slip::none;
  while (!name.empty() && !other.empty() && (name.front() == other.front() || name.back() == other.back())) {
    const std::size_t start = name.front() == other.front() ? 1 : 0;
    name = name.substr(start, name.size() - 1);
    other = other.substr(start, other.size() - 1);
  }
  if (name.size() == 1 && other.size() == 1)
    return lower_case(name) == lower_case(other) ? Slip::likely : Slip::other_letter;
  const bool is_swap = name.size() == 2 && other.size() == 2 && name[0] == other[1] && name[1] == other[0];
  return is_swap || name.size() + other.size() == 1 ? Slip::likely : Slip::none;
}

bool is_misspelling(std::string_view name, std::string_view other) {
  return other.size() > 2 && slip_between(name, other) != Slip::none;
}

class UnusedDefinitions {
 public:
  explicit UnusedDefinitions(Names& names) : names_(names), is_whole_(is_whole_program(names)) {
    for (const Strategy* caller : names.defined) {
      for (const Strategy* callee : caller->callees) {
        if (callee != caller) called_.insert(callee);
      }
    }
  }

  void report(std::vector<Diagnostic>& warnings) {
    for (const syntax::Module& module : names_.modules().own) {
      for (const Node& clause : module.definitions) {
        const Strategy& strategy = *names_[clause].strategy;
        if (!is_unused(strategy) || &clause != strategy.clauses[0]) continue;
        const std::optional<Resembled> other = resembled(strategy, module);
        const bool is_rule = (clause.number & syntax::is_rule) != 0;
        // Other programs may import a module, and `-m` can run any strategy.
        if (!other && !(is_whole_ && is_rule && &module == names_.modules().own.data())) continue;
        if (is_mentioned(strategy.name)) continue;
        Diagnostic unused =
            warning(Code::unused, clause.span, "nothing calls the {} `{}`", is_rule ? "rule" : "strategy", clause.text);
        if (other) unused = std::move(unused).see(other->name->span, other->role);
        if (other && !other->is_no_fix) {
          unused.advice = formatted("did you mean `{}`?", other->name->text);
          unused.replacement = {clause.span, other->name->text};
        }
        warnings.push_back(std::move(unused));
      }
    }
  }

 private:
  struct Resembled {
    const Node* name;
    std::string role;
    bool is_no_fix = false;  // Giving the definition that name may not be what mends it.
  };

  /// Whether the name stands where Names does not look, such as in a test or in text with a syntax error.
  bool is_mentioned(std::string_view name) {
    if (!std::exchange(has_mentions_, true)) {
      for (const syntax::Module& module : names_.modules().own) note_other_uses(module);
    }
    return mentioned_.contains(name);
  }

  void note_other_uses(const syntax::Module& module) {
    mentioned_.insert(module.skipped.names.begin(), module.skipped.names.end());
    for (const syntax::Annotation& each : module.annotations) {
      if (each.definition < module.definitions.size()) mentioned_.insert(module.definitions[each.definition].text);
    }
    const auto note_names = [&](const Node& tree) {
      syntax::for_each_node(tree, [&](const Node& node) { mentioned_.insert(node.text); });
    };
    for (const Node& strategy : strategies_in_tests(module.source)) note_names(strategy);
    for (const syntax::Overlay& overlay : module.overlays) note_names(overlay.term);
    for (const Node& definition : module.definitions) {
      syntax::for_each_node(definition, [&](const Node& node) {
        if (node.kind == Kind::unparsed) note_names(node);
      });
    }
  }

  [[nodiscard]] bool is_unused(const Strategy& strategy) const {
    return strategy.home == nullptr && strategy.is_plain() && !called_.contains(&strategy) && strategy.name != "main" &&
           !is_generated(strategy.name) && !names_.has_dynamic_calls &&
           strategy.clauses[0]->span.text() == strategy.name;
  }

  [[nodiscard]] std::optional<Resembled> resembled(const Strategy& unused, const syntax::Module& module) {
    if (std::optional<Resembled> neighbour = resembled_neighbour(*unused.clauses[0], module); neighbour || !is_whole_)
      return neighbour;
    // Each search looks at every name. A program with more unused definitions than this has them on purpose.
    constexpr std::size_t max_searches = 500;
    if (++searches_ > max_searches) return std::nullopt;
    // If only one call has the other name, that is as likely to be the slip, and its error says so.
    for (const Node* call : names_.unknown_calls) {
      if (is_misspelling(unused.name, call->text))
        return Resembled{call, formatted("`{}` is called here, and not defined", call->text),
                         std::ranges::count(names_.unknown_calls, call->text, &Node::text) == 1};
    }
    // Several clauses with one misspelt name are unlikely, and so is a misspelt name with a type of its own.
    if (unused.clauses.size() > 1 || !unused.declarations.empty()) return std::nullopt;
    for (const Strategy* other : names_.defined) {
      const Slip slip = other->name.size() > 2 ? slip_between(unused.name, other->name) : Slip::none;
      const bool is_close = slip == Slip::likely || (slip == Slip::other_letter && other->clauses.size() > 1);
      // `show = main; Show` is a strategy to run with `-m`, and no slip.
      const auto is_wrapper = [&] {
        return (unused.clauses[0]->number & syntax::is_rule) == 0 && lower_case(unused.name) == lower_case(other->name);
      };
      if (is_close && !other->uses.empty() && other->arity == unused.arity && !other->clauses.empty() && !is_wrapper())
        return Resembled{other->clauses[0], formatted("`{}` is defined here", other->name)};
    }
    return std::nullopt;
  }

  /// Finds a set of rules that the clause stands next to, and that it differs from by a slip or by its parameters. That
  /// is suspect even in a module whose definitions may be for its importers.
  [[nodiscard]] std::optional<Resembled> resembled_neighbour(const Node& clause, const syntax::Module& module) const {
    if (names_[clause].strategy->clauses.size() > 1) return std::nullopt;
    const auto index = static_cast<std::size_t>(&clause - module.definitions.data());
    for (const std::size_t beside : {index - 1, index + 1}) {
      if (beside >= module.definitions.size()) continue;
      const Node& other = module.definitions[beside];
      if (names_[other].strategy->clauses.size() < 2 ||
          (other.number & syntax::is_rule) != (clause.number & syntax::is_rule))
        continue;
      if (Arity::of(other) == Arity::of(clause) && other.text.size() > 1 &&
          slip_between(clause.text, other.text) != Slip::none)
        return Resembled{&other, formatted("`{}` is defined here", other.text)};
      if (other.text == clause.text && (clause.number & syntax::is_rule) != 0 && is_whole_)
        return Resembled{&other, formatted("this `{}` takes {}", other.text, Arity::of(other).in_words()), true};
    }
    return std::nullopt;
  }

  Names& names_;
  bool is_whole_;
  std::set<const Strategy*> called_;
  std::set<std::string, std::less<>> mentioned_;
  bool has_mentions_ = false;
  std::size_t searches_ = 0;
};

void warn_of_unknown_rules(Names& names, std::vector<Diagnostic>& warnings) {
  std::vector<std::string_view> known;
  for (const auto& [name, rule] : names.dynamic_rules) {
    if (rule.is_defined) known.push_back(name);
  }
  const bool is_whole = is_whole_program(names);
  for (const auto& [name, rule] : names.dynamic_rules) {
    if (rule.is_defined || names.modules().may_define(name)) continue;
    const auto is_meant = [meant = name](std::string_view other) { return is_misspelling(meant, other); };
    if (!is_whole && std::ranges::none_of(known, is_meant)) continue;
    for (const Node* mention : rule.mentions) {
      warnings.push_back(warning(Code::undeclared, mention->span, "no `rules(...)` defines the dynamic rule `{}`", name)
                             .suggest(name, known));
    }
  }
}

/// Warns of a dynamic rule that is never applied, if its name is close to that of one that is.
void warn_of_unused_rules(Names& names, std::vector<Diagnostic>& warnings) {
  std::vector<std::string_view> applied;
  std::vector<std::string_view> others;
  for (const auto& [name, rule] : names.dynamic_rules) {
    const auto is_used = [](const Strategy* each) { return !each->uses.empty(); };
    const bool is_applied = !rule.derived_uses.empty() || std::ranges::any_of(names.globals_named(name), is_used);
    if (rule.is_defined) (is_applied ? applied : others).push_back(name);
  }
  for (const Node* call : names.unknown_calls) applied.emplace_back(call->text);
  for (const std::string_view name : others) {
    const auto meant = std::ranges::find_if(
        applied, [&](std::string_view other) { return other.size() > 2 && slip_between(name, other) == Slip::likely; });
    if (meant == applied.end() || !names.modules().is_complete) continue;
    const Node& first = *names.dynamic_rules[name].mentions[0];
    warnings.push_back(
        warning(Code::unused, first.span, "nothing applies the dynamic rule `{}`", name).suggest(name, {*meant}));
  }
}

}  // namespace

bool awaits_embedding(const Strategy& strategy) {
  return strategy.home == nullptr && strategy.clauses.empty() && !strategy.externals.empty() &&
         strategy.arity.strategies == 0;
}

void add_warnings(Names& names, std::vector<Diagnostic>& warnings) {
  UnusedDefinitions(names).report(warnings);
  warn_of_unknown_rules(names, warnings);
  warn_of_unused_rules(names, warnings);
  warn_of_shared_variables(names, warnings);
  for (const Strategy* each : names.defined) {
    if (!awaits_embedding(*each) || (each->uses.empty() && each->modifiers.empty())) continue;
    warnings.push_back(warning(Code::unsupported, (each->uses.empty() ? each->modifiers : each->uses)[0]->span,
                               "the external strategy `{}` is not in the library", each->name)
                           .note("the program can run only in a C++ program that supplies it"));
  }
}

}  // namespace pleach::internal::stratego::names
