#include "stratego/names/index.hpp"

#include "support/doc_comment.hpp"

namespace pleach::internal::stratego::names {
namespace {

constexpr const char* in_library = "it is part of the library";
constexpr const char* in_grammar = "an SDF3 grammar declares it";

Span within(const Span& span, std::size_t start, std::size_t length) {
  return {span.file, span.offset + static_cast<std::uint32_t>(start), static_cast<std::uint32_t>(length)};
}

Span line_from(const Span& span) { return within(span, 0, end_of_line(span.file->text, span.offset) - span.offset); }

class IndexMaker {
 public:
  IndexMaker(Names& names, const TypeLookup& type_at) : names_(names), modules_(names.modules()), type_at_(type_at) {}

  NameIndex run() && {
    for (const syntax::Module& module : modules_.own) survey(module);
    for (const LibraryModule& each : modules_.library) {
      if (each.is_imported) extents_[each.module.source.get()] = &each.module.extents;
    }
    add_modules();
    add_signatures();
    add_strategies();
    add_variables();
    return std::move(index_);
  }

 private:
  using NameKind = NameIndex::Kind;

  /// Notes where a module may use a name unseen: in a string, or in text with a syntax error.
  void survey(const syntax::Module& module) {
    extents_.emplace(module.source.get(), &module.extents);
    for (const Node& definition : module.definitions) {
      syntax::for_each_node(definition, [&](const Node& node) {
        if (node.kind == Kind::string) strings_.insert(node.text);
        const bool is_exploded = node.kind == Kind::exploded || node.kind == Kind::exploded_congruence;
        if (is_exploded) syntax::for_each_node(node[0], [&](const Node& part) { exploded_names_.insert(part.text); });
        if (node.kind != Kind::unparsed) return;
        for (const Node& name : node.children) skipped_.insert(name.text);
      });
    }
    skipped_.insert(module.skipped.names.begin(), module.skipped.names.end());
  }

  /// Returns the top-level definition or declaration around `span`, or else the rest of its line.
  [[nodiscard]] Span extent_at(const Span& span) const {
    const auto known = extents_.find(span.file.get());
    if (known == extents_.end()) return line_from(span);
    const std::vector<Span>& all = *known->second;
    const auto after = std::ranges::upper_bound(all, span.offset, {}, &Span::offset);
    return after != all.begin() && span.offset < after[-1].offset + after[-1].length ? after[-1] : line_from(span);
  }

  NameId add_name(std::string_view text, NameKind kind, const char* why_fixed = "") {
    const bool is_at_risk = kind != NameKind::variable && skipped_.contains(text);
    return index_.add(
        {.text = std::string(text),
         .kind = kind,
         .why_fixed = *why_fixed == '\0' && is_at_risk ? "it stands in text that has a syntax error" : why_fixed});
  }

  /// Adds an occurrence at the end of `span`. Generated code has names that its spans do not hold, and those get none.
  void add_use(NameId name, const Span& span, Span definition = {}) {
    const std::string& text = index_.names[name].text;
    if (!span.file || !span.text().ends_with(text)) return;
    index_.occurrences.push_back({name, within(span, span.length - text.size(), text.size()), std::move(definition)});
  }

  void add_definition(NameId id, const Span& span, const Span& extent) {
    add_use(id, span, extent);
    document(id, extent);
  }

  void document(NameId id, const Span& extent) {
    NameIndex::Name& name = index_.names[id];
    if (name.documentation.empty()) name.documentation = doc_comment(extent, {{"//"}, "/*", "*/"});
  }

  void declare(NameId id, std::string_view text) {
    std::string& declaration = index_.names[id].declaration;
    declaration += formatted("{}{}", declaration.empty() ? "" : "\n", trimmed(text));
  }

  void add_modules() {
    std::vector<const syntax::Module*> all = names_.subjects();
    for (const LibraryModule& each : modules_.library) all.push_back(&each.module);
    std::map<const syntax::Module*, NameId> ids;
    for (const syntax::Module* importer : names_.subjects()) {
      for (const syntax::Import& import : importer->imports) {
        const auto found = std::ranges::find_if(all, [&](const syntax::Module* each) {
          const std::string& path = each->source->path;
          return each->name == import.path || ("/" + path.substr(0, path.rfind('.'))).ends_with("/" + import.path);
        });
        if (found == all.end() || import.is_wildcard) continue;
        if (!ids.contains(*found)) {
          const NameId id = ids[*found] = add_name(import.path, NameKind::module, "a module is named after its file");
          const Span file = whole((*found)->source);
          const std::size_t header = file.text().find("module ");
          const Span line = line_from(within(file, header == std::string_view::npos ? 0 : header, 0));
          index_.occurrences.push_back({id, line, line});
          document(id, line);
          declare(id, line.text());
        }
        index_.occurrences.push_back({ids[*found], import.span});
      }
    }
  }

  // Sorts, constructors and overlays.

