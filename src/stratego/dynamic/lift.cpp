// Replaces dynamic rules by plain Stratego. It walks each definition in execution order, so that it knows which
// variables are bound where a rule is defined.
#include "stratego/dynamic/lift.hpp"

#include <algorithm>

#include "stratego/dynamic/catalogue.hpp"
#include "stratego/dynamic/variables.hpp"

namespace pleach::internal::stratego {
namespace dynamic {
namespace {

bool has_dynamic_rules(const Node& node) {
  return node.kind == Kind::dynamic_rules || node.kind == Kind::dynamic_scope || node.kind == Kind::fork ||
         node.kind == Kind::fixed_point || std::ranges::any_of(node.children, has_dynamic_rules);
}

bool runs_strategy(const Node& term) {
  return term.kind == Kind::applied || term.kind == Kind::wrapped || term.kind == Kind::quotation ||
         std::ranges::any_of(term.children, runs_strategy);
}

void collect_calls(const Node& node, Calls& calls) {
  const bool may_be_derived =
      (node.kind == Kind::call || node.kind == Kind::reference) && node.text.find('-') != std::string::npos;
  if (may_be_derived) calls.names.insert(node.text);
  calls.are_computed |= node.kind == Kind::dynamic_call;
  for (const Node& child : node.children) collect_calls(child, calls);
}

class Lifter {
 public:
  Lifter(Catalogue& catalogue, const TermNames& term_names, Diagnostics& diagnostics)
      : catalogue_(catalogue), term_names_(term_names), diagnostics_(diagnostics) {}

  /// Walks the `body` of a definition or a dynamic rule, with the parameters of its `head` in scope.
  void walk_definition(Node& head, Node& body) {
    const std::size_t outer_locals = locals_.size();
    for (const Node& parameter : head[0].children) add_local(parameter);
    variables_.with_fresh(variables_of(head[1], term_names_), [&] {
      match(head.children[1]);
      walk(body);
    });
    locals_.resize(outer_locals);
  }

 private:
  /// A strategy in local scope: a parameter, or one that `let` or `rec` defines.
  struct Local {
    Signature signature;
    std::size_t rule_depth;
    Variables::Bound binds;  // The outer variables that a call of this strategy binds.
  };

  /// The sequence of strategies that replaces one `rules(...)`, and the temporary variables that they need.
  struct Steps {
    Nodes variables;
    Nodes strategies;
  };

  // Tracking which variables are bound.

  /// Walks a strategy, or a term that is built. Patterns go to match().
  void walk(Node& node) {
    Nodes& parts = node.children;
    switch (node.kind) {
      case Kind::name:
      case Kind::alias: variables_.use(node.text); return walk_all(parts);
      case Kind::match: return match(parts[0]);
      case Kind::then_match: walk(parts[0]); return match(parts[1]);
      case Kind::assignment: walk(parts[1]); return match(parts[0]);
      case Kind::applied: walk(parts[1]); return walk(parts[0]);
      case Kind::rule:
        match(parts[0]);
        walk_all(std::span(parts).subspan(2));
        return walk(parts[1]);
      case Kind::choice: return walk_branches(parts, 1);
      case Kind::guarded:
      case Kind::conditional: return walk_branches(parts, 2);
      case Kind::cases: return walk_cases(parts);
      case Kind::negation: variables_.tentatively([&] { walk(parts[0]); }); return;
      case Kind::fresh: return variables_.with_all_fresh([&] { walk(parts[0]); });
      case Kind::scope: {
        const Node names = Maker{node.span}.group({parts.begin(), parts.end() - 1});
        return variables_.with_fresh(variables_of(names, term_names_), [&] { walk(parts.back()); });
      }
      case Kind::lambda: return variables_.with_fresh(own_variables(node[0][0]), [&] { walk(parts[0]); });
      case Kind::recursion:
        locals_.push_back({{node.text, 0, 0}, variables_.rule_depth(), {}});
        walk(parts[0]);
        return locals_.pop_back();
      case Kind::let: return walk_let(parts);
      case Kind::reference:
      case Kind::call: return walk_call(node);
      case Kind::dynamic_rules: return lift_rules(node);
      case Kind::dynamic_scope: return lift_scope(node);
      case Kind::fork: return lift_flow(node, "@dr-fork-and-intersect-union");
      case Kind::fixed_point: return lift_flow(node, "@dr-fix-and-intersect-union");
      default: return walk_all(parts);
    }
  }

