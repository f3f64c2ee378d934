#include "codemod/imports/spelling.hpp"

#include "codemod/names/chains.hpp"
#include "codemod/quote/meaning.hpp"

namespace pleach::internal::codemod {
namespace {

using Form = Imported::Form;

/// A built name in the printed text.
struct NameSite {
  const QuotedName* name;
  NodeId node;
  std::vector<NodeId> leaves;
  const Occurrence* head;
  Span place;               // The code of the file that it replaces.
  std::string exported_as;  // For the `a` of `export { a }`, the name that other files must still see.
};

class Speller {
 public:
  Speller(const Scopes& printed, std::span<const Using> usings, Document& document)
      : scopes_(printed), tree_(printed.tree()), language_(*tree_.language), usings_(usings), document_(document) {}

  ImportPlan run(std::span<const Placement> placements) && {
    find_sites(placements);
    std::vector<Need> needs;
    for (const NameSite& site : sites_) {
      if (spell_with_present_imports(site)) continue;
      const ScopeId module = module_around(site.head->scope);
      auto need = std::ranges::find_if(needs, [&](const Need& each) {
        return each.module == module && static_cast<const Imported&>(*each.source) == *site.name->source;
      });
      if (need == needs.end()) need = needs.insert(need, {site.name->source, module});
      need->sites.push_back(&site);
    }
    plan_removals(needs);
    for (const Need& need : needs) plan_addition(need);
    return std::move(plan_);
  }

 private:
  /// An import that some sites lack.
  struct Need {
    const Using* source;
    ScopeId module;
    std::vector<const NameSite*> sites = {};
  };

  [[nodiscard]] Error cannot_write(const QuotedName& name, const Span& place, std::string_view cause) const {
    return Error(error(Code::misplaced, place, "`{}` cannot be written in `{}`: {}", path_text(name.meaning, language_),
                       document_.source()->path, cause));
  }

  void find_sites(std::span<const Placement> placements) {
    std::set<Offset> found;
    // A chain comes before the shorter chains that it starts with.
    for (const auto& [term, range] : placements) {
      const QuotedName* name = quoted_name_of(term, document_);
      if (name == nullptr || !found.insert(range.begin).second) continue;
      const NodeId old = file_node_of(term, document_);
      const Tree& file = document_.tree();
      const Span place = old != no_node ? Span{document_.source(), file[old].begin, file[old].size()} : Span();
      NodeId node = tree_.first_at(range.begin);
      while (node != no_node && tree_[node].next > node + 1) ++node;
      if (node != no_node && tree_.name(tree_[node].parent).starts_with("shorthand_"))
        node = tree_[tree_[node].parent].next - 1;
      const Occurrence* head = node != no_node ? scopes_.occurrence_at(node) : nullptr;
      std::vector<NodeId> leaves{node};
      while (head != nullptr && !leaves.empty() && leaves.size() < name->spelling.size())
        leaves = chain_at(tree_, node = tree_[node].parent);
      if (head == nullptr || head->role != Occurrence::Role::reference || leaves.size() != name->spelling.size())
        throw cannot_write(*name, place, "the rules put it where no imported name can stand");
      std::string exported_as;
      if (head->respelling == Occurrence::Respelling::exported)
        exported_as = old != no_node && file.name(file[old].parent) == "export_specifier" ? place.text() : head->name;
      sites_.push_back({name, node, std::move(leaves), head, place, std::move(exported_as)});
      heads_.insert(head);
      if (head->variable != VariableId::none) --extra_references_[head->variable];
    }
  }

  [[nodiscard]] ScopeId module_around(ScopeId scope) const {
    if (!language_.is_named("rust")) return ScopeId::file;
    while (scopes_[scope].kind != Scope::Kind::module) scope = scopes_[scope].parent;
    return scope;
  }

  /// Returns the namespaces in which the first name of a spelling is looked up, if `members` more follow it.
  [[nodiscard]] Spaces spaces_at(const NameSite& site, std::size_t members) const {
    const std::string_view kind = tree_.name(site.node);
    if (language_.is_named("rust")) {
      if (members > 0 || kind.find("type") != std::string_view::npos || tree_.field(site.node) == "path")
        return Space::type;
      return site.leaves.size() == 1             ? site.head->spaces
             : tree_.field(site.node) == "macro" ? Space::callable
                                                 : Space::value;
    }
    if (!language_.is_named("java") || site.head->spaces == Space::type) return site.head->spaces;
    const bool is_call = is_java_call(tree_.kind(site.node)) || site.head->spaces == Space::callable;
    return members == 0 && is_call ? Space::callable : Space::value_or_else_type;
  }

