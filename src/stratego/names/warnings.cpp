#include "stratego/names/warnings.hpp"

#include "stratego/names/parameters.hpp"
#include "stratego/test_comments.hpp"

namespace pleach::internal::stratego::names {
namespace {

bool is_generated(std::string_view name) { return name.find('%') != std::string_view::npos; }

bool is_whole_program(Names& names) {
  const std::vector<Node>& definitions = names.modules().own[0].definitions;
  return names.modules().is_complete && std::ranges::count(definitions, "main", &Node::text) > 0;
}

/// Whether `name` looks like a slip for `other`, and not like one of a series, such as `step1` or `step'`.
bool is_misspelling(std::string_view name, std::string_view other) {
  const auto stem = [](std::string_view text) { return text.substr(0, text.find_last_not_of("0123456789'-_") + 1); };
  if (stem(name) == stem(other) || name.size() > other.size() + 2 || other.size() > name.size() + 2) return false;
  constexpr std::size_t longest_compared = 64;
  constexpr std::size_t length_for_two_slips = 12;
  return other.size() > 2 && other.size() <= longest_compared &&
         edit_distance(name, other) <= (other.size() < length_for_two_slips ? 1U : 2U);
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
        const std::optional<Resembled> other = is_whole_ ? resembled(strategy) : resembled_neighbour(clause, module);
        const bool is_rule = (clause.number & syntax::is_rule) != 0;
        // Other programs may import a module, and `-m` can run any strategy.
        if (!other && !(is_whole_ && is_rule && &module == names_.modules().own.data())) continue;
        if (is_mentioned(strategy.name)) continue;
        Diagnostic unused =
            warning(Code::unused, clause.span, "nothing calls the {} `{}`", is_rule ? "rule" : "strategy", clause.text);
        if (other) unused = std::move(unused).see(other->name->span, other->role);
        // If only one call has the other name, that is as likely to be the slip, and its error says so.
        if (other && !other->is_only_call) {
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
    bool is_only_call = false;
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

  [[nodiscard]] std::optional<Resembled> resembled(const Strategy& unused) const {
    for (const Node* call : names_.unknown_calls) {
      if (is_misspelling(unused.name, call->text) || closest_name(call->text, {unused.name}) == unused.name)
        return Resembled{call, formatted("`{}` is called here, and not defined", call->text),
                         std::ranges::count(names_.unknown_calls, call->text, &Node::text) == 1};
    }
    // Several clauses with one misspelt name are unlikely, and so is a misspelt name with a type of its own.
    if (unused.clauses.size() > 1 || !unused.declarations.empty()) return std::nullopt;
    for (const Strategy* other : names_.defined) {
      const bool is_used = called_.contains(other) || !other->uses.empty();
      // `show = main; Show` is a strategy to run with `-m`, and no slip.
      const auto is_wrapper = [&] {
        return (unused.clauses[0]->number & syntax::is_rule) == 0 && lower_case(unused.name) == lower_case(other->name);
      };
      if (is_used && other->arity == unused.arity && !other->clauses.empty() &&
          is_misspelling(unused.name, other->name) && !is_wrapper())
        return Resembled{other->clauses[0], formatted("`{}` is defined here", other->name)};
    }
    return std::nullopt;
  }

  /// Any definition of a module that is no whole program may be for its importers. So this asks for more: the clause
  /// stands next to those of a set of rules.
  [[nodiscard]] std::optional<Resembled> resembled_neighbour(const Node& clause, const syntax::Module& module) const {
    if (names_[clause].strategy->clauses.size() > 1) return std::nullopt;
    const auto index = static_cast<std::size_t>(&clause - module.definitions.data());
    for (const std::size_t beside : {index - 1, index + 1}) {
      if (beside >= module.definitions.size()) continue;
      const Node& other = module.definitions[beside];
      if (names_[other].strategy->clauses.size() > 1 && Arity::of(other) == Arity::of(clause) &&
          is_misspelling(clause.text, other.text))
        return Resembled{&other, formatted("`{}` is defined here", other.text)};
    }
    return std::nullopt;
  }

  Names& names_;
  bool is_whole_;
  std::set<const Strategy*> called_;
  std::set<std::string, std::less<>> mentioned_;
  bool has_mentions_ = false;
};

void warn_of_unknown_rules(Names& names, std::vector<Diagnostic>& warnings) {
  std::vector<std::string_view> known;
  for (const auto& [name, rule] : names.dynamic_rules) {
    if (rule.is_defined) known.push_back(name);
  }
  for (const auto& [name, rule] : names.dynamic_rules) {
    if (rule.is_defined || names.modules().may_define(name)) continue;
    const auto is_meant = [meant = name](std::string_view other) { return is_misspelling(meant, other); };
    if (!is_whole_program(names) && std::ranges::none_of(known, is_meant)) continue;
    for (const Node* mention : rule.mentions) {
      warnings.push_back(warning(Code::undeclared, mention->span, "no `rules(...)` defines the dynamic rule `{}`", name)
                             .suggest(name, known));
    }
  }
}

/// Finds the variables that only a lambda uses, but whose scope lies outside a call that applies it several times.
class SharedVariables {
 public:
  SharedVariables(Names& names, std::vector<Diagnostic>& warnings) : names_(names), warnings_(warnings) {}

  void walk(const Node& node) {
    if (!repeating_.empty() && node.kind != Kind::name) inner_scopes_.emplace(&node, repeating_.size());
    if (node.kind == Kind::rule && !repeating_.empty()) check(node);
    Strategy* callee = node.kind == Kind::call ? names_[node].strategy : nullptr;
    if (node.kind == Kind::all || node.kind == Kind::some) return walk_repeated(node[0], node);
    if (node.kind == Kind::dynamic_rules) return;
    if (callee == nullptr) {
      for (const Node& part : node.children) walk(part);
      return;
    }
    walk(node[1]);
    for (std::size_t i = 0; i < node[0].children.size(); ++i) {
      const Node& argument = node[0][i];
      if (!argument.children.empty() && parameters_.is_repeated(*callee, i)) {
        walk_repeated(argument, node);
      } else {
        walk(argument);
      }
    }
  }

 private:
  void walk_repeated(const Node& argument, const Node& call) {
    repeating_.push_back(&call);
    walk(argument);
    repeating_.pop_back();
    if (repeating_.empty()) inner_scopes_.clear();
  }

  void check(const Node& rule) {
    const Span& extent = rule.span;
    const auto is_inside = [&](const Node* use) {
      return use->span.offset >= extent.offset && use->span.offset < extent.offset + extent.length;
    };
    std::set<const Node*> scopes;
    syntax::for_each_node(rule, [&](const Node& node) {
      const Variable* variable = node.kind == Kind::name || node.kind == Kind::alias ? names_[node].variable : nullptr;
      if (variable == nullptr) {
        scopes.insert(&node);
        return;
      }
      if (variable->uses[0] != &node || is_generated(variable->name) || scopes.contains(variable->scope)) return;
      const auto scope = inner_scopes_.find(variable->scope);
      if (scope != inner_scopes_.end() && scope->second == repeating_.size()) return;
      if (std::ranges::all_of(variable->uses, is_inside) && reported_.insert(variable).second) report(node);
    });
  }

  void report(const Node& variable) {
    const Node& call = *repeating_.back();
    const std::string_view callee = call.kind == Kind::all    ? "all"
                                    : call.kind == Kind::some ? "some"
                                                              : std::string_view(call.text);
    warnings_.push_back(
        warning(Code::shared_variable, variable.span, "`{}` keeps its value from one call of this rule to the next",
                variable.text)
            .see(call.span,
                 formatted("`{}` can call the rule several times, and a call with another value fails", callee))
            .help(formatted("give each call its own variable, with `{{{}: ...}}` around the rule", variable.text)));
  }

  Names& names_;
  std::vector<Diagnostic>& warnings_;
  Parameters parameters_{names_};
  std::vector<const Node*> repeating_;               // The enclosing calls that repeat the current node.
  std::map<const Node*, std::size_t> inner_scopes_;  // For each node within those, how many of them enclose it.
  std::set<const Variable*> reported_;
};

}  // namespace

bool awaits_embedding(const Strategy& strategy) {
  return strategy.home == nullptr && strategy.clauses.empty() && !strategy.externals.empty() &&
         strategy.arity.strategies == 0;
}

void add_warnings(Names& names, std::vector<Diagnostic>& warnings) {
  UnusedDefinitions(names).report(warnings);
  warn_of_unknown_rules(names, warnings);
  SharedVariables shared(names, warnings);
  for (const syntax::Module* module : names.subjects()) {
    for (const Node& definition : module->definitions) shared.walk(definition);
  }
  for (const Strategy* each : names.defined) {
    if (!awaits_embedding(*each) || (each->uses.empty() && each->modifiers.empty())) continue;
    warnings.push_back(warning(Code::unsupported, (each->uses.empty() ? each->modifiers : each->uses)[0]->span,
                               "the external strategy `{}` is not in the library", each->name)
                           .note("the program can run only in a C++ program that supplies it"));
  }
}

}  // namespace pleach::internal::stratego::names
