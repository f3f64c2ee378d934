#include <set>

// The first resolution pass: declares nonterminals, productions, fields and attributes, and expands sets.
#include "ag/resolve.hpp"

namespace pleach::internal::ag {
namespace {

using Members = std::set<Index>;

Members up_to(std::size_t count) {
  Members all;
  for (Index i = 0; i < count; ++i) all.insert(all.end(), i);
  return all;
}

/// Evaluates a set expression. `leaf(set, is_excluded)` returns the members of a name, a `*` or a path `A -> B`, where
/// `is_excluded` says whether that leaf is on the right of a `-`.
template <class Leaf>
Members members_of(const syntax::Set& set, const Leaf& leaf, bool is_excluded = false) {
  if (set.operands.empty()) return leaf(set, is_excluded);
  Members result = members_of(set.operands[0], leaf, is_excluded);
  for (Index i = 1; i < set.operands.size(); ++i) {
    Members other = members_of(set.operands[i], leaf, is_excluded || set.kind == syntax::Set::Kind::difference);
    if (set.kind == syntax::Set::Kind::sum) {
      result.merge(other);
    } else {
      const bool keeps_common = set.kind == syntax::Set::Kind::intersection;
      std::erase_if(result, [&](Index member) { return other.contains(member) != keeps_common; });
    }
  }
  return result;
}

void collect_names(const syntax::Set& set, std::vector<const Name*>& names) {
  if (set.kind == syntax::Set::Kind::name) names.push_back(&set.name);
  for (const syntax::Set& operand : set.operands) collect_names(operand, names);
}

Members reached_from(Members reached, const std::vector<Members>& edges) {
  for (std::vector<Index> open(reached.begin(), reached.end()); !open.empty();) {
    const Index from = open.back();
    open.pop_back();
    for (const Index to : edges[from]) {
      if (reached.insert(to).second) open.push_back(to);
    }
  }
  return reached;
}

class Declarer {
 public:
  Declarer(Grammar& grammar, Diagnostics& diagnostics)
      : grammar_(grammar), module_(*grammar.module), diagnostics_(diagnostics) {}

  SemanticsByProduction run(const Options& options) {
    declare_sets();
    declare_nonterminals();
    declare_productions();
    diagnostics_.stop_on_errors();
    for (SetDefinition& set : sets_) set.members.reset();  // Evaluate the sets again: a path `A -> B` needs the fields.
    for (const syntax::NamedSet& set : module_.sets) members_of_name(set.name);

    SemanticsByProduction semantics(grammar_.productions.size());
    for (const syntax::Declaration& declaration : module_.declarations) {
      const Members subjects = subjects_of(declaration);
      grammar_.subjects.emplace_back(subjects.begin(), subjects.end());
      for (const Index index : subjects) {
        for (const syntax::Attribute& attribute : declaration.attributes) declare_attribute(index, attribute);
        for (const syntax::Semantics& each : declaration.semantics) {
          for (const Index production : productions_in(index, each.constructors)) {
            count(each.rules.size());
            semantics[production].push_back(&each);
          }
        }
      }
    }
    if (options.self) declare_self();
    mark_entry_points();
    if (module_.lacks_structure) doubt_attributes_and_children();
    return semantics;
  }

 private:
  struct SetDefinition {
    Span name;
    std::vector<const syntax::Set*> parts;
    std::optional<Members> members = {};
    bool is_open = false;
    bool has_hidden_name = false;
  };

  void count(std::size_t items) {
    if ((items_ += items) <= max_values) return;
    throw Error(error(Code::too_large, {}, "the grammar has more than {} attributes, fields and rules", max_values));
  }

  /// Returns the nonterminals that `declaration` applies to. If a syntax error may hide one of the names in its set,
  /// the declaration is skipped as well.
  Members subjects_of(const syntax::Declaration& declaration) {
    const std::size_t earlier = hidden_names_;
    Members members = nonterminals_in(declaration.nonterminals);
    if (hidden_names_ == earlier) return members;
    grammar_.recovery.doubt(declaration.span.text());
    return {};
  }

  /// Skipped text may declare nonterminals and fields. That changes which fields are children, and what sets contain.
  void doubt_attributes_and_children() {
    Recovery& recovery = grammar_.recovery;
    std::vector<std::string> names;
    for (const syntax::Declaration& declaration : module_.declarations) {
      for (const syntax::Attribute& attribute : declaration.attributes) names.push_back(attribute.name.text);
      for (const syntax::Alternative& alternative : declaration.alternatives) {
        for (const syntax::Field& field : alternative.fields) {
          if (recovery.may_define(field.type.name.text) && grammar_.resolve(field.type).nonterminal == none)
            names.push_back(field.name.text);
        }
      }
    }
    for (const Span& text : recovery.skipped()) recovery.doubt(lower_case(text.text()));  // `Exp` declares `exp`.
    for (const std::string& name : names) recovery.doubt(name);
  }