  void add_signatures() {
    const auto fixed_in = [](const syntax::Module& module) {
      return has_extension(module.source->path, ".sdf3") ? in_grammar : "";
    };
    for (const syntax::Module& module : modules_.own) add_declarations(module, fixed_in(module));
    for (const LibraryModule& each : modules_.library) {
      if (each.is_imported) add_declarations(each.module, in_library);
    }
    for (const auto& [use, arity] : names_.constructor_uses) {
      const auto found = constructors_.find({use->text, arity});
      if (found != constructors_.end()) add_use(found->second, use->span);
    }
    for (const syntax::Module* module : names_.subjects()) {
      if (*fixed_in(*module) != '\0') continue;
      for (const auto* declared : {&module->constructors, &module->injections}) {
        for (const syntax::Constructor& each : *declared) {
          for (const Node& type : each.argument_types) add_sort_uses(type);
          for (const Node& type : each.result_type.children) add_sort_uses(type);
        }
      }
      for (const auto* trees : {&module->declarations, &module->overlay_declarations, &module->definitions}) {
        for (const Node& tree : *trees) add_sort_uses(tree);
      }
      for (const syntax::Overlay& overlay : module->overlays) add_sort_uses(overlay.term);
    }
  }

  NameId sort_named(const std::string& name, const char* why_fixed) {
    const auto [known, is_new] = sorts_.try_emplace(name);
    if (!is_new) return fix(known->second, why_fixed == in_library ? "" : why_fixed);
    const auto is_in = [&](std::string_view text) { return text.find(name) != std::string_view::npos; };
    const bool has_contracts = !names_.globals_named("has-sort").empty();
    if (has_contracts && std::ranges::any_of(strings_, is_in)) why_fixed = "a string may name it in a contract";
    known->second = add_name(name, NameKind::sort, why_fixed);
    declare(known->second, "sorts " + name);
    return known->second;
  }

  NameId constructor_named(const std::string& name, std::size_t arity, const char* why_fixed) {
    const auto [known, is_new] = constructors_.try_emplace({name, arity});
    if (exploded_names_.contains(name)) why_fixed = "a string names it before a `#`";
    return is_new ? known->second = add_name(name, NameKind::constructor, why_fixed) : fix(known->second, why_fixed);
  }

  NameId fix(NameId id, const char* why) {
    if (*why != '\0') index_.names[id].why_fixed = why;
    return id;
  }

  void add_declarations(const syntax::Module& module, const char* why_fixed) {
    std::set<std::string_view> listed;
    for (const Node& sort : module.sorts) {
      const NameId id = sort_named(sort.text, why_fixed);
      if (listed.insert(sort.text).second || why_fixed != in_grammar) add_definition(id, sort.span, sort.span);
    }
    for (const auto* declared : {&module.constructors, &module.injections}) {
      for (const syntax::Constructor& each : *declared) {
        if (each.is_internal && why_fixed == in_library) continue;
        const Node& result = each.result_type;
        if (result.kind == Kind::sort && is_upper(result.text[0]) && why_fixed != in_grammar) {
          // A sort that is not listed is defined by its first constructor.
          const bool is_first = !sorts_.contains(result.text);
          add_use(sort_named(result.text, why_fixed), result.span, is_first ? result.span : Span());
        }
        if (!each.name.empty()) add_constructor(each, why_fixed);
      }
    }
    for (const Node& each : module.overlay_declarations) {
      const NameId id = constructor_named(each.text, each[0].children.size(), "");
      add_definition(id, each.span, extent_at(each.span));
      declare(id, extent_at(each.span).text());
    }
    for (const syntax::Overlay& each : module.overlays) {
      const NameId id = constructor_named(each.name, each.parameters.size(), "");
      add_definition(id, each.span, extent_at(each.span));
      declare(id, extent_at(each.span).text());
    }
  }

  void add_constructor(const syntax::Constructor& declared, const char* why_fixed) {
    const NameId id = constructor_named(declared.name, declared.argument_types.size(), why_fixed);
    std::vector<std::string> arguments;
    for (const Node& type : declared.argument_types) arguments.push_back(resolve::runtime_sort(type).text());
    declare(id, formatted("{} : {}{}{}", declared.name, joined(arguments, " * "), arguments.empty() ? "" : " -> ",
                          resolve::runtime_sort(declared.result_type).text()));
    if (why_fixed != in_grammar) return add_definition(id, declared.span, extent_at(declared.span));
    const std::string_view production = declared.span.text();
    const std::size_t dotted = production.find("." + declared.name);
    const std::size_t start = dotted != std::string_view::npos ? dotted + 1 : production.rfind(declared.name);
    if (start != std::string_view::npos)
      add_definition(id, within(declared.span, start, declared.name.size()), declared.span);
  }

