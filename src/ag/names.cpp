#include "ag/names.hpp"

#include <algorithm>
#include <set>

#include "ag/compile.hpp"
#include "ag/host_code.hpp"
#include "ag/load.hpp"
#include "ag/name_table.hpp"
#include "ag/resolve.hpp"
#include "support/doc_comment.hpp"

namespace pleach::internal::ag {
namespace {

class Indexer {
 public:
  Indexer(const syntax::Module& module, const Options& options)
      : module_(module), options_(options), grammar_(module) {}

  NameIndex run() && {
    resolve();
    for (const syntax::NamedSet& set : module_.sets) sets_.insert(set.name.text);
    for (const syntax::NamedSet& set : module_.sets) {
      define({Kind::set, none, set.name.text}, set.name.span, set.span);
      add_nonterminals(set.members);
    }
    for (Index i = 0; i < module_.declarations.size(); ++i)
      add_declaration(module_.declarations[i], grammar_.subjects[i]);
    for (const auto& [alternative, production] : grammar_.alternatives) add_fields(*alternative, production);
    for (const auto* sets : {&module_.wrappers, &module_.incrementals, &module_.ignored_sets}) {
      for (const syntax::Set& set : *sets) add_nonterminals(set);
    }
    for (Index production = 0; production < semantics_.size(); ++production) add_production(production);
    add_leftovers();
    for (const Snippet* code : right_sides_) {
      for (const LayoutAnchor& anchor : layout_anchors(*code, options_.host)) table_.fix_before(anchor);
    }
    for (const auto& [place, file] : module_.includes) add_include(place, file);
    return std::move(table_).finish([&](const Entity& entity) { return why_fixed(entity); },
                                    [&](const Entity& entity) { return scope_of(entity); });
  }

 private:
  using Kind = Entity::Kind;

  /// Runs the compiler's own passes as far as they go, and ignores what they report.
  void resolve() {
    const auto attempt = [&](const std::function<void(Diagnostics&)>& pass) {
      try {
        Diagnostics ignored([](const Diagnostic& /*unused*/) {});
        return pass(ignored);
      } catch (const Error&) {
        is_resolved_ = false;
      } catch (const Rejected&) {
        is_resolved_ = false;
      }
    };
    attempt([&](Diagnostics& ignored) { semantics_ = declare(grammar_, options_, ignored); });
    grammar_.subjects.resize(module_.declarations.size());
    std::size_t values = 0;
    for (Index i = 0; i < semantics_.size() && values <= max_values; ++i) {
      attempt([&](Diagnostics& ignored) {
        resolve_rules(grammar_, grammar_.productions[i], semantics_[i], options_.host, ignored);
        supply_rules(grammar_, grammar_.productions[i], semantics_[i], ignored);
      });
      values += grammar_.productions[i].values.size();
    }
    is_resolved_ &= values <= max_values;
  }

  static std::string comment_of(const Span& span) { return doc_comment(span, {{"--", "//"}, "{-", "-}"}); }

  /// The text of `span` without its last blanks, or its start if it is long.
  static std::string shortened(const Span& span) {
    std::size_t longest = 1000;
    const std::string_view text = span.text();
    if (text.size() <= longest) return std::string(trimmed(text));
    while (longest > 0 && is_continuation_byte(text[longest])) --longest;
    return formatted("{}...", text.substr(0, longest));
  }

  void define(const Entity& entity, const Span& name, const Span& definition, std::string declaration = {}) {
    table_.define(entity, name, definition);
    table_.describe(entity, declaration.empty() ? shortened(definition) : std::move(declaration),
                    comment_of(definition));
  }

  void add_include(const Span& place, const Source& file) {
    const Entity entity{Kind::file, none, file->path};
    const std::uint32_t quote = place.text().starts_with('"') ? 1 : 0;
    table_.use(entity, {place.file, place.offset + quote, place.length - 2 * quote});
    define(entity, {file, 0, 0}, {file, 0, 0}, std::string(place.text()));
    table_.fix(entity, "it is the name of a file");
  }

  // Declarations.

  static void for_each_name(const syntax::Set& set, const std::function<void(const Name&)>& visit) {
    if (set.kind == syntax::Set::Kind::name || set.kind == syntax::Set::Kind::path) visit(set.name);
    if (set.kind == syntax::Set::Kind::path) visit(set.goal);
    for (const syntax::Set& operand : set.operands) for_each_name(operand, visit);
  }

  /// `definition` is the DATA or TYPE declaration that has `set` as its subject, if any.
  void add_nonterminals(const syntax::Set& set, const Span& definition = {}) {
    for_each_name(set, [&](const Name& name) {
      const Entity entity{sets_.contains(name.text) ? Kind::set : Kind::nonterminal, none, name.text};
      if (definition.file && entity.kind == Kind::nonterminal) return define(entity, name.span, definition);
      table_.use(entity, name.span);
    });
  }

