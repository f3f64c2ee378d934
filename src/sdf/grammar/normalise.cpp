#include "sdf/grammar/normalise.hpp"

#include <map>
#include <set>

#include "sdf/grammar/formats.hpp"
#include "sdf/grammar/priorities.hpp"

namespace pleach::internal::sdf {
namespace {

class Normaliser {
 public:
  Normaliser(const Modules& modules, Diagnostics& diagnostics) : modules_(modules), diagnostics_(diagnostics) {}

  Grammar run(WithHoles holes) && {
    const std::size_t earlier_errors = diagnostics_.errors();
    for (const syntax::Module& module : modules_.all) {
      module_ = static_cast<std::uint32_t>(grammar_.modules.size());
      grammar_.modules.push_back({module.name, module.source, modules_.imports[module_]});
      add_productions(module);
      for (const syntax::Restriction& restriction : module.restrictions) {
        for (const syntax::Symbol& symbol : restriction.symbols)
          restrict(builder_.subject(symbol, restriction.level), restriction.lookaheads);
      }
    }
    inject_lexical_sorts();
    if (holes == WithHoles::yes) add_holes();
    add_starts();
    for (const syntax::Module& module : modules_.all) {
      for (const std::vector<syntax::Group>& chain : module.priorities) add_chain(chain);
    }
    if (diagnostics_.errors() == earlier_errors) finish();
    return std::move(grammar_);
  }

 private:
  using Role = Production::Role;

  // Productions.

  void add_productions(const syntax::Module& module) {
    std::vector<syntax::Symbol> keywords;
    for (const syntax::Production& production : module.productions) {
      RightSide side = right_side_of(production, module);
      std::ranges::move(side.keywords, std::back_inserter(keywords));
      add(production, std::move(side));
    }
    for (const syntax::Symbol& keyword : keywords) {
      restrict(builder_.use(keyword, Level::lexical), module.keyword_lookaheads);
      for (const syntax::Production& production : module.keyword_productions) add(production, {{keyword}, {}});
    }
  }

  std::vector<SymbolId> ids_of(const std::vector<syntax::Symbol>& symbols, Level level) {
    std::vector<SymbolId> ids;
    ids.reserve(symbols.size());
    for (const syntax::Symbol& symbol : symbols) ids.push_back(builder_.use(symbol, level));
    return ids;
  }

  void add(const syntax::Production& written, RightSide side) {
    syntax::Attributes attributes = written.attributes;
    if (side.is_text) attributes.constructor.clear();
    const SymbolId result = builder_.subject(written.result, written.level);
    if (grammar_[result].form == Form::characters) {
      return diagnostics_.report(
          error(Code::misplaced, written.result.span, "a character class cannot have productions"));
    }
    if (written.level == Level::lexical && grammar_[result].form == Form::sort) lexical_sorts_.insert(result);
    if (attributes.is_for_editors) return;
    const std::vector<SymbolId> ids = ids_of(side.symbols, written.level);
    grammar_.symbols[result].has_own_productions = true;
    Production production{
        result, builder_.spaced(ids, written.level), Role::plain, attributes.constructor, written.span, module_};
    production.format = without_layout(std::move(side.format), ids);

    // Productions with the same symbols are one to the parser, with the attributes of all.
    const std::optional<ProductionId> twin = builder_.find(result, production.symbols);
    const bool is_new =
        !twin || (!attributes.constructor.empty() && attributes.constructor != grammar_[*twin].constructor);
    if (twin && is_new && grammar_[*twin].constructor.empty())
      grammar_.productions[*twin].constructor = attributes.constructor;
    if (twin && is_new) twins_.emplace_back(*twin, grammar_.productions.next_id());
    const ProductionId added = is_new ? builder_.add(std::move(production)) : *twin;
    const ProductionId id = twin.value_or(added);
    if (!attributes.constructor.empty()) by_constructor_[{result, attributes.constructor}].add(id);

    Production& parsed = grammar_.productions[id];
    parsed.is_reject |= attributes.is_reject;
    parsed.is_bracket |= attributes.is_bracket;
    parsed.ignores_layout |= attributes.ignores_layout;
    if (attributes.preference != Preference::plain) parsed.preference = attributes.preference;
    if (attributes.associativity != Associativity::none) priorities_.push_back({id, id, attributes.associativity});
    parsed.is_longest_match |= attributes.is_longest_match;
    std::erase_if(side.symbols,
                  [&](const syntax::Symbol& each) { return is_layout(builder_.use(each, written.level)); });
    for (Constraint constraint : attributes.constraints) {
      if (!resolve(constraint, side.symbols, id)) continue;
      honour(constraint, grammar_.productions[added].format);
      grammar_.productions[id].constraints.push_back(std::move(constraint));
    }
  }

