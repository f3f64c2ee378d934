#include "codemod/rules/lowering.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "codemod/quote/match.hpp"
#include "stratego/dynamic/nodes.hpp"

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
  Lowerer(const Language& language, const Purpose& purpose, Diagnostics& diagnostics)
      : language_(language), purpose_(purpose), diagnostics_(diagnostics) {}

  Services run(stratego::Modules& modules) && {
    for (stratego::syntax::Module& module : modules.own) {
      for (Syntax& definition : module.definitions) read_all(definition);
      for (const stratego::syntax::Overlay& overlay : module.overlays) refuse_in_overlay(overlay.term);
    }
    diagnostics_.stop_on_errors();
    for (stratego::syntax::Module& module : modules.own) {
      for (Syntax& definition : module.definitions) {
        names_.clear();
        count_names(definition, names_);
        walk(definition);
      }
    }
    add_declarations(modules);
    return std::move(services_);
  }

 private:
  /// A quotation that was taken out of a pattern, where a generated variable now stands. `number` makes the generated
  /// names for this quotation unique.
  struct Matched {
    const Quotation* quotation;
    std::string number;

    [[nodiscard]] Syntax own(std::string_view role) const {
      return Maker{quotation->span}.variable(formatted("{}%{}", role, number));
    }
  };

  // Parsing the quotations.

  void read_all(Syntax& node) {
    for (Syntax& child : node.children) read_all(child);
    if (node.kind != Form::code) return;
    node.number = std::ssize(services_.quotations);
    Span body{node.span.file, node.span.offset + 2, node.span.length - 4};
    if (services_.quotations.size() < purpose_.quotations.size()) {
      const Source& given = purpose_.quotations[services_.quotations.size()];
      node.span = body = {given, 0, static_cast<std::uint32_t>(given->text.size())};
    }
    Quotation& quotation = services_.quotations.emplace_back();
    reporting([&] { quotation = read_quotation(body, language_); });
  }

  void refuse_in_overlay(const Syntax& node) {
    if (node.kind == Form::code)
      diagnostics_.report(error(Code::misplaced, node.span, "a quotation cannot stand in an overlay"));
    for (const Syntax& child : node.children) refuse_in_overlay(child);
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
      const std::vector<Matched> matched = take_quotations(*pattern, own);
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
    if (!has_quotation(parts[0])) {
      for (Syntax& part : parts) walk(part);
      return {};
    }
    const Maker make{rule.span};
    const bool is_window = parts[0].kind == Form::code && quotation_of(parts[0]).is_window();
    std::set<std::string> own = names_only_in({&rule, 1});
    NameCounts left;
    if (is_lambda) count_names(parts[0], left);
    for (const auto& [name, count] : left) own.insert(name);
    const std::vector<Matched> matched = take_quotations(parts[0], own);
    walk(parts[0]);
    with_left_side(matched, [&] { std::for_each(parts.begin() + 1, parts.end(), [&](Syntax& part) { walk(part); }); });

    Syntaxes steps(std::make_move_iterator(parts.begin() + 2), std::make_move_iterator(parts.end()));
    steps.push_back(make.build(std::move(parts[1])));
    parts.resize(2);
    Syntax rest = make.sequence(std::move(steps));
    parts[1] = make.of(Form::wrapped, nodes(is_window ? each_window(matched[0], std::move(rest), own)
                                                      : followed_by(matched, std::move(rest), own)));
    Syntaxes fresh = temporaries_of(matched);
    for (const auto& [name, count] : left) fresh.push_back(make.variable(name));
    return fresh;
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
  /// `own` the variables that the rest of the pattern binds.
  std::vector<Matched> take_quotations(Syntax& pattern, std::set<std::string>& own) {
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
      matched.push_back({&quotation, std::to_string(node.number)});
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
    const Maker make{quotation.span};
    const Reading& reading = quotation.reading();
    const bool has_root = reading.piece.type == Piece::Type::node || reading.piece.type == Piece::Type::leaf;
    if (!has_root || quotation.readings.size() > 1) return make.wildcard();
    const Kind& kind = reading.tree.kind(reading.piece.node);
    return make.named(Form::application, "@" + kind.constructor, Syntaxes(kind.arity(), make.wildcard()));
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

    const bool reports = purpose_.is_search && !purpose_.quotations.empty();
    const std::size_t service = add({Service::Kind::match, {&quotation}, is_window, reports});
    const auto taking = [&](Syntax solution, Syntax pattern) {
      return make.where(make.sequence(nodes(std::move(solution), make.match(std::move(pattern)))));
    };
    Syntax solve = call(service, make, nodes(first.own("term")));
    if (!is_window && !quotation.can_backtrack())
      return make.sequence(nodes(taking(std::move(solve), make.list(values)), std::move(rest)));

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

  // Calls of run-time operations (services.hpp), and the declarations that are added to every program.

  std::size_t add(Service service) {
    services_.all.push_back(std::move(service));
    return services_.all.size() - 1;
  }

  static Syntax current(const Maker& make) { return make.of(Form::wrapped, nodes(make.of(Form::id))); }

  static Syntax call(std::size_t service, const Maker& make, Syntaxes arguments) {
    return make.primitive("call_external", nodes(make.integer(service), make.list(std::move(arguments))));
  }

  void add_declarations(stratego::Modules& modules) {
    stratego::syntax::Module& main = modules.own[0];
    const Maker make{{main.source}};
    const auto declare = [&](const std::string& name, std::size_t arity) {
      main.constructors.push_back({name, make.span, Syntaxes(arity, make.wildcard()), make.variable("Code")});
    };
    for (const Kind& kind : language_.kinds()) {
      if (!kind.constructor.empty()) declare(kind.constructor, kind.arity());
    }
    declare("Some", 1);
    declare("None", 0);

    const auto served = [&](Service::Kind kind) { return call(add({kind}), make, nodes(current(make))); };
    for (const auto& [name, kind] : {std::pair{"source-text", Service::Kind::source_text},
                                     {"is-expression", Service::Kind::is_expression},
                                     {"is-statement", Service::Kind::is_statement}}) {
      const auto defines = [wanted = name](const stratego::syntax::Module& module) {
        return std::ranges::count(module.definitions, wanted, &Syntax::text) > 0;
      };
      if (std::ranges::none_of(modules.own, defines))
        main.definitions.push_back(make.definition(name, {}, {}, served(kind)));
    }

    Syntax body = purpose_.main.empty() ? make.of(Form::id) : make.named(Form::reference, purpose_.main);
    if (purpose_.is_search) body = make.sequence(nodes(make.where(std::move(body)), served(Service::Kind::report)));
    body = make.choice(nodes(std::move(body), make.of(Form::id)));
    if (purpose_.is_search) body = make.call("@topdown", nodes(std::move(body)), {});
    main.definitions.push_back(make.definition(std::string(entry_strategy), {}, {}, std::move(body)));
  }

  const Language& language_;
  const Purpose& purpose_;
  Diagnostics& diagnostics_;
  Services services_;
  NameCounts names_;  // How often each name occurs in the current definition.
  const Matched* left_side_ = nullptr;
};

}  // namespace

Services lower_quotations(stratego::Modules& modules, const Language& language, const Purpose& purpose,
                          Diagnostics& diagnostics) {
  return Lowerer(language, purpose, diagnostics).run(modules);
}

}  // namespace pleach::internal::codemod