  void declare_sets() {
    for (const syntax::NamedSet& set : module_.sets) {
      const Index earlier = sets_.find(set.name.text);
      if (earlier == none) {
        sets_.add(set.name.text, {set.name.span, {&set.members}});
      } else if (set.extends) {
        sets_[earlier].parts.push_back(&set.members);
      } else {
        diagnostics_.report(warning(Code::redeclared, set.name.span, "the set `{}` is defined again", set.name.text)
                                .see(sets_[earlier].name, "the first definition is used"));
      }
    }
  }

  /// Declares the nonterminals that DATA and TYPE name. If S is a set, `DATA S` declares every name in it.
  void declare_nonterminals() {
    std::vector<bool> is_expanded(sets_.size());
    for (const syntax::Declaration& declaration : module_.declarations) {
      std::vector<const Name*> names;
      if (declaration.defines) collect_names(declaration.nonterminals, names);
      for (Index i = 0; i < names.size(); ++i) {
        const Name& name = *names[i];
        const Index set = sets_.find(name.text);
        if (set == none) {
          if (grammar_.nonterminals.find(name.text) == none) grammar_.nonterminals.add(name.text, {.name = name});
        } else if (!is_expanded[set]) {
          is_expanded[set] = true;
          for (const syntax::Set* part : sets_[set].parts) collect_names(*part, names);
        }
      }
    }
  }

  void declare_productions() {
    std::vector<std::pair<Index, const syntax::Alternative*>> alternatives;
    for (const syntax::Declaration& declaration : module_.declarations) {
      if (!declaration.defines) continue;
      for (const Index index : nonterminals_in(declaration.nonterminals)) {
        if (!take_shape(grammar_.nonterminals[index], declaration)) continue;
        for (const syntax::Alternative& alternative : declaration.alternatives) {
          declare_constructors(index, alternative.constructors);
          alternatives.emplace_back(index, &alternative);
        }
      }
    }
    for (const auto& [index, alternative] : alternatives) {
      for (const Index production : productions_in(index, alternative->constructors)) {
        grammar_.alternatives.emplace_back(alternative, production);
        for (const syntax::Field& field : alternative->fields) declare_field(production, field);
      }
    }
  }

  bool take_shape(Nonterminal& nonterminal, const syntax::Declaration& declaration) {
    if (declaration.alternatives.empty()) return false;
    if (nonterminal.productions.size() == 0) nonterminal.shape = declaration.shape;
    if (nonterminal.productions.size() == 0 || (nonterminal.shape == Shape::data && declaration.shape == Shape::data)) {
      return true;
    }
    const Span& span = declaration.nonterminals.name.span;
    diagnostics_.report(warning(Code::redeclared, span, "`{}` is defined again", nonterminal.name.text)
                            .see(nonterminal.name.span, "a TYPE cannot be extended, so the first definition is used"));
    return false;
  }

  void declare_constructors(Index index, const syntax::Set& constructors) {
    std::vector<const Name*> names;
    collect_names(constructors, names);
    count(names.size());
    Named<Index>& productions = grammar_.nonterminals[index].productions;
    for (const Name* name : names) {
      if (productions.find(name->text) != none) continue;
      productions.add(name->text, grammar_.productions.size());
      grammar_.productions.push_back({.name = *name, .nonterminal = index});
    }
  }

  void declare_field(Index index, const syntax::Field& field) {
    Production& production = grammar_.productions[index];
    const std::string& name = field.name.text;
    count(1);
    if (const auto [first, is_new] = fields_.try_emplace({index, name}, &field); is_new) {
      production.fields.add(name, production.add(Value{Value::Kind::field, name, grammar_.resolve(field.type)}));
    } else {
      diagnostics_.report(warning(Code::redeclared, field.name.span, "`{}` already has a field `{}`",
                                  grammar_.name_of(production), name)
                              .see(first->second->name.span, "it is declared here"));
    }
  }

  void declare_attribute(Index index, const syntax::Attribute& written) {
    Nonterminal& nonterminal = grammar_.nonterminals[index];
    Attribute attribute{&written, grammar_.resolve(written.type)};
    if (attribute.is_self()) attribute.type = {nonterminal.name.text, index};
    const std::string& name = written.name.text;
    count(1);
    for (const bool is_inherited : {true, false}) {
      if (!(is_inherited ? written.is_inherited : written.is_synthesized)) continue;
      Named<Attribute>& side = is_inherited ? nonterminal.inherited : nonterminal.synthesized;
      if (const Index earlier = side.find(name); earlier != none) {
        diagnostics_.report(error(Code::redeclared, written.name.span, "`{}` already has the {} attribute `{}`",
                                  nonterminal.name.text, is_inherited ? "inherited" : "synthesized", name)
                                .see(side[earlier].written->name.span, "it is declared here"));
        return;
      }
      side.add(name, attribute);
    }
    // An inherited and a synthesized attribute with the same name form a chained one, even if declared separately.
    const Index down = nonterminal.inherited.find(name);
    const Index up = nonterminal.synthesized.find(name);
    if (down == none || up == none) return;
    nonterminal.inherited[down].partner = up;
    nonterminal.synthesized[up].partner = down;
  }