  void add_sort_uses(const Node& tree) {
    syntax::for_each_node(tree, [&](const Node& node) {
      const auto found = node.kind == Kind::sort ? sorts_.find(node.text) : sorts_.end();
      if (found != sorts_.end()) add_use(found->second, node.span);
    });
  }

  // Strategies and variables.

  void add_strategies() {
    // Looking a name up adds its strategies to the list, so that completion has those of the library too.
    for (const std::string_view name : names_.globals().strategy_names(true))
      static_cast<void>(names_.globals_named(name));
    std::map<std::string_view, NameId> rules;
    for (const auto& [name, rule] : names_.dynamic_rules) {
      const NameId id = rules[name] =
          add_name(name, NameKind::rule, strings_.contains(name) ? "a string names it" : "");
      for (const Node* each : rule.mentions)
        add_use(id, each->span, each->kind == Kind::rule_head ? each->span : Span());
      for (const Node* each : rule.derived_uses) add_use(id, each->span);
      declare(id, formatted("rules({} : ...)", name));
    }
    for (Strategy& each : names_.strategies) {
      if (is_generated(each.name) || is_inside_library(each.scope)) continue;
      const bool is_rule = !each.clauses.empty() && each.role != Strategy::Role::parameter &&
                           (each.clauses[0]->number & syntax::is_rule) != 0;
      add_strategy(each, !each.dynamic_heads.empty()
                             ? rules[each.name]
                             : add_name(each.name, is_rule ? NameKind::rule : NameKind::function, why_fixed(each)));
    }
  }

  /// Whether `node` is in a definition of the library that was looked at only for its parameters.
  [[nodiscard]] bool is_inside_library(const Node* node) const {
    return node != nullptr && std::ranges::count(names_.subjects(), node->span.file, &syntax::Module::source) == 0;
  }

  [[nodiscard]] const char* why_fixed(const Strategy& strategy) const {
    if (strategy.home != nullptr || modules_.main_in_library) return in_library;
    if (strategy.role != Strategy::Role::global) return "";
    if (!strategy.externals.empty()) return "it is external";
    return names_.has_dynamic_calls ? "`call(...)` may compute its name" : "";
  }

  void add_strategy(Strategy& strategy, NameId id) {
    const bool is_global = strategy.role == Strategy::Role::global;
    const auto extent = [&](const Node* node) { return is_global ? extent_at(node->span) : node->span; };
    for (const Node* each : names_.declarations_of(strategy)) {
      const Span text = is_global ? extent(each) : line_from(each->span);
      if (strategy.externals.empty() || strategy.home != nullptr) add_use(id, each->span);
      document(id, text);
      declare(id, text.text());
    }
    for (const auto* definitions : {&strategy.clauses, &strategy.modifiers, &strategy.externals}) {
      for (const Node* each : *definitions) add_definition(id, each->span, extent(each));
    }
    for (const Node* each : strategy.uses) {
      if (!is_inside_library(each)) add_use(id, each->span);
    }
    if (!is_global) index_.names[id].scope = extent_at(strategy.scope->span);
    if (!index_.names[id].declaration.empty() || strategy.clauses.empty()) return;
    const Node& first = *strategy.clauses[0];
    const std::string inferred = type_at_(first.span);
    if (!inferred.empty()) return declare(id, inferred + "  // inferred");
    const Span head =
        within(first.span, 0,
               first.kind == Kind::definition && strategy.arity != Arity() ? head_length(first) : first.span.length);
    declare(id, head.text());
  }

  /// The length of `f(s|t)` in a definition with parameters.
  static std::size_t head_length(const Node& definition) {
    const Span& last = definition[definition[1].children.empty() ? 0 : 1].span;
    const std::size_t close = definition.span.file->text.find(')', last.offset + last.length);
    return close == std::string::npos ? definition.span.length : close + 1 - definition.span.offset;
  }

  void add_variables() {
    for (const Variable& each : names_.variables) {
      if (each.uses.empty() || is_inside_library(each.scope)) continue;
      const NameId id = add_name(each.name, NameKind::variable);
      index_.names[id].scope = extent_at(each.scope->span);
      std::string type;
      for (const Node* use : each.uses) {
        add_use(id, use->span, use == each.uses[0] ? use->span : Span());
        if (type.empty()) type = type_at_(use->span);
      }
      declare(id, formatted("{} :: {}", each.name, type.empty() ? "?" : type));
    }
  }

  Names& names_;
  const Modules& modules_;
  const TypeLookup& type_at_;
  NameIndex index_;
  std::map<const SourceFile*, const std::vector<Span>*> extents_;
  std::map<std::string_view, NameId> sorts_;
  std::map<std::pair<std::string_view, std::size_t>, NameId> constructors_;
  std::set<std::string_view> strings_;
  std::set<std::string_view> exploded_names_;
  std::set<std::string_view> skipped_;
};

}  // namespace

NameIndex make_index(Names& names, const TypeLookup& type_at) { return IndexMaker(names, type_at).run(); }

}  // namespace pleach::internal::stratego::names