  [[nodiscard]] bool is_layout(SymbolId id) const { return grammar_[id].yield == Yield::layout; }

  /// Renumbers the children in `format`, which count `symbols`, so that they leave out explicit layout.
  [[nodiscard]] std::vector<Piece> without_layout(std::vector<Piece> format,
                                                  const std::vector<SymbolId>& symbols) const {
    std::uint32_t count = 0;
    for (Piece& piece : format) {
      if (piece.kind != Piece::Kind::child) continue;
      const SymbolId symbol = symbols[piece.value];
      piece.value = is_layout(symbol) ? (symbol == grammar_.layout ? 0 : 1) : count++;
      if (is_layout(symbol)) piece.kind = Piece::Kind::blanks;
    }
    return format;
  }

  /// Replaces the labels and literals in `constraint` by indices, and applies any `align-list`. Returns false if it
  /// reports a mistake.
  bool resolve(Constraint& constraint, const std::vector<syntax::Symbol>& children, ProductionId production) {
    using Kind = Constraint::Kind;
    if (constraint.kind >= Kind::labelled_child) {
      const auto is_meant = [&](const syntax::Symbol& child) {
        return constraint.kind == Kind::labelled_child ? child.label == constraint.name
                                                       : child.form != Form::sort && child.text == constraint.name;
      };
      if (constraint.kind != Kind::child)
        constraint.value = std::ranges::find_if(children, is_meant) - children.begin();
      if (constraint.value < std::ssize(children)) return true;
      std::vector<std::string_view> labels;
      for (const syntax::Symbol& child : children) {
        if (constraint.kind == Kind::labelled_child && !child.label.empty()) labels.emplace_back(child.label);
      }
      diagnostics_.report(
          error(Code::undeclared, constraint.span, "this production has no symbol `{}`", constraint.span.text())
              .suggest(constraint.name, labels)
              .note("a constraint names a symbol by its label, its literal, or its index from 0"));
      return false;
    }
    if (!std::ranges::all_of(constraint.parts, [&](Constraint& part) { return resolve(part, children, production); }))
      return false;
    if (constraint.kind != Kind::align_list || constraint.only_prints) return true;
    const SymbolId list = grammar_[production].children[static_cast<std::size_t>(constraint.parts[0].value)];
    if (grammar_[list].is_list()) {
      align_elements(list);
    } else {
      diagnostics_.report(error(Code::misplaced, constraint.parts[0].span, "`align-list` needs a list"));
    }
    return grammar_[list].is_list();
  }

  /// As upstream, the constraint then holds wherever the grammar uses that list.
  void align_elements(SymbolId list) {
    Production& next = grammar_.productions[builder_.next_element_of(list)];
    if (std::exchange(grammar_.symbols[next.result].is_aligned, true)) return;
    const auto child = [](std::size_t index) {
      return Constraint{.kind = Constraint::Kind::child, .value = static_cast<std::int64_t>(index)};
    };
    next.constraints.push_back({.kind = Constraint::Kind::align, .parts = {child(0), child(next.children.size() - 1)}});
  }

  void restrict(SymbolId id, const std::vector<Lookahead>& lookaheads) {
    Symbol& symbol = grammar_.symbols[id];
    for (const Lookahead& lookahead : lookaheads) {
      const auto is_same = [&](const Lookahead& known) {
        return std::ranges::equal(known, lookahead, {}, &CharClass::ranges, &CharClass::ranges);
      };
      if (lookahead.size() == 1) {
        symbol.banned = symbol.banned | lookahead[0];
      } else if (std::ranges::none_of(symbol.banned_sequences, is_same)) {
        symbol.banned_sequences.push_back(lookahead);
      }
    }
  }

  // The productions that nobody writes.

  void inject_lexical_sorts() {
    for (const SymbolId lexical : grammar_.symbols.ids()) {
      const Symbol& symbol = grammar_[lexical];
      if (symbol.form != Form::sort || symbol.level != Level::lexical || symbol.productions.empty()) continue;
      const std::uint32_t module = grammar_[symbol.productions[0]].module;
      const SymbolId outer = builder_.sort(std::string(symbol.text), Level::context_free, {});
      const bool is_injected = lexical_sorts_.contains(lexical) || grammar_[outer].productions.empty();
      if (is_injected && !builder_.find(outer, {lexical}))
        builder_.add({.result = outer, .symbols = {lexical}, .module = module});
    }
  }