  void declare_self() {
    static const syntax::Attribute self{.name = {"self"}, .is_synthesized = true, .type = {syntax::Type::Kind::self}};
    for (Index index = 0; index < grammar_.nonterminals.size(); ++index) {
      if (grammar_.nonterminals[index].synthesized.find("self") == none) declare_attribute(index, self);
    }
  }

  void mark_entry_points() {
    for (const syntax::Set& set : module_.wrappers) {
      for (const Index index : nonterminals_in(set)) grammar_.nonterminals[index].is_wrapper = true;
    }
    for (const syntax::Set& set : module_.incrementals) {
      for (const Index index : nonterminals_in(set)) {
        // The cache is keyed by a node's address, and a TYPE container such as a list has no node of its own.
        grammar_.nonterminals[index].is_incremental = grammar_.nonterminals[index].shape == Shape::data;
      }
    }
  }

  Members members_of_name(const Name& name) {
    const Index index = sets_.find(name.text);
    if (index == none) {
      if (const Index found = grammar_.nonterminals.find(name.text); found != none) return {found};
      if (module_.recovery.may_define(name.text)) {
        ++hidden_names_;
        return {};
      }
      std::vector<std::string_view> candidates = grammar_.nonterminals.names();
      for (const std::string_view each : sets_.names()) candidates.push_back(each);
      diagnostics_.report(error(Code::undeclared, name.span, "there is no nonterminal or set `{}`", name.text)
                              .suggest(name.text, candidates));
      return {};
    }
    SetDefinition& set = sets_[index];
    if (set.has_hidden_name) ++hidden_names_;
    if (set.members) return *set.members;
    if (set.is_open) throw Error(error(Code::cycle, name.span, "the set `{}` is defined by itself", name.text));
    set.is_open = true;
    const std::size_t earlier = hidden_names_;
    Members members;
    for (const syntax::Set* part : set.parts) members.merge(nonterminals_in(*part));
    set.is_open = false;
    set.has_hidden_name = hidden_names_ > earlier;
    return set.members.emplace(std::move(members));
  }

  /// Evaluates the path `from -> to`: the proper descendants of `from` that are in `to` or have a descendant in it.
  Members members_of_path(const Members& from, const Members& to) const {
    std::vector<Members> down(grammar_.nonterminals.size());
    std::vector<Members> up(grammar_.nonterminals.size());
    Members children;
    for (const Production& production : grammar_.productions) {
      for (const Index field : production.fields) {
        const Index child = production.values[field].type.nonterminal;
        if (child == none) continue;
        down[production.nonterminal].insert(child);
        up[child].insert(production.nonterminal);
        if (from.contains(production.nonterminal)) children.insert(child);
      }
    }
    Members result = reached_from(children, down);
    const Members above = reached_from(to, up);
    std::erase_if(result, [&](Index member) { return !above.contains(member); });
    return result;
  }

  Members nonterminals_in(const syntax::Set& set) {
    return members_of(set, [&](const syntax::Set& leaf, bool /*is_excluded*/) {
      if (leaf.kind == syntax::Set::Kind::all) return up_to(grammar_.nonterminals.size());
      if (++depth_ > max_nesting) {
        throw Error(error(Code::too_large, leaf.name.span, "sets are nested more than {} deep", max_nesting));
      }
      Members members = members_of_name(leaf.name);
      if (leaf.kind == syntax::Set::Kind::path) members = members_of_path(members, members_of_name(leaf.goal));
      --depth_;
      return members;
    });
  }

  Members productions_in(Index index, const syntax::Set& set) {
    const Nonterminal& nonterminal = grammar_.nonterminals[index];
    return members_of(set, [&](const syntax::Set& leaf, bool is_excluded) -> Members {
      if (leaf.kind == syntax::Set::Kind::all) return {nonterminal.productions.begin(), nonterminal.productions.end()};
      const Name& name = leaf.name;
      const Index found = nonterminal.productions.find(name.text);
      if (leaf.kind == syntax::Set::Kind::path) {
        diagnostics_.report(error(Code::syntax, name.span, "a path joins nonterminals, not constructors"));
      } else if (found != none) {
        return {nonterminal.productions[found]};
      } else if (!module_.recovery.may_define(name.text)) {
        Diagnostic diagnostic =
            error(Code::undeclared, name.span, "`{}` has no constructor `{}`", nonterminal.name.text, name.text);
        if (is_excluded) diagnostic.severity = Severity::warning;
        diagnostics_.report(std::move(diagnostic).suggest(name.text, nonterminal.productions.names()));
      }
      return {};
    });
  }

  Grammar& grammar_;
  const syntax::Module& module_;
  Diagnostics& diagnostics_;
  Named<SetDefinition> sets_;
  std::size_t depth_ = 0;
  std::size_t items_ = 0;
  std::size_t hidden_names_ = 0;  // Counts the unknown names that skipped text may declare.
  std::map<std::pair<Index, std::string_view>, const syntax::Field*> fields_;
};

}  // namespace

SemanticsByProduction declare(Grammar& grammar, const Options& options, Diagnostics& diagnostics) {
  return Declarer(grammar, diagnostics).run(options);
}

}  // namespace pleach::internal::ag