  void add_code(const Snippet& code) {
    if (code.span.file) add_mentions(code, options_.host, in_code_);
  }

  void add_type(const syntax::Type& type) {
    const Name& name = type.name;
    if (type.kind == syntax::Type::Kind::host) return add_code({name.span});
    if (type.kind == syntax::Type::Kind::self || name.span.text() != name.text) return;
    if (grammar_.nonterminals.find(name.text) == none) return in_code_.words.add(name.text);
    table_.use({Kind::nonterminal, none, name.text}, name.span);
  }

  void add_declaration(const syntax::Declaration& declaration, const std::vector<Index>& subjects) {
    add_nonterminals(declaration.nonterminals, declaration.defines ? declaration.span : Span());
    for (const syntax::Attribute& attribute : declaration.attributes) {
      add_attribute(attribute, declaration, subjects);
    }
    for (const syntax::Alternative& alternative : declaration.alternatives) {
      for (const syntax::Field& field : alternative.fields) add_type(field.type);
      for_each_name(alternative.constructors, [&](const Name& name) {
        for (const Index nonterminal : subjects) {
          const Entity entity{Kind::constructor, nonterminal, name.text};
          if (declaration.shape != Shape::data) {
            add_predefined(entity, declaration.nonterminals.name.span);
          } else {
            define(entity, name.span, alternative.span,
                   formatted("DATA {} {}", grammar_.nonterminals[nonterminal].name.text, shortened(alternative.span)));
          }
        }
      });
    }
    for (const syntax::Semantics& semantics : declaration.semantics) {
      for_each_name(semantics.constructors, [&](const Name& name) {
        for (const Index nonterminal : subjects) table_.use({Kind::constructor, nonterminal, name.text}, name.span);
      });
    }
    if (subjects.empty()) unresolved_.add(declaration.span.text());
  }

  void add_predefined(const Entity& entity, const Span& type) {
    table_.describe(entity, formatted("{}  -- of TYPE {}", entity.text, type.text()), {});
    table_.fix(entity, "TYPE predefines it");
  }

  void add_attribute(const syntax::Attribute& attribute, const syntax::Declaration& declaration,
                     const std::vector<Index>& subjects) {
    add_type(attribute.type);
    add_code(attribute.unit);
    if (attribute.combine) add_code(*attribute.combine);
    if (attribute.initial) add_code(*attribute.initial);
    const std::string_view direction = !attribute.is_synthesized ? "INH" : attribute.is_inherited ? "CHN" : "SYN";
    for (const Index nonterminal : subjects) {
      const Entity entity{Kind::attribute, nonterminal, attribute.name.text};
      table_.define(entity, attribute.name.span, attribute.span);
      if (nonterminal != subjects.front()) continue;
      std::string comment = comment_of(attribute.span);
      if (comment.empty() && !declaration.defines) comment = comment_of(declaration.span);
      table_.describe(entity, formatted("{} {}", direction, shortened(attribute.span)), std::move(comment));
    }
  }

  void add_fields(const syntax::Alternative& alternative, Index production) {
    for (const syntax::Field& field : alternative.fields) {
      const Entity entity{Kind::field, production, field.name.text};
      if (!field.span.file) {
        add_predefined(entity, field.name.span);
      } else if (field.name.span.text() == field.name.text) {
        define(entity, field.name.span, field.span);
      } else {
        table_.describe(entity, formatted("{} : {}", field.name.text, field.type.name.text), {});
        table_.fix(entity, "it takes its name from its type");
        table_.fix({Kind::nonterminal, none, field.type.name.text}, "a field takes its name from it");
      }
    }
  }

  /// Adds what no production has reached.
  void add_leftovers() {
    for (const syntax::Declaration& declaration : module_.declarations) {
      for (const syntax::Semantics& semantics : declaration.semantics) {
        if (!applied_.contains(&semantics)) unresolved_.add(semantics.span.text());
      }
    }
    // `DATA S` declares the members of the set S.
    for (const Nonterminal& nonterminal : grammar_.nonterminals) {
      const Name& name = nonterminal.name;
      define({Kind::nonterminal, none, name.text}, name.span, name.span, "DATA " + name.text);
    }
    for (const syntax::Block& block : module_.blocks) add_code(block.code);
    for (const Span& code : module_.ignored_code) add_code({code});
  }

  // Rules. They belong to the production `index_`.

  [[nodiscard]] const Production& production() const { return grammar_.productions[index_]; }