  /// Returns the variables of a lambda's left side, and the new ones in its strategies.
  [[nodiscard]] std::vector<std::string> own_variables(const Node& left) const {
    std::vector<std::string> names = variables_of(left, term_names_);
    syntax::for_each_node(left, [&](const Node& part) {
      if ((part.kind == Kind::name || part.kind == Kind::alias) && !variables_.is_bound(part.text))
        names.push_back(part.text);
    });
    return names;
  }

  void walk_all(std::span<Node> parts) {
    for (Node& part : parts) walk(part);
  }

  /// Binds the pattern's variables, and then walks the strategies in it, which run after the match.
  void match(Node& pattern) {
    for (const std::string& name : variables_of(pattern, term_names_)) variables_.match(name);
    walk_strategies_in(pattern);
  }

  void walk_strategies_in(Node& pattern) {
    if (pattern.kind == Kind::wrapped || pattern.kind == Kind::applied) return walk(pattern);
    for (Node& part : pattern.children) walk_strategies_in(part);
  }

  /// Walks the branches of a choice, each made of `width` consecutive parts. A branch does not see the bindings of
  /// earlier branches, which have failed.
  void walk_branches(std::span<Node> parts, std::size_t width) {
    Variables::Bound after;
    for (std::size_t first = 0; first < parts.size(); first += width) {
      after.merge(
          variables_.tentatively([&] { walk_all(parts.subspan(first, std::min(width, parts.size() - first))); }));
    }
    variables_.merge(after);
  }

  void walk_cases(Nodes& parts) {
    walk(parts[0]);
    const Variables::Bound after = variables_.tentatively([&] { walk_branches(std::span(parts).subspan(2), 2); });
    walk(parts[1]);
    variables_.merge(after);
  }

  void add_local(const Node& node) { locals_.push_back({signature_of(node), variables_.rule_depth(), {}}); }

  void walk_let(Nodes& parts) {
    const std::size_t outer_locals = locals_.size();
    const std::span definitions = std::span(parts).first(parts.size() - 1);
    for (const Node& definition : definitions) add_local(definition);
    for (Node& definition : definitions) {
      Variables::Bound after = variables_.tentatively([&] { walk_definition(definition, definition.children[2]); });
      if ((definition.number & syntax::is_rule) == 0) find_local(definition)->binds.merge(after);
    }
    walk(parts.back());
    locals_.resize(outer_locals);
  }

  Local* find_local(const Node& node) {
    const auto found = std::ranges::find(locals_.rbegin(), locals_.rend(), signature_of(node), &Local::signature);
    return found == locals_.rend() ? nullptr : &*found;
  }

  void walk_call(Node& call) {
    // Walk the term arguments before the strategy arguments, since they are built first.
    std::for_each(call.children.rbegin(), call.children.rend(), [&](Node& group) { walk(group); });
    const Local* local = find_local(call);
    if (local == nullptr) return;
    if (local->rule_depth == variables_.rule_depth()) return variables_.merge(local->binds);
    diagnostics_.report(
        error(Code::misplaced, call.span, "a dynamic rule cannot call the local strategy `{}`", call.text)
            .note("the rule may be applied after the enclosing definition has returned")
            .help("give the rule a strategy parameter, or define the strategy at the top level"));
    call = Maker{call.span}.of(Kind::fail);
  }

  // Replacing each dynamic-rule construct by plain Stratego.

  /// Adds to `steps` a strategy that builds `term` and binds it to a fresh variable. Returns the variable.
  Node evaluated(Node term, Steps& steps) {
    const Maker make{term.span};
    walk(term);
    Node variable = make.variable("value%" + std::to_string(++temporaries_));
    variables_.match(variable.text);
    steps.variables.push_back(variable);
    steps.strategies.push_back(make.where(make.sequence(nodes(make.build(std::move(term)), make.match(variable)))));
    return variable;
  }

  /// Returns an equivalent of `term` that runs no strategy, so it can be built repeatedly and from any current term. If
  /// `term` runs one, it is evaluated once, in `steps`.
  Node stable_term(Node term, Steps& steps) {
    if (runs_strategy(term)) return evaluated(std::move(term), steps);
    walk(term);
    return term;
  }

  static Node effect(const Maker& make, std::string primitive, Nodes arguments) {
    return make.where(make.primitive(std::move(primitive), std::move(arguments)));
  }

