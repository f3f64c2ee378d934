#include "sdf/names.hpp"

#include <map>

#include "sdf/language.hpp"
#include "support/doc_comment.hpp"
#include "support/unsaved_files.hpp"

namespace pleach::internal::sdf {
namespace {

Modules parse_with_unsaved(const Source& main, const std::vector<std::string>& include_folders,
                           const std::vector<Source>& unsaved) {
  return parse_modules(main, include_folders, [&](const std::string& path) {
    const Source buffer = find_unsaved(path, main, unsaved);
    return buffer ? buffer : read_if_present(path);
  });
}

class Indexer {
 public:
  NameIndex run(const Modules& modules) && {
    // A module's id is its index.
    for (const syntax::Module& module : modules.all) {
      const NameId id =
          index_.add({.text = module.name, .kind = Kind::module, .why_fixed = "it is the name of a file"});
      if (!module.name_span.file) continue;
      index_.occurrences.push_back({id, module.name_span});
      define(module.header);
    }
    for (const syntax::Module& module : modules.all) add_module(module);
    for (NameIndex::Name& name : index_.names) {
      if (name.kind == Kind::sort && name.text == "LAYOUT") name.why_fixed = "SDF3 gives it a meaning";
      if (name.declaration.empty() && name.why_fixed.empty())
        name.why_fixed = "it is not defined in this module or its imports";
    }
    modules.recovery.protect(index_);
    return std::move(index_);
  }

 private:
  using Kind = NameIndex::Kind;
  using Table = std::map<std::string, NameId>;

  /// A sort is shown with its productions, up to about this many bytes.
  static constexpr std::size_t longest_declaration = 1000;

  NameIndex::Name& mention(Table& table, Kind kind, const std::string& text, const Span& span) {
    const auto [entry, is_new] = table.try_emplace(text, index_.names.next_id());
    if (is_new) index_.add({text, kind});
    index_.occurrences.push_back({entry->second, span});
    NameIndex::Name& name = index_.names[entry->second];
    if (span.text() != text) name.why_fixed = "it is written with escapes";
    return name;
  }

  /// Makes the latest occurrence a definition, and adds `definition` to what is shown of its name.
  void define(const Span& definition) {
    index_.occurrences.back().definition = definition;
    describe(index_.names[index_.occurrences.back().name], definition);
  }

  static void describe(NameIndex::Name& name, const Span& definition) {
    if (name.declaration.empty() && name.documentation.empty()) name.documentation = comment_of(definition);
    if (name.declaration.size() < longest_declaration) {
      name.declaration += (name.declaration.empty() ? "" : "\n") + std::string(definition.text());
    } else if (!name.declaration.ends_with("\n...")) {
      name.declaration += "\n...";
    }
  }

  static std::string comment_of(const Span& definition) { return doc_comment(definition, {{"//", "%%"}, "/*", "*/"}); }

  static Span span_at(const syntax::Symbol& symbol, std::uint32_t offset, const std::string& text) {
    return {symbol.span.file, offset, static_cast<std::uint32_t>(text.size())};
  }

  void add_sorts_in(const syntax::Symbol& symbol) {
    if (symbol.form == Form::sort)
      mention(sorts_, Kind::sort, symbol.text, span_at(symbol, symbol.name_offset, symbol.text));
    for (const syntax::Symbol& part : symbol.parts) add_sorts_in(part);
  }