  void add_holes() {
    const SymbolId single = builder_.use({Form::literal, {}, std::string(single_hole)}, Level::kernel);
    const SymbolId sequence = builder_.use({Form::literal, {}, std::string(sequence_hole)}, Level::kernel);
    const auto add_hole = [&](SymbolId result, std::vector<SymbolId> symbols, Role role) {
      builder_.add({.result = result,
                    .symbols = std::move(symbols),
                    .role = role,
                    .constructor = std::string(hole_constructor),
                    .preference = Preference::prefer,
                    .is_hole = true});
    };
    for (const SymbolId id : grammar_.symbols.ids()) {
      const Symbol& symbol = grammar_[id];
      if (symbol.yield != Yield::tree || symbol.productions.empty()) continue;
      if (symbol.form == Form::sort) add_hole(id, {single}, Role::plain);
      if (symbol.form != Form::plus) continue;
      std::vector<SymbolId> longer = grammar_[builder_.next_element_of(id)].symbols;
      longer.back() = sequence;
      add_hole(id, {sequence}, Role::first_element);
      add_hole(id, std::move(longer), Role::next_element);
    }
  }

  ProductionId add_start(SymbolId symbol, bool has_layout) {
    const std::vector<SymbolId> symbols =
        has_layout ? std::vector{grammar_.layout, symbol, grammar_.layout} : std::vector{symbol};
    const std::optional<ProductionId> known = builder_.find(grammar_.start, symbols);
    return known ? *known : builder_.add({grammar_.start, symbols, Role::start});
  }

  void add_starts() {
    ProductionSet declared;
    for (const syntax::Module& module : modules_.all) {
      for (const auto& [level, symbol] : module.start_symbols) {
        const SymbolId id = builder_.use(symbol, level);
        if (grammar_[id].has_term()) {
          declared.add(add_start(id, level == Level::context_free));
        } else {
          diagnostics_.report(error(Code::misplaced, symbol.span, "this has no term, so it cannot be a start symbol"));
        }
      }
    }
    grammar_.declared_starts = declared;
    for (const Level level : {Level::context_free, Level::kernel}) {
      for (const SymbolId id : grammar_.symbols.ids()) {
        const Symbol& symbol = grammar_[id];
        if (symbol.level == level && symbol.yield == Yield::tree && !symbol.productions.empty() &&
            id != grammar_.start && (symbol.form == Form::sort || symbol.is_list())) {
          add_start(id, level == Level::context_free);
        }
      }
    }
  }

  // Priorities.

  /// The error for a reference `Sort.Constructor` that no production has. It points at the name that is wrong.
  [[nodiscard]] Diagnostic unknown_reference(const syntax::Production& member, SymbolId result) const {
    const std::string& constructor = member.attributes.constructor;
    const bool blames_sort = member.result.form == Form::sort && grammar_[result].productions.empty();
    std::vector<std::string_view> known;
    for (const auto& [key, productions] : by_constructor_) {
      if (key.first == result) known.emplace_back(key.second);
      if (blames_sort && key.second == constructor && grammar_[key.first].text != member.result.text)
        known.emplace_back(grammar_[key.first].text);
    }
    return error(Code::undeclared, blames_sort ? member.result.span : member.attributes.constructor_span,
                 "`{}` has no constructor `{}`", grammar_.name_of(result), constructor)
        .suggest(blames_sort ? member.result.text : constructor, known);
  }

  std::vector<ProductionId> members_of(const syntax::Group& group) {
    std::vector<ProductionId> members;
    for (const syntax::Production& member : group.members) {
      const SymbolId result = builder_.subject(member.result, member.level);
      const std::string& constructor = member.attributes.constructor;
      if (!member.is_reference) {
        const auto found = builder_.find(result, builder_.spaced(ids_of(member.symbols, member.level), member.level));
        if (found) members.push_back(*found);
        if (!found && !modules_.recovery.may_define(member.result.text))
          diagnostics_.report(error(Code::undeclared, member.span, "the grammar has no such production"));
      } else if (const auto found = by_constructor_.find({result, constructor}); found != by_constructor_.end()) {
        members.insert(members.end(), found->second.begin(), found->second.end());
      } else if (!modules_.recovery.may_define(constructor)) {
        diagnostics_.report(unknown_reference(member, result));
      }
    }
    const auto has_argument = [&](ProductionId id) {
      return std::ranges::max(group.arguments) < grammar_[id].children.size();
    };
    if (!group.arguments.empty() && !members.empty() && std::ranges::none_of(members, has_argument)) {
      diagnostics_.report(error(Code::wrong_arity, group.members[0].span, "this production has no symbol {}",
                                std::ranges::max(group.arguments))
                              .note("indices start at 0, and count literals too"));
    }
    return members;
  }

  void add_chain(const std::vector<syntax::Group>& chain) {
    std::vector<ProductionId> above;
    for (const syntax::Group& group : chain) {
      const std::vector<ProductionId> members = members_of(group);
      for (const ProductionId lower : members) {
        for (const ProductionId other : members) {
          if (group.associativity != Associativity::none && (other != lower || group.members.size() == 1))
            priorities_.push_back({other, lower, group.associativity});
        }
        for (const ProductionId higher : above) {
          const syntax::Group& previous = *(&group - 1);
          priorities_.push_back({higher, lower, previous.towards_next, previous.arguments, previous.is_transitive});
        }
      }
      above = members;
    }
  }