  void add_label(const Node& owner, Node label, Steps& steps) {
    const Maker make{owner.span};
    walk(label);
    steps.strategies.push_back(effect(make, "rules_label", nodes(make.rule(owner.text), std::move(label))));
  }

  void lift_rules(Node& node) {
    Steps steps;
    for (Node& item : node.children) {
      const Node& named = item.kind == Kind::label_scope ? item : item[0];
      catalogue_.add_name(named.text, named.span);
      if (item.kind == Kind::label_scope) {
        add_label(item, std::move(item.children[0]), steps);
      } else {
        lift_item(item, steps);
      }
    }
    const Maker make{node.span};
    node = make.scope(std::move(steps.variables), make.sequence(std::move(steps.strategies)));
  }

  /// Returns the rule `l -> r` that an item of `rules(...)` defines, expanding shorthands such as `R := v`.
  Node rule_of(Node& item, Steps& steps) {
    const Maker make{item[0].span};
    Node& second = item.children[1];
    if (item.kind == Kind::set_rule_match) {
      return make.of(Kind::rule, nodes(std::move(second), make.variable(subject_variable)));
    }
    if (item.kind == Kind::assign_rule || item.kind == Kind::append_rule) {
      Node key = second.is_present() ? std::move(second) : make.wildcard();
      if (runs_strategy(key)) key = evaluated(std::move(key), steps);
      return make.of(Kind::rule, nodes(std::move(key), evaluated(std::move(item.children[2]), steps)));
    }
    for (Node& condition : std::span(second.children).subspan(2)) {
      if (condition.kind != Kind::with) continue;
      diagnostics_.report(error(Code::misplaced, condition.span, "a dynamic rule cannot have a `with` clause")
                              .help("write `where`, or `where with(...)` if the condition must hold"));
    }
    return std::move(second);
  }

  /// Returns the first arguments of a primitive such as `rules_set`: the rule's name, the label of the scope to change,
  /// and the two terms from key_of().
  Nodes target_arguments(Node& head, const Node& pattern, Node label) {
    Nodes target = nodes(Maker{head.span}.rule(head.text), std::move(label));
    for (Node& part : key_of(pattern, term_names_)) target.push_back(std::move(part));
    return target;
  }

  /// For each `c#(ts)` in the pattern with `c` bound, adds a step that fails unless `c` is a valid constructor.
  static void check_constructors(const Node& pattern, Steps& steps) {
    const Maker make{pattern.span};
    if (pattern.kind == Kind::exploded && pattern[0].kind == Kind::name) {
      steps.strategies.push_back(effect(make, "implode", nodes(pattern[0], make.list())));
    }
    for (const Node& part : pattern.children) check_constructors(part, steps);
  }

  LeftSide left_side_of(const Node& head, const Node& left) {
    const std::vector<std::string> parameters = variables_of(head[1], term_names_);
    return analyse_left_side(left, term_names_, [&](const std::string& name) {
      return variables_.is_bound(name) && std::ranges::count(parameters, name) == 0;
    });
  }

  void lift_item(Node& item, Steps& steps) {
    Node& head = item.children[0];
    const Maker make{head.span};
    Node label = make.hole();
    if (head[2].is_present() && head.number == 1) {
      add_label(head, std::move(head.children[2]), steps);
    } else if (head[2].is_present()) {
      label = stable_term(std::move(head.children[2]), steps);
    }

    const bool defines = item.kind != Kind::undefine_rule;
    Node rule = defines ? rule_of(item, steps) : Node();
    LeftSide left = left_side_of(head, defines ? rule[0] : item[1]);
    check_constructors(left.pattern, steps);
    catalogue_.add_left_side(head, left.pattern, defines);
    const Nodes target = target_arguments(head, left.pattern, std::move(label));
    const auto add_step = [&](std::string primitive, Nodes rest) {
      rest.insert(rest.begin(), target.begin(), target.end());
      steps.strategies.push_back(effect(make, std::move(primitive), std::move(rest)));
    };
    if (!defines) {
      for (const std::string& name : left.variables) variables_.use(name);
      return add_step("rules_set", nodes(make.list()));
    }

    Node dependencies;
    if ((item.kind == Kind::set_rule || item.kind == Kind::add_rule) && item[2].is_present()) {
      catalogue_.mark_dependent(head.text);
      dependencies = stable_term(std::move(item.children[2]), steps);
    }
    std::vector<std::string> inherited = variables_.in_rule([&] { walk_definition(head, rule); });
    const Node closure = catalogue_.add_rule({std::move(head), std::move(rule), std::move(left), std::move(inherited)});
    if (item.kind == Kind::add_rule || item.kind == Kind::append_rule) {
      add_step("rules_add", nodes(closure));
    } else {
      add_step("rules_set", nodes(make.list(nodes(closure))));
    }
    if (dependencies.is_present()) add_step("rules_depend", nodes(closure, std::move(dependencies)));
  }

