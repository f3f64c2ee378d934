#include "codemod/rules/lowering.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "codemod/quote/match.hpp"

namespace pleach::internal::codemod {
namespace {

using stratego::dynamic::Maker;
using stratego::dynamic::nodes;
using Syntax = stratego::syntax::Node;
using Form = stratego::syntax::Kind;
using Syntaxes = std::vector<Syntax>;
using NameCounts = std::map<std::string, std::size_t>;

class Lowerer {
 public:
  Lowerer(const Purpose& purpose, std::optional<FindingStep> finding, Services& services, Diagnostics& diagnostics)
      : purpose_(purpose), finding_(std::move(finding)), services_(services), diagnostics_(diagnostics) {}

  void run(Syntax& definition) && {
    Syntax& body = definition.children[2];
    const Maker make{definition.span};
    left_quotation_ =
        left_quotation_of(definition) != nullptr ? &quotation_of(*left_quotation_of(definition)) : nullptr;
    if (purpose_.explains && body.is_present()) note_progress(definition);
    if (body.kind == Form::rule && (definition.number & stratego::syntax::is_rule) != 0) {
      top_rule_ = &body;
    } else if (finding_) {
      Syntaxes steps = body.kind == Form::sequence ? std::move(body.children) : nodes(std::move(body));
      if (steps.back().kind == Form::build) steps.back() = unless_refused(std::move(steps.back()));
      steps.push_back(record_finding(make, make.list(), current(make)));
      body = make.sequence(std::move(steps));
    }
    count_names(definition, names_);
    for (const Syntax& variable : finding_ ? std::span(finding_->variables) : std::span<Syntax>())
      ++names_[variable.text];
    walk(definition);
  }

 private:
  /// A quotation that was taken out of a pattern, where a generated variable now stands. `number` makes the generated
  /// names for this quotation unique.
  struct Matched {
    const Quotation* quotation;
    std::string number;
    std::size_t service;
    bool is_current_term;  // Whether it is matched against the current term itself.

    [[nodiscard]] Syntax own(std::string_view role) const {
      return Maker{quotation->span}.variable(formatted("{}%{}", role, number));
    }
  };

  /// Makes each step of a definition, after its left side, record that it has been reached.
  void note_progress(Syntax& definition) {
    // A lint rule and its copy share one outline.
    std::vector<DefinitionOutline>& outlines = services_.definitions;
    const auto index = static_cast<std::size_t>(
        std::ranges::find_if(outlines, [&](const DefinitionOutline& each) { return each.is_at(definition.span); }) -
        outlines.begin());
    if (index == outlines.size()) outlines.push_back({definition.span, left_quotation_});
    Syntax& body = definition.children[2];
    const auto reach = [&](const Span& span) {
      const Maker make{span};
      return make.where(call_service(services_, {.kind = Service::Kind::reach, .rule = index, .span = span}, make,
                                     nodes(current(make))));
    };
    if (body.kind != Form::rule && body.kind != Form::sequence) return;
    const std::size_t skipped = body.kind == Form::rule ? 2 : left_quotation_ != nullptr ? 1 : 0;
    for (std::size_t i = body.children.size(); i-- > skipped;)
      body.children.insert(body.children.begin() + static_cast<std::ptrdiff_t>(i), reach(body[i].span));
    if (body.kind == Form::rule) body.children.push_back(reach(body[1].span));
  }

  void reporting(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& failure) {
      diagnostics_.report(failure.diagnostic());
    }
  }

  [[nodiscard]] const Quotation& quotation_of(const Syntax& node) const {
    return services_.quotations[static_cast<std::size_t>(node.number)];
  }

  void count_names(const Syntax& node, NameCounts& counts) const {
    if (node.kind == Form::name || node.kind == Form::alias) ++counts[node.text];
    for (const Syntax& child : node.children) count_names(child, counts);
    if (node.kind != Form::code) return;
    for (const Quotation::Variable& variable : quotation_of(node).variables) ++counts[variable.name];
  }