  [[nodiscard]] Entity own(Kind kind, const std::string& text) const {
    return {kind, kind == Kind::attribute ? production().nonterminal : index_, text};
  }

  void add_production(Index index) {
    index_ = index;
    for (const syntax::Semantics* semantics : semantics_[index]) {
      applied_.insert(semantics);
      add_semantics(*semantics);
    }
    // Attributes of the same name that meet in a production are connected by copy rules, or share a cell.
    std::map<std::string_view, Index> first_with;
    for (const Value& value : production().values) {
      if (value.attribute == nullptr) continue;
      const Index first =
          first_with.try_emplace(value.attribute->name(), &value - production().values.data()).first->second;
      table_.merge(entity_of(production().values[first]), entity_of(value));
      if (value.kind == Value::Kind::synthesized && value.attribute->is_self())
        table_.merge(entity_of(value), own(Kind::local, value.attribute->name()));
    }
    for (const Rule& rule : production().rules) {
      if (rule.origin != Rule::Origin::written) add_supplied(rule);
    }
  }

  [[nodiscard]] Entity entity_of(const Value& value) const {
    const std::string text = value.name.substr(value.name.find('.') + 1);
    if (value.child != none) return {Kind::attribute, production().children[value.child].nonterminal, text};
    return own(value.attribute != nullptr         ? Kind::attribute
               : value.kind == Value::Kind::local ? Kind::local
                                                  : Kind::field,
               text);
  }

  void add_supplied(const Rule& rule) {
    const Entity target = entity_of(production().values[rule.targets[0]]);
    for (const Input& input : rule.inputs) {
      const Entity source = entity_of(production().values[input.value]);
      if (source.text == target.text) table_.merge(target, source);
      // SELF takes `loc.f` in place of the field `f`.
      if (rule.origin == Rule::Origin::self && source.kind == Kind::local)
        table_.merge(source, own(Kind::field, source.text));
    }
    const auto is_local = [&](Index value) { return production().values[value].kind == Value::Kind::local; };
    if (std::ranges::count_if(rule.targets, is_local) < 2) return;
    for (const Index value : rule.targets) {
      if (is_local(value))
        table_.fix(entity_of(production().values[value]), "UNIQUEREF numbers locals in the order of their names");
    }
  }

  void add_semantics(const syntax::Semantics& semantics) {
    const auto declare_typed = [&](Kind kind, std::string_view owner, const syntax::Field& each) {
      const Span& type = each.type.name.span;
      table_.define(own(kind, each.name.text), each.name.span, each.name.span);
      table_.describe(own(kind, each.name.text), formatted("{}.{} : {}", owner, each.name.text, shortened(type)), {});
      add_type(each.type);
    };
    for (const syntax::Field& local : semantics.local_types) declare_typed(Kind::local, "loc", local);
    for (const syntax::Field& instance : semantics.instances) declare_typed(Kind::field, "inst", instance);
    for (const syntax::Rule& rule : semantics.rules) add_rule(rule);
    for (const auto& [local, chain] : semantics.uniques) {
      define(own(Kind::local, local.text), local.span, local.span,
             formatted("loc.{} : UNIQUEREF {}", local.text, chain.text));
      table_.use(own(Kind::attribute, chain.text), chain.span);
    }
    for (const syntax::Order& order : semantics.orders) {
      add_member(order.before.owner, order.before.name);
      add_member(order.after.owner, order.after.name);
    }
    for (const syntax::Advice& augment : semantics.augments) {
      table_.use(own(Kind::attribute, augment.subject.text), augment.subject.span);
      add_right_side(augment.code);
    }
    for (const syntax::Advice& around : semantics.arounds) {
      add_child(around.subject);
      add_right_side(around.code);
    }
    for (const syntax::Merge& merge : semantics.merges) {
      declare_typed(Kind::field, "inst", merge.child);
      for (const Name& source : merge.sources) add_child(source);
      add_right_side(merge.code);
    }
  }

  void add_rule(const syntax::Rule& rule) {
    const Span& code = rule.code.span;
    const std::uint32_t brace = rule.code.is_braced ? 1 : 0;
    const Span all{code.file, rule.span.offset, code.offset + code.length + brace - rule.span.offset};
    if (rule.label) define(own(Kind::label, rule.label->text), rule.label->span, rule.label->span, shortened(all));
    add_pattern(rule.pattern, all);
    if (rule.updated) add_references(*rule.updated);
    add_right_side(rule.code);
  }