  void lift_scope(Node& node) {
    const Maker make{node.span};
    Node& names = node.children[0];
    Node& body = node.children[1];
    if (names.kind == Kind::computed_names) {
      Node list = name_list(names);
      walk(body);
      node = make.call("@dr-scopes", nodes(std::move(body)), nodes(std::move(list)));
      return;
    }
    Nodes outside;
    Steps inside;
    Nodes ends;
    for (Node& name : names.children) {
      outside.push_back(effect(make, "rules_begin", nodes(make.rule(name.text))));
      ends.push_back(effect(make, "rules_end", nodes(make.rule(name.text))));
      if (name[0].is_present()) add_label(name, std::move(name.children[0]), inside);
    }
    walk(body);
    inside.strategies.push_back(std::move(body));
    Node on_success = make.sequence(ends);
    ends.push_back(make.of(Kind::fail));
    outside.push_back(make.of(Kind::guarded, nodes(make.sequence(std::move(inside.strategies)), std::move(on_success),
                                                   make.sequence(std::move(ends)))));
    node = make.sequence(std::move(outside));
  }

  /// Returns a term for the list of rule names in a construct such as `{| R, S : s |}` or `s1 /R, S\ s2`.
  Node name_list(Node& names) {
    if (names.kind == Kind::computed_names) {
      walk(names.children[0]);
      return std::move(names.children[0]);
    }
    const Maker make{names.span};
    Nodes list;
    for (const Node& name : names.children) list.push_back(make.rule(name.text));
    return make.list(std::move(list));
  }

  /// Replaces a fork (`s1 /R\S/ s2`) or a fixed point (`/R\S/* s`) by a call of the library's `strategy`. The node's
  /// children are its strategies, the rules to intersect and the rules to unite.
  void lift_flow(Node& node, std::string strategy) {
    const Maker make{node.span};
    Nodes strategies = std::move(node.children);
    Nodes lists;
    for (Node& names : std::span(strategies).last(2)) {
      lists.push_back(names.is_present() ? name_list(names) : make.list());
    }
    strategies.resize(strategies.size() - 2);
    walk_all(strategies);
    node = make.call(std::move(strategy), std::move(strategies), std::move(lists));
  }

  Catalogue& catalogue_;
  const TermNames& term_names_;
  Diagnostics& diagnostics_;
  Variables variables_;
  std::vector<Local> locals_;
  std::size_t temporaries_ = 0;
};

}  // namespace
}  // namespace dynamic

std::vector<syntax::Node> lift_dynamic_rules(std::span<syntax::Module> modules,
                                             const std::function<bool(std::string_view)>& is_constant,
                                             Diagnostics& diagnostics) {
  using namespace dynamic;
  std::vector<Node*> to_lift;
  for (syntax::Module& module : modules) {
    for (Node& definition : module.definitions) {
      if (has_dynamic_rules(definition)) to_lift.push_back(&definition);
    }
    for (syntax::Overlay& overlay : module.overlays) {
      if (!has_dynamic_rules(overlay.term)) continue;
      diagnostics.report(
          error(Code::misplaced, overlay.span, "the overlay `{}` cannot define or scope dynamic rules", overlay.name));
      overlay.term = Maker{overlay.span}.list();
    }
  }
  if (to_lift.empty()) return {};

  TermNames term_names{is_constant, {}};
  std::set<Signature> defined;
  Calls called;
  for (const syntax::Module& module : modules) {
    for (const syntax::Overlay& overlay : module.overlays) {
      term_names.overlays.insert(overlay.name);
      collect_calls(overlay.term, called);
    }
    for (const Node& definition : module.definitions) {
      defined.insert(signature_of(definition));
      collect_calls(definition, called);
    }
  }
  Catalogue catalogue(term_names, diagnostics);
  catalogue.take_stamps_from(modules[0].lasting_stamps);
  for (Node* definition : to_lift) {
    Lifter(catalogue, term_names, diagnostics).walk_definition(*definition, definition->children[2]);
  }
  return catalogue.generate(defined, called);
}

}  // namespace pleach::internal::stratego