  [[nodiscard]] VariableId find_at(const NameSite& site, std::string_view name, std::size_t covered) const {
    return scopes_.find(name, site.head->scope, site.head->range.begin,
                        spaces_at(site, site.name->meaning.size() - covered), &removed_);
  }

  /// Whether the site is assigned to. `sys.path = a` must not become `path = a`.
  [[nodiscard]] bool is_target(const NameSite& site) const {
    NodeId node = site.node;
    while (is_among(tree_.name(tree_[node].parent),
                    {"pattern_list", "tuple_pattern", "array_pattern", "parenthesized_expression"}))
      node = tree_[node].parent;
    const std::string_view owner = tree_.name(tree_[node].parent);
    return (language_.is_named("python") || language_.is_javascript()) && site.leaves.size() > 1 &&
           ((tree_.field(node) == "left" && owner.find("assignment") != std::string_view::npos) ||
            is_among(owner, {"delete_statement", "update_expression"}) || tree_.token(node - 1) == "delete");
  }

  /// Whether `import` makes the name available at the site, given that its variable is visible there.
  [[nodiscard]] bool serves(const Import& import, const NameSite& site) const {
    const QuotedName& name = *site.name;
    if (import.is_conditional || (import.is_type_only && site.head->spaces != Space::type)) return false;
    const bool runs_in_order = language_.is_named("python") || import.is_require;
    if (runs_in_order && tree_[import.statement].end > site.head->range.begin) return false;
    if (import.path.size() < name.loaded.size() && !starts_with(import.loaded, name.loaded)) return false;
    if (!language_.is_javascript() || import.is_require) return true;
    // A module's default export need not have the named exports, and its namespace cannot be called.
    if (import.form == Form::default_export) return name.source->form != Form::member;
    return import.form != Form::module || name.source->form == Form::module || name.meaning.size() > 1;
  }

  [[nodiscard]] bool is_only_wildcard(const Import& import, const NameSite& site) const {
    const std::vector<const Import*> visible =
        scopes_.wildcards_in(site.head->scope, spaces_at(site, site.name->meaning.size() - import.path.size() - 1));
    return std::ranges::count(visible, &import) > 0 &&
           std::ranges::none_of(scopes_.imports(), [&](const Import& other) {
             return &other != &import && other.form == Form::wildcard &&
                    module_around(other.scope) == module_around(import.scope);
           });
  }

  bool spell_with_present_imports(const NameSite& site) {
    const Path& meaning = site.name->meaning;
    const std::size_t most = meaning.size() - (is_target(site) ? 1 : 0);
    struct Choice {
      std::size_t covered = 0;  // How many segments of the meaning `head` stands for.
      std::string_view head;
      VariableId variable = VariableId::none;
    } best;
    const auto consider = [&](const Choice& choice) {
      const bool is_shorter =
          choice.covered > best.covered || (choice.covered == best.covered && choice.head.size() < best.head.size());
      const bool fits = choice.covered <= most && (site.exported_as.empty() || choice.covered == meaning.size());
      if (is_shorter && fits && find_at(site, choice.head, choice.covered) == choice.variable) best = choice;
    };
    for (const Import& each : scopes_.imports()) {
      if (!starts_with(meaning, each.path) || !serves(each, site)) continue;
      if (scopes_.path_of(each.variable) != nullptr) consider({each.path.size(), each.name, each.variable});
      if (each.form == Form::wildcard && each.path.size() < meaning.size() && is_only_wildcard(each, site))
        consider({each.path.size() + 1, meaning[each.path.size()]});
    }
    for (std::size_t size = 1; size < meaning.size(); ++size) {
      if (scopes_.is_implicit({meaning.begin(), meaning.begin() + static_cast<std::ptrdiff_t>(size)},
                              spaces_at(site, meaning.size() - size - 1)))
        consider({size + 1, meaning[size]});
    }
    if (best.covered == 0) return false;
    if (best.variable != VariableId::none) ++extra_references_[best.variable];
    spell(site, best.head, best.covered);
    return true;
  }

  /// Writes the site as `head`, which stands for the first `covered` segments of its meaning, and the other segments.
  void spell(const NameSite& site, std::string_view head, std::size_t covered) {
    Path spelling{std::string(head)};
    spelling.insert(spelling.end(), site.name->meaning.begin() + static_cast<std::ptrdiff_t>(covered),
                    site.name->meaning.end());
    if (!site.exported_as.empty() && site.exported_as != head)
      return plan_.spellings.push_back(
          {site.head->range, formatted("{} as {}", path_text(spelling, language_), site.exported_as)});
    if (spelling == site.name->spelling) return;
    // The members that both spellings end in keep their text, with any line breaks before them.
    std::size_t leaves = site.leaves.size();
    for (; leaves > 1 && spelling.size() > 1 && spelling.back() == site.name->spelling[leaves - 1]; --leaves)
      spelling.pop_back();
    const Range range{site.head->range.begin, tree_[site.leaves[leaves - 1]].end};
    if (!tree_.comments_in(range).empty())
      throw cannot_write(*site.name, site.place, "a comment stands within the name");
    const bool is_shorthand = tree_.name(tree_[site.node].parent).starts_with("shorthand_");
    plan_.spellings.push_back(
        {range, (is_shorthand ? site.name->spelling[0] + ": " : "") + path_text(spelling, language_)});
  }