  void add_pattern(const syntax::Pattern& pattern, const Span& rule) {
    for (const syntax::Pattern& part : pattern.parts) add_pattern(part, rule);
    if (pattern.kind == syntax::Pattern::Kind::constructor) in_code_.words.add(pattern.name.text);
    if (pattern.kind != syntax::Pattern::Kind::target) return;
    if (pattern.owner.text == "loc") define(own(Kind::local, pattern.name.text), pattern.name.span, rule);
    add_member(pattern.owner, pattern.name);
  }

  /// Adds an occurrence of a child, and returns its nonterminal if it has one.
  Index add_child(const Name& name) {
    const Named<Child>& children = production().children;
    Index child = children.find(name.text);
    if (child == none && children.size() > 0 && (name.text == "first__" || name.text == "last__")) {
      child = name.text == "first__" ? 0 : children.size() - 1;
    } else {
      table_.use(own(Kind::field, name.text), name.span);
    }
    return child == none ? none : children[child].nonterminal;
  }

  /// Adds `owner.name`. With an empty `owner`, `name` is the label of a rule.
  void add_member(const Name& owner, const Name& name) {
    if (owner.text.empty()) return table_.use(own(Kind::label, name.text), name.span);
    if (owner.text == "loc") return table_.use(own(Kind::local, name.text), name.span);
    if (owner.text == "inst") return table_.use(own(Kind::field, name.text), name.span);
    const Index nonterminal = owner.text == "lhs" ? production().nonterminal : add_child(owner);
    if (nonterminal == none) return unresolved_.add(name.text);
    table_.use({Kind::attribute, nonterminal, name.text}, name.span);
  }

  void add_right_side(const Snippet& code) {
    right_sides_.insert(&code);
    add_references(code);
  }

  void add_references(const Snippet& code) {
    add_code(code);
    for (const Reference& reference : code.references) {
      const Name first = first_name(code, reference);
      if (!reference.second.empty() && !is_member_access(grammar_, production(), reference, options_.host)) {
        add_member(first, second_name(code, reference));
        continue;
      }
      in_code_.members.add(reference.second);
      const bool is_field =
          production().fields.find(first.text) != none || production().children.find(first.text) != none;
      table_.use(own(is_field ? Kind::field : Kind::local, first.text), first.span);
    }
  }

  // What the table asks at the end.

  [[nodiscard]] std::string_view why_fixed(const Entity& entity) const {
    if (module_.recovery.has_errors() || !is_resolved_) return "the grammar has errors that may hide some of its uses";
    if (unresolved_.contains(entity.text)) return "it may occur in a rule or a declaration that has an unknown name";
    if (in_code_.hidden.contains(entity.text)) return "it may occur in code that is not C++";
    const bool is_type = entity.kind == Kind::nonterminal || entity.kind == Kind::constructor;
    const bool is_in_header =
        is_type ||
        (entity.kind == Kind::field && grammar_.productions[entity.owner].fields.find(entity.text) != none) ||
        (entity.kind == Kind::attribute && grammar_.nonterminals[entity.owner].is_wrapper);
    if (is_in_header && !module_.wrappers.empty()) return "the program that calls the WRAPPER may use it";
    const bool is_member =
        entity.kind > Kind::constructor && (options_.host == Host::haskell || entity.kind == Kind::field);
    if ((is_type && in_code_.words.contains(entity.text)) || (is_member && in_code_.members.contains(entity.text)))
      return "code in the grammar may use it without `@`";
    return {};
  }

  [[nodiscard]] std::vector<Span> scope_of(const Entity& entity) const {
    std::vector<Span> scope;
    if (entity.kind < Kind::field || entity.owner >= semantics_.size()) return scope;
    for (const syntax::Semantics* semantics : semantics_[entity.owner]) scope.push_back(semantics->span);
    if (scope.empty()) scope.push_back(grammar_.productions[entity.owner].name.span);
    return scope;
  }

  const syntax::Module& module_;
  const Options& options_;
  Grammar grammar_;
  SemanticsByProduction semantics_;
  bool is_resolved_ = true;
  std::set<std::string_view> sets_;
  std::set<const syntax::Semantics*> applied_;
  std::set<const Snippet*> right_sides_;
  Index index_ = none;
  NameTable table_;
  CodeMentions in_code_;
  Mentions unresolved_;
};

}  // namespace

NameIndex index_names(const Source& main, const std::vector<std::string>& include_folders,
                      const std::vector<Source>& unsaved, Options options) {
  options.include_folders = include_folders;
  const syntax::Module module = load_module(main, options, unsaved);
  return Indexer(module, options).run();
}

void check_text(const Source& main, const std::vector<std::string>& include_folders, const std::vector<Source>& unsaved,
                Diagnostics& diagnostics, Options options) {
  options.include_folders = include_folders;
  check(main, options, unsaved, diagnostics);
}

}  // namespace pleach::internal::ag