  /// Returns the variables of `parts` that occur nowhere else in the current definition.
  [[nodiscard]] std::set<std::string> names_only_in(std::span<const Syntax> parts) const {
    NameCounts counts;
    for (const Syntax& part : parts) count_names(part, counts);
    std::set<std::string> found;
    for (const auto& [name, count] : counts) {
      if (const auto all = names_.find(name); all != names_.end() && all->second == count) found.insert(name);
    }
    return found;
  }

  static bool has_quotation(const Syntax& pattern) {
    const bool is_built =
        pattern.kind == Form::wrapped || pattern.kind == Form::applied || pattern.kind == Form::quotation;
    return pattern.kind == Form::code || (!is_built && std::ranges::any_of(pattern.children, has_quotation));
  }

  static Syntax* pattern_of(Syntax& strategy) {
    if (strategy.kind == Form::then_match) return &strategy.children[1];
    return strategy.kind == Form::match || strategy.kind == Form::assignment ? strategy.children.data() : nullptr;
  }

  // Lowering strategies and built terms.

  void walk(Syntax& node) {
    Syntaxes& parts = node.children;
    switch (node.kind) {
      case Form::code: node = built(node); return;
      case Form::build:
        if (parts[0].kind != Form::code || condition_depth_ > 0) break;
        node = result_step(std::move(parts[0]), nullptr);
        return;
      case Form::where:
      case Form::with:
      case Form::applied:
      case Form::wrapped:
        ++condition_depth_;
        for (Syntax& part : parts) walk(part);
        --condition_depth_;
        return;
      case Form::match:
      case Form::then_match:
      case Form::assignment:
        if (!has_quotation(*pattern_of(node))) break;
        node = Maker{node.span}.of(Form::sequence, nodes(std::exchange(node, {})));
        [[fallthrough]];
      case Form::sequence: return lower_sequence(node);
      case Form::rule:
      case Form::lambda: {
        const Maker make{node.span};
        Syntaxes fresh = lower_rule(node.kind == Form::rule ? node : parts[0], node.kind == Form::lambda);
        node = make.scope(std::move(fresh), std::move(node));
        return;
      }
      case Form::definition:
        make_plain(parts[1]);
        if ((node.number & stratego::syntax::is_rule) == 0 || parts[2].kind != Form::rule) break;
        lower_rule(parts[2], false);
        return;
      case Form::set_rule:
      case Form::add_rule: make_plain(parts[1].children[0]); break;
      case Form::set_rule_match:
      case Form::undefine_rule:
      case Form::assign_rule:
      case Form::append_rule:
      case Form::rule_head: make_plain(parts[1]); break;
      default: break;
    }
    for (Syntax& part : parts) walk(part);
  }

  /// Lowers `s1; s2; ...`. The steps after the match of a quotation are nested inside that match, so that if they fail,
  /// the quotation is matched in the next possible way.
  void lower_sequence(Syntax& node) {
    Syntaxes& steps = node.children;
    for (auto step = steps.begin(); step != steps.end(); ++step) {
      Syntax* pattern = pattern_of(*step);
      if (pattern == nullptr || !has_quotation(*pattern)) {
        walk(*step);
        continue;
      }
      const Maker make{step->span};
      NameCounts earlier;
      for (Syntax& part : step->children) {
        if (&part != pattern) count_names(part, earlier);
      }
      std::set<std::string> own = names_only_in({step, steps.end()});
      std::erase_if(own, [&](const std::string& name) { return earlier.contains(name); });
      const bool is_of_current = step->kind == Form::match;
      const std::vector<Matched> matched = take_quotations(*pattern, own, is_of_current);
      for (Syntax& part : step->children) walk(part);
      Syntax rest = make.of(Form::sequence, {std::make_move_iterator(step + 1), std::make_move_iterator(steps.end())});
      steps.erase(step + 1, steps.end());
      with_left_side(matched, [&] { walk(rest); });
      Syntax tests = followed_by(matched, std::move(rest), own);
      steps.back() =
          make.scope(temporaries_of(matched), make.sequence(nodes(std::move(steps.back()), std::move(tests))));
      return;
    }
  }