  /// In `P = ... A B* {longest-match}`, an A that ends in P must take the Bs, so the outer P may have such an A only if
  /// it has no Bs. Bars cannot say that, so P becomes two productions: one for `B+`, and one for no Bs.
  void split_longest_matches() {
    for (const ProductionId id : grammar_.productions.ids()) {
      if (!grammar_[id].is_longest_match) continue;
      Production full = grammar_[id];
      const std::size_t count = full.children.size();
      if (count < 2 || grammar_[full.children.back()].form != Form::star || full.symbols.back() != full.children.back())
        continue;
      const ProductionId full_list = grammar_[full.children.back()].productions[1];
      full.symbols.back() = grammar_[full_list].symbols[0];
      if (builder_.find(full.result, full.symbols)) continue;
      full.children.clear();
      full.arity = 0;
      const ProductionId copy = builder_.add(std::move(full));
      grammar_.productions[id].bars.back().root.add(full_list);
      for (const ProductionId either : {id, copy}) grammar_.productions[copy].bars[count - 2].right_edge.add(either);
      for (const auto side : {&Priority::higher, &Priority::lower}) {
        for (Priority each : std::vector(priorities_)) {
          if (std::exchange(each.*side, copy) == id) priorities_.push_back(std::move(each));
        }
      }
    }
  }

  void mark_nullable() {
    for (Symbol& symbol : grammar_.symbols) symbol.is_nullable = symbol.is_literal() && symbol.text.empty();
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (const Production& production : grammar_.productions) {
        if (grammar_[production.result].is_nullable) continue;
        if (!std::ranges::all_of(production.symbols, [&](SymbolId id) { return grammar_[id].is_nullable; })) continue;
        grammar_.symbols[production.result].is_nullable = has_changed = true;
      }
    }
  }

  /// A list that is printed alone is separated as the first template that has it says.
  void format_start_lists() {
    IdVector<SymbolId, const Piece*> pieces(grammar_.symbols.size());
    const auto elements_of = [&](SymbolId list) { return grammar_[builder_.next_element_of(list)].result; };
    for (const Production& production : grammar_.productions) {
      for (const Piece& piece : production.format) {
        if (!production.span.file || piece.kind != Piece::Kind::child ||
            !grammar_[production.children[piece.value]].is_list())
          continue;
        const Piece*& first = pieces[elements_of(production.children[piece.value])];
        if (first == nullptr) first = &piece;
      }
    }
    for (const ProductionId id : grammar_[grammar_.start].productions) {
      Production& start = grammar_.productions[id];
      const Piece* piece = grammar_[start.children[0]].is_list() ? pieces[elements_of(start.children[0])] : nullptr;
      if (piece != nullptr)
        start.format = {{Piece::Kind::child, 0, {}, piece->before_separator, piece->after_separator}};
    }
  }

  void finish() {
    split_longest_matches();
    mark_nullable();
    find_recursion(grammar_);
    apply_priorities(priorities_, grammar_);
    for (const ProductionId id : grammar_.productions.ids()) {
      if (grammar_[id].is_longest_match) apply_longest_match(id, builder_);
    }
    for (Production& production : grammar_.productions) {
      grammar_.symbols[production.result].has_rejects |= production.is_reject;
      if (!production.span.file)
        production.format = plain_format(production.children.size(), grammar_[production.result].level);
    }
    format_start_lists();
    for (const auto& [parsed, other] : twins_) {
      if (grammar_[parsed].constructor == grammar_[other].constructor || grammar_[parsed].is_reject ||
          grammar_[grammar_[other].result].yield != Yield::tree) {
        continue;
      }
      diagnostics_.report(
          warning(Code::overlapping_rules, grammar_[other].span, "the parser never makes `{}`", grammar_.name_of(other))
              .see(grammar_[parsed].span, formatted("`{}` has the same symbols", grammar_.name_of(parsed))));
    }
  }

  const Modules& modules_;
  Diagnostics& diagnostics_;
  Builder builder_;
  Grammar& grammar_ = builder_.grammar();
  std::uint32_t module_ = 0;
  std::set<SymbolId> lexical_sorts_;  // Those that `lexical syntax` defines, as against kernel syntax.
  std::map<std::pair<SymbolId, std::string>, ProductionSet> by_constructor_;
  std::vector<std::pair<ProductionId, ProductionId>> twins_;
  std::vector<Priority> priorities_;
};

}  // namespace

Grammar normalise(const Modules& modules, Diagnostics& diagnostics, WithHoles holes) {
  return Normaliser(modules, diagnostics).run(holes);
}

}  // namespace pleach::internal::sdf