  // Removing.

  /// Returns, for each import of the printed text, whether its name had references in the file as it was read.
  [[nodiscard]] std::vector<bool> had_references() const {
    using Key = std::pair<std::string_view, std::string_view>;
    std::map<Key, std::vector<bool>> before;
    const Scopes& old = document_.scopes();
    for (const Import& each : old.imports()) {
      if (each.variable != VariableId::none)
        before[{document_.renames().name_of(each.variable), each.module}].push_back(old[each.variable].references > 0);
    }
    std::map<Key, std::size_t> counts;
    for (const Import& each : scopes_.imports()) ++counts[{each.name, each.module}];
    std::map<Key, std::size_t> seen;
    std::vector<bool> result;
    for (const Import& each : scopes_.imports()) {
      const Key key{each.name, each.module};
      const std::vector<bool>& flags = before[key];
      // If the rules have added or deleted one of several like imports, they can no longer be told apart.
      result.push_back(flags.size() == counts[key] ? flags[seen[key]++]
                                                   : !flags.empty() && std::ranges::count(flags, false) == 0);
    }
    return result;
  }

  [[nodiscard]] bool must_stay(const Import& import, std::span<const Need> needs) const {
    const Variable& variable = scopes_[import.variable];
    if (import.is_exported || variable.has_other_binding || scopes_[variable.scope].kind == Scope::Kind::members)
      return true;
    // A trait is used through its methods, without being named.
    const bool may_be_trait = language_.is_named("rust") && import.name[0] >= 'A' && import.name[0] <= 'Z';
    if (may_be_trait && std::ranges::count(usings_, import.path, &Using::path) == 0) return true;
    return std::ranges::any_of(needs, [&](const Need& need) {
      return need.module == import.scope && need.source->name == import.name && need.source->module == import.module &&
             need.source->form == import.form && need.source->is_type_only == import.is_type_only;
    });
  }

  void plan_removals(std::span<const Need> needs) {
    std::optional<std::vector<bool>> had;
    std::set<VariableId> kept;
    for (std::size_t i = 0; i < scopes_.imports().size(); ++i) {
      const Import& each = scopes_.imports()[i];
      if (each.variable == VariableId::none || scopes_[each.variable].references + extra_references_[each.variable] > 0)
        continue;
      if (!had) had = had_references();
      if ((*had)[i] && !must_stay(each, needs)) {
        plan_.removals.push_back(&each);
      } else {
        kept.insert(each.variable);
      }
    }
    for (const Import* each : plan_.removals) {
      if (!kept.contains(each->variable)) removed_.of_variable[each->variable] = "";
    }
  }

  // Adding.

  [[nodiscard]] bool is_taken(const Need& need, const Imported& import) const {
    // Python may import one thing twice.
    const auto is_other = [&](VariableId id) {
      const Path* path = scopes_.path_of(id);
      return !language_.is_named("python") || path == nullptr || *path != import.path ||
             scopes_[id].scope != ScopeId::file;
    };
    Spaces spaces = language_.is_javascript() ? Space::any : 0;
    for (const NameSite* site : need.sites) {
      const VariableId visible = find_at(*site, import.name, import.path.size());
      if (visible != VariableId::none && is_other(visible)) return true;
      spaces |= spaces_at(*site, site->name->meaning.size() - import.path.size());
    }
    const auto overlaps = [&](Spaces other) {
      const auto plain = [](Spaces each) {
        return (each & Space::value_or_else_type) != 0 ? each | Space::value | Space::type : each;
      };
      return (plain(spaces) & plain(other)) != 0;
    };
    const auto is_undeclared_use = [&](const Occurrence& each) {
      return each.variable == VariableId::none && each.name == import.name && overlaps(each.spaces) &&
             !heads_.contains(&each) && module_around(each.scope) == need.module;
    };
    return std::ranges::any_of(scopes_.declared_in(need.module, import.name, &removed_),
                               [&](VariableId id) { return overlaps(scopes_[id].spaces) && is_other(id); }) ||
           std::ranges::any_of(scopes_.occurrences(), is_undeclared_use) ||
           std::ranges::any_of(plan_.additions, [&](const NewImport& each) {
             return each.module == need.module && each.import.name == import.name && each.import.path != import.path;
           });
  }