  /// Lowers a rule, and returns the variables that need a fresh scope each time that it is applied.
  Syntaxes lower_rule(Syntax& rule, bool is_lambda) {
    Syntaxes& parts = rule.children;
    const bool has_finding = finding_ && &rule == top_rule_;
    if (!has_finding && !stratego::has_quotation(rule)) {
      for (Syntax& part : parts) walk(part);
      return {};
    }
    const Maker make{rule.span};
    const bool is_window = parts[0].kind == Form::code && quotation_of(parts[0]).is_window();
    std::set<std::string> own = names_only_in({&rule, 1});
    for (const Syntax& variable : has_finding ? std::span(finding_->variables) : std::span<Syntax>())
      own.insert(variable.text);
    NameCounts left;
    if (is_lambda && has_quotation(parts[0])) count_names(parts[0], left);
    for (const auto& [name, count] : left) own.insert(name);
    const std::vector<std::size_t> outer_matches = std::exchange(loose_matches_, {});
    const std::vector<Matched> matched = take_quotations(parts[0], own, true);
    walk(parts[0]);
    Syntaxes steps(std::make_move_iterator(parts.begin() + 2), std::make_move_iterator(parts.end()));
    parts.resize(2);
    with_left_side(matched, [&] {
      for (Syntax& step : steps) walk(step);
      Syntax result = result_step(std::move(parts[1]), is_window ? matched.data() : nullptr);
      if (has_finding)
        result = record_finding(make, is_window ? matched[0].own("groups") : make.list(),
                                make.of(Form::wrapped, nodes(unless_refused(std::move(result)))));
      steps.push_back(std::move(result));
    });
    loose_matches_ = outer_matches;

    // Conditions stay conditions where they can, which keeps a rule's failure and its trace as users know them.
    Syntax last = std::move(steps.back());
    if (matched.empty()) {
      steps.pop_back();
      std::ranges::move(steps, std::back_inserter(parts));
      parts[1] =
          last.kind == Form::build ? std::move(last.children[0]) : make.of(Form::wrapped, nodes(std::move(last)));
      return {};
    }
    steps.back() = std::move(last);
    Syntax rest = make.sequence(std::move(steps));
    parts[1] = make.of(Form::wrapped, nodes(is_window ? each_window(matched[0], std::move(rest), own)
                                                      : followed_by(matched, std::move(rest), own)));
    Syntaxes fresh = temporaries_of(matched);
    for (const auto& [name, count] : left) fresh.push_back(make.variable(name));
    return fresh;
  }

  /// Returns the strategy that builds `term` in place of the current term or, if `window` is set, of the elements that
  /// it matched. What the rule's patterns left out is carried over.
  Syntax result_step(Syntax term, const Matched* window) {
    const Maker make{term.span};
    const Quotation* quotation = term.kind == Form::code ? &quotation_of(term) : nullptr;
    const std::vector<std::size_t> matches = loose_matches_;
    ++condition_depth_;
    walk(term);
    --condition_depth_;
    if (matches.empty()) return make.build(std::move(term));
    return call_service(services_, {.kind = Service::Kind::carry_over, .quoted = {quotation}, .matches = matches}, make,
                        nodes(current(make), window != nullptr ? window->own("groups") : make.list(), std::move(term)));
  }

  /// A lint rule whose fix cannot stand in the file still has a finding. This leaves the term as it is then.
  Syntax unless_refused(Syntax fix) {
    const Maker make{fix.span};
    return make.choice(
        nodes(std::move(fix), call_service(services_, {Service::Kind::was_refused}, make, nodes(current(make)))));
  }

  Syntax record_finding(const Maker& make, Syntax groups, Syntax result) {
    Syntaxes arguments = nodes(current(make), std::move(groups), std::move(result));
    // A variable that this branch has left unbound is shown by its name.
    for (const Syntax& variable : finding_->variables) {
      Syntax value =
          make.choice(nodes(make.build(variable), make.build(make.named(Form::string, "$" + variable.text))));
      arguments.push_back(make.of(Form::wrapped, nodes(std::move(value))));
    }
    return call_service(services_, {.kind = Service::Kind::finding, .rule = finding_->rule}, make,
                        std::move(arguments));
  }