  void add_module(const syntax::Module& module) {
    for (const syntax::Import& import : module.imports) {
      if (import.module) index_.occurrences.push_back({NameId{*import.module}, import.span});
    }
    add_productions(module.productions);
    for (const syntax::Symbol& sort : module.sorts) {
      add_sorts_in(sort);
      if (sort.form != Form::sort) continue;
      index_.occurrences.back().definition = sort.span;
      NameIndex::Name& name = index_.names[index_.occurrences.back().name];
      if (name.declaration.empty()) name.declaration = "sorts " + sort.text;
      if (std::string comment = comment_of(sort.span); !comment.empty()) name.documentation = std::move(comment);
    }
    for (const auto& [level, symbol] : module.start_symbols) add_sorts_in(symbol);
    for (const syntax::Restriction& restriction : module.restrictions) {
      for (const syntax::Symbol& symbol : restriction.symbols) add_sorts_in(symbol);
    }
    for (const syntax::Production& production : module.keyword_productions) add_mention(production);
    for (const std::vector<syntax::Group>& chain : module.priorities) {
      for (const syntax::Group& group : chain) {
        for (const syntax::Production& member : group.members) add_mention(member);
      }
    }
  }

  /// Consecutive productions of one sort are one definition of it, which an outline shows around their constructors.
  void add_productions(const std::vector<syntax::Production>& productions) {
    const syntax::Production* previous = nullptr;
    std::size_t first_of_run = 0;
    for (const syntax::Production& production : productions) {
      add_sorts_in(production.result);
      if (production.result.form == Form::sort) {
        describe(index_.names[index_.occurrences.back().name], production.span);
        if (previous == nullptr || previous->result.form != Form::sort ||
            previous->result.text != production.result.text || previous->level != production.level) {
          first_of_run = index_.occurrences.size() - 1;
          index_.occurrences.back().definition = production.span;
        }
        Span& run = index_.occurrences[first_of_run].definition;
        run.length = production.span.offset + production.span.length - run.offset;
      }
      if (add_constructor(production)) define(production.span);
      add_right_side(production);
      previous = &production;
    }
  }

  void add_mention(const syntax::Production& production) {
    add_sorts_in(production.result);
    add_constructor(production);
    add_right_side(production);
  }

  bool add_constructor(const syntax::Production& production) {
    const syntax::Attributes& attributes = production.attributes;
    if (attributes.constructor.empty()) return false;
    Table& table = constructors_[production.result.form == Form::sort ? production.result.text : ""];
    mention(table, Kind::constructor, attributes.constructor, attributes.constructor_span);
    return true;
  }

  void add_right_side(const syntax::Production& production) {
    Table labels;
    const auto add_child = [&](const syntax::Symbol& child) {
      add_sorts_in(child);
      if (child.label.empty()) return;
      NameIndex::Name& label =
          mention(labels, Kind::field, child.label, span_at(child, child.label_offset, child.label));
      label.scope = production.span;
      label.declaration = formatted("{}:{}", child.label, child.span.text());
      index_.occurrences.back().definition = index_.occurrences.back().span;
    };
    std::ranges::for_each(production.symbols, add_child);
    if (production.template_parts) {
      for (const syntax::TemplatePart& part : *production.template_parts) {
        if (part.symbol) add_child(*part.symbol);
      }
    }
    for (const Constraint& constraint : production.attributes.constraints) add_labels_in(constraint, labels);
  }

  void add_labels_in(const Constraint& constraint, Table& labels) {
    if (constraint.kind == Constraint::Kind::labelled_child && labels.contains(constraint.name))
      mention(labels, Kind::field, constraint.name, constraint.span);
    for (const Constraint& part : constraint.parts) add_labels_in(part, labels);
  }

  NameIndex index_;
  Table sorts_;
  std::map<std::string, Table> constructors_;  // By sort.
};

}  // namespace

NameIndex index_names(const Source& main, const std::vector<std::string>& include_folders,
                      const std::vector<Source>& unsaved) {
  try {
    return Indexer().run(parse_with_unsaved(main, include_folders, unsaved));
  } catch (const Error&) {
    return {};  // The file is SDF2.
  }
}

void check_text(const Source& main, const std::vector<std::string>& include_folders, const std::vector<Source>& unsaved,
                Diagnostics& diagnostics) {
  check_modules(parse_with_unsaved(main, include_folders, unsaved), diagnostics);
}

}  // namespace pleach::internal::sdf