  void add_alias(const Need& need, Imported& import) {
    if (import.form == Form::module && language_.is_named("python")) {
      // With an alias, `import a.b` binds the inner module.
      const auto is_inside = [&](const NameSite* each) { return starts_with(each->name->meaning, import.loaded); };
      if (std::ranges::all_of(need.sites, is_inside)) import.path = import.loaded;
      import.module = path_text(import.loaded = import.path, language_);
    }
    // The printed text has the built names in it, and may have other new ones.
    const auto is_in_text = [&](const std::string& name) {
      return std::ranges::count(scopes_.occurrences(), name, &Occurrence::name) > 0 ||
             std::ranges::any_of(plan_.additions, [&](const NewImport& each) { return each.import.name == name; });
    };
    const std::string base = import.name;
    FreshNames fresh = document_.fresh_names();  // A copy, so that printing again gives the same alias.
    while (is_in_text(import.name) || import.name == base) import.name = fresh.next(base);
    import.has_alias = true;
  }

  void plan_addition(const Need& need) {
    Imported import = *need.source;
    if (is_taken(need, import)) {
      if (language_.is_named("java") || language_.is_named("rust")) return spell_in_full(need);
      add_alias(need, import);
    }
    for (const NameSite* site : need.sites) spell(*site, import.name, import.path.size());
    plan_.additions.push_back({std::move(import), need.module});
    if (language_.is_javascript()) plan_.additions.back().style = import_style(scopes_, *need.source);
  }

  void spell_in_full(const Need& need) {
    for (const NameSite* site : need.sites) {
      const std::string& first = site->name->meaning[0];
      const VariableId hiding = find_at(*site, first, 1);
      if (hiding != VariableId::none && (scopes_.path_of(hiding) == nullptr || *scopes_.path_of(hiding) != Path{first}))
        throw cannot_write(*site->name, site->place,
                           formatted("the file has its own `{}`, and its own `{}`", need.source->name, first));
      spell(*site, first, 1);
    }
  }

  const Scopes& scopes_;
  const Tree& tree_;
  const Language& language_;
  std::span<const Using> usings_;
  Document& document_;
  std::vector<NameSite> sites_;
  std::set<const Occurrence*> heads_;
  std::map<VariableId, std::ptrdiff_t> extra_references_;  // How the spellings change each variable's count.
  NewNames removed_;  // Gives each removed variable an empty name, so that look-ups miss it.
  ImportPlan plan_;
};

/// Whether text that the rules wrote, and did not only move, has the name `name`.
bool spells(const Tree& tree, const Placement& placement, std::string_view name, const Document& document) {
  if (document.origin_of(placement.term).tree == &document.tree()) return false;
  const bool is_leaf = document.is(placement.term, KindRow::is_leaf);
  const std::string_view text = tree.text_of(placement.range);
  if (!is_leaf && !text.starts_with(name)) return false;
  const auto continues_name = [&](std::size_t at) { return at < tree.text.size() && is_word_character(tree.text[at]); };
  for (std::size_t at = text.find(name); at != std::string_view::npos;
       at = is_leaf ? text.find(name, at + 1) : std::string_view::npos) {
    const std::size_t begin = placement.range.begin + at;
    const std::string_view before = tree.text.substr(0, begin);
    const bool is_member =
        before.ends_with('.') || before.ends_with("->") || (before.ends_with("::") && continues_name(begin - 3));
    if (!is_member && !continues_name(begin - 1) && !continues_name(begin + name.size())) return true;
  }
  return false;
}

}  // namespace

ImportPlan plan_imports(const Scopes& printed, std::span<const Placement> placements, std::span<const Using> usings,
                        Document& document) {
  return Speller(printed, usings, document).run(placements);
}

ImportPlan plan_includes(const Scopes& printed, std::span<const Placement> placements, std::span<const Using> usings,
                         const Document& document) {
  ImportPlan plan;
  for (const Using& header : usings) {
    const auto is_spelled = [&](const std::string& name) {
      return std::ranges::any_of(placements,
                                 [&](const Placement& each) { return spells(printed.tree(), each, name, document); });
    };
    const bool is_present =
        std::ranges::any_of(printed.imports(),
                            [&](const Import& each) { return each.module == header.module && !each.is_conditional; }) ||
        std::ranges::any_of(plan.additions, [&](const NewImport& each) { return each.import.module == header.module; });
    const bool is_needed = header.needed_for.empty() ? printed.tree().text != document.tree().text
                                                     : std::ranges::any_of(header.needed_for, is_spelled);
    if (is_needed && !is_present) plan.additions.push_back({header, ScopeId::file});
  }
  return plan;
}

}  // namespace pleach::internal::codemod