  void with_left_side(const std::vector<Matched>& matched, const std::function<void()>& work) {
    const auto found = std::ranges::find_if(matched, [](const Matched& each) {
      return !each.quotation->reading().groups.empty() || each.quotation->is_window();
    });
    const Matched* outer = std::exchange(left_side_, found != matched.end() ? &*found : left_side_);
    work();
    left_side_ = outer;
  }

  Syntax built(const Syntax& node) {
    const Quotation& quotation = quotation_of(node);
    reporting([&] { check_buildable(quotation); });
    const Maker make{node.span};
    Service service{Service::Kind::build, {&quotation}};
    for (const std::unique_ptr<Reading>& reading : quotation.readings) {
      if (left_side_ != nullptr)
        service.quoted.layout_sources.push_back(pair_groups(*left_side_->quotation, quotation, *reading));
    }
    Syntaxes arguments = nodes(current(make), left_side_ != nullptr ? left_side_->own("groups") : make.list());
    for (const Quotation::Variable& variable : quotation.variables)
      arguments.push_back(Maker{variable.span}.variable(variable.name));
    return make.of(Form::wrapped, nodes(call(add(std::move(service)), make, std::move(arguments))));
  }

  // Lowering patterns.

  /// Replaces each quotation in `pattern` with `variable@Root(_, ...)`, and returns those quotations. Removes from
  /// `own` the variables that the rest of the pattern binds. `is_of_current` says that the pattern is matched against
  /// the current term.
  std::vector<Matched> take_quotations(Syntax& pattern, std::set<std::string>& own, bool is_of_current) {
    const Syntax* whole = pattern.kind == Form::alias ? pattern.children.data() : &pattern;
    std::vector<Matched> matched;
    const auto visit = [&](const auto& again, Syntax& node) -> void {
      if (node.kind != Form::code) {
        for (Syntax& child : node.children) {
          if (has_quotation(child)) again(again, child);
        }
        return;
      }
      const Quotation& quotation = quotation_of(node);
      reporting([&] { check_matchable(quotation); });
      const bool is_current_term = is_of_current && &node == whole;
      const bool reports = purpose_.is_search() && !purpose_.quotations.empty();
      const std::size_t service = add({.kind = Service::Kind::match,
                                       .quoted = {&quotation},
                                       .reports = reports,
                                       .is_left_side = is_current_term && loose_matches_.empty()});
      if (!quotation.is_exact) loose_matches_.push_back(service);
      matched.push_back({&quotation, std::to_string(node.number), service, is_current_term});
      node = Maker{node.span}.named(Form::alias, matched.back().own("term").text, nodes(outline_of(quotation)));
    };
    visit(visit, pattern);
    NameCounts plain;
    count_names(pattern, plain);
    for (const auto& [name, count] : plain) own.erase(name);
    return matched;
  }

  /// Returns a pattern for the quotation's root constructor alone. The engine tests that cheaply, so few terms reach
  /// the matcher.
  static Syntax outline_of(const Quotation& quotation) {
    const std::vector<KindId> kinds = quotation.root_kinds();
    return kinds.size() == 1 ? any_node(quotation, kinds[0]) : Maker{quotation.span}.wildcard();
  }

  static Syntax any_node(const Quotation& quotation, KindId id) {
    const Maker make{quotation.span};
    const Kind& kind = (*quotation.reading().tree.language)[id];
    return make.named(Form::application, "@" + kind.constructor, Syntaxes(kind.arity(), make.wildcard()));
  }

  /// Does the work of outline_of() for a quotation with several possible roots, by testing the current term.
  static Syntax root_test(const Matched& matched) {
    const Maker make{matched.quotation->span};
    const std::vector<KindId> kinds = matched.quotation->root_kinds();
    if (kinds.size() < 2 || !matched.is_current_term) return make.of(Form::id);
    Syntaxes tests;
    for (const KindId kind : kinds) tests.push_back(make.match(any_node(*matched.quotation, kind)));
    return make.choice(std::move(tests));
  }

  static Syntaxes temporaries_of(const std::vector<Matched>& matched) {
    Syntaxes variables;
    for (const Matched& each : matched) variables.insert(variables.end(), {each.own("term"), each.own("groups")});
    return variables;
  }

  /// Returns a strategy that matches the quotations in `matched` and then applies `rest`. The variables in `own` are
  /// bound afresh for each way of matching that is tried.
  Syntax followed_by(std::span<const Matched> matched, Syntax rest, const std::set<std::string>& own,
                     bool is_window = false) {
    if (matched.empty()) return rest;
    const Matched& first = matched[0];
    const Quotation& quotation = *first.quotation;
    const Maker make{quotation.span};
    Syntaxes values = nodes(make.wildcard(), first.own("groups"));
    std::set<std::string> later = own;
    for (const Quotation::Variable& variable : quotation.variables) {
      values.push_back(Maker{variable.span}.variable(variable.name));
      later.erase(variable.name);
    }
    if (is_window) values.insert(values.end(), {first.own("before"), first.own("after")});
    rest = followed_by(matched.subspan(1), std::move(rest), later);

    const std::size_t service = first.service;
    services_.all[service].is_window = is_window;
    const auto taking = [&](Syntax solution, Syntax pattern) {
      return make.where(make.sequence(nodes(std::move(solution), make.match(std::move(pattern)))));
    };
    Syntax solve = call(service, make, nodes(first.own("term")));
    if (!is_window && !quotation.can_backtrack())
      return make.sequence(nodes(root_test(first), taking(std::move(solve), make.list(values)), std::move(rest)));

    Syntaxes fresh = nodes(first.own("groups"));
    if (is_window) fresh.insert(fresh.end(), values.end() - 2, values.end());
    for (const Matched& each : matched.subspan(1)) fresh.push_back(each.own("groups"));
    for (const std::string& name : own) fresh.push_back(make.variable(name));
    const std::string loop = first.own("solutions").text;
    Syntax attempt =
        make.scope(std::move(fresh),
                   make.sequence(nodes(taking(make.build(first.own("solution")), make.list(values)), std::move(rest))));
    Syntax next = make.of(Form::wrapped, nodes(call(service, make, nodes(first.own("term"), first.own("solution")))));
    Syntax body = make.choice(nodes(std::move(attempt), make.call(loop, {}, nodes(std::move(next)))));
    return make.of(Form::let, nodes(make.definition(loop, {}, nodes(first.own("solution")), std::move(body)),
                                    make.call(loop, {}, nodes(make.of(Form::wrapped, nodes(std::move(solve)))))));
  }

  /// For a rule whose left side `window` matches adjacent elements of a list: returns a strategy that rewrites each
  /// matching run of elements, from left to right. `rest` is the rule's conditions and right side.
  Syntax each_window(const Matched& window, Syntax rest, const std::set<std::string>& own) {
    const Maker make{window.quotation->span};
    const std::string loop = window.own("windows").text;
    Syntax others = make.of(Form::applied,
                            nodes(make.choice(nodes(make.call(loop, {}, {}), make.of(Form::id))), window.own("after")));
    Syntax pieces = make.list(nodes(window.own("before"), make.list(nodes(current(make))), std::move(others)));
    Syntax joined = make.primitive("concat", nodes(std::move(pieces)));
    Syntax list = make.named(Form::alias, window.own("term").text,
                             nodes(make.of(Form::list, nodes(make.wildcard(), make.wildcard()))));
    Syntax rewrite = followed_by({&window, 1}, make.sequence(nodes(std::move(rest), std::move(joined))), own, true);
    Syntax body =
        make.scope(nodes(window.own("term")), make.sequence(nodes(make.match(std::move(list)), std::move(rewrite))));
    return make.of(Form::let, nodes(make.definition(loop, {}, {}, std::move(body)), make.call(loop, {}, {})));
  }

  /// Converts the quotations in a pattern to plain constructor patterns. Term parameters need that, and so does the
  /// left side of a dynamic rule, which Stratego must inspect as a key.
  void make_plain(Syntax& pattern) {
    if (pattern.kind != Form::code) {
      for (Syntax& child : pattern.children) {
        if (has_quotation(child)) make_plain(child);
      }
      return;
    }
    const Quotation& quotation = quotation_of(pattern);
    pattern = plain(quotation, quotation.reading().piece);
  }

  Syntax plain(const Quotation& quotation, const Piece& piece) {
    const Reading& reading = quotation.reading();
    const Maker make{quotation.span};
    Syntaxes parts;
    for (const Piece& part : piece.parts) {
      const bool is_tail = piece.type == Piece::Type::list && &part == &piece.parts.back();
      if (part.type == Piece::Type::hole &&
          (piece.type == Piece::Type::leaf || (reading.is_sequence(part) && !is_tail))) {
        diagnostics_.report(error(Code::misplaced, reading.holes[part.index].span,
                                  "here a variable must be a whole node, and a sequence must end its list")
                                .note("this pattern is the left side of a dynamic rule, or a term parameter"));
      }
      parts.push_back(plain(quotation, part));
    }
    switch (piece.type) {
      case Piece::Type::hole: {
        const Hole& hole = reading.holes[piece.index];
        return hole.variable == no_index ? make.wildcard()
                                         : Maker{hole.span}.variable(quotation.variables[hole.variable].name);
      }
      case Piece::Type::string: return make.named(Form::string, piece.text);
      case Piece::Type::some: return make.named(Form::application, "@Some", std::move(parts));
      case Piece::Type::none: return make.named(Form::application, "@None");
      case Piece::Type::list:
        return !parts.empty() && reading.is_sequence(piece.parts.back()) ? make.of(Form::list, std::move(parts))
                                                                         : make.list(std::move(parts));
      default: return make.named(Form::application, "@" + reading.tree.kind(piece.node).constructor, std::move(parts));
    }
  }

  // Calls of run-time operations (services.hpp).

  std::size_t add(Service service) {
    services_.all.push_back(std::move(service));
    return services_.all.size() - 1;
  }

  static Syntax current(const Maker& make) { return current_term(make); }

  static Syntax call(std::size_t service, const Maker& make, Syntaxes arguments) {
    return make.primitive("call_external", nodes(make.integer(service), make.list(std::move(arguments))));
  }

  const Purpose& purpose_;
  std::optional<FindingStep> finding_;
  Services& services_;
  Diagnostics& diagnostics_;
  NameCounts names_;  // How often each name occurs in the definition.
  const Syntax* top_rule_ = nullptr;
  const Quotation* left_quotation_ = nullptr;
  const Matched* left_side_ = nullptr;
  std::vector<std::size_t> loose_matches_;  // The services of the matches so far in the current rule that may be loose.
  int condition_depth_ = 0;                 // Above 0, a term that is built does not replace the current one.
};

}  // namespace

Syntax call_service(Services& services, Service service, const Maker& make, Syntaxes arguments) {
  services.all.push_back(std::move(service));
  return make.primitive("call_external", nodes(make.integer(services.all.size() - 1), make.list(std::move(arguments))));
}

Syntax current_term(const Maker& make) { return make.of(Form::wrapped, nodes(make.of(Form::id))); }

const Syntax* left_quotation_of(const Syntax& definition) {
  const Syntax* node = &definition[2];
  if (node->kind == Form::sequence) node = node->children.data();
  if (node->kind != Form::rule && node->kind != Form::match) return nullptr;
  node = node->children.data();
  if (node->kind == Form::alias) node = node->children.data();
  return node->kind == Form::code ? node : nullptr;
}

void lower_definition(Syntax& definition, const Purpose& purpose, std::optional<FindingStep> finding,
                      Services& services, Diagnostics& diagnostics) {
  Lowerer(purpose, std::move(finding), services, diagnostics).run(definition);
}

}  // namespace pleach::internal::codemod
