#include "trs/names.hpp"

#include <map>

#include "support/doc_comment.hpp"
#include "support/unsaved_files.hpp"
#include "trs/analysis/analysis.hpp"
#include "trs/ari.hpp"
#include "trs/program_term.hpp"
#include "trs/rec.hpp"
#include "trs/tram.hpp"

namespace pleach::internal::trs {
namespace {

SourceReader reader_of(const Source& main, const std::vector<Source>& unsaved) {
  return [&](const std::string& path) {
    const Source buffer = find_unsaved(path, main, unsaved);
    return buffer ? buffer : read_source(path);
  };
}

class Indexer {
 public:
  explicit Indexer(Language language) : language_(language), mark_(1, comment_mark(language)) {}

  NameIndex run(const Source& main, const std::vector<Source>& unsaved) && {
    try {
      if (language_ == Language::rec) add_rec(parse_rec_files(main, reader_of(main, unsaved), recovery_));
      if (language_ == Language::tram) add_tram(main);
      if (language_ == Language::ari) add_ari(main);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the file holds no rules that pleach can read.
    }
    recovery_.protect(index_);
    return std::move(index_);
  }

 private:
  using NameKind = NameIndex::Kind;

  /// A name's text, and in Tram its arity.
  using Table = std::map<std::pair<std::string_view, std::uint32_t>, NameId>;

  /// Adds an occurrence of the name at `span`. A name that `table` lacks is added to it.
  NameIndex::Name& mention(Table& table, NameKind kind, const Span& span, std::uint32_t arity = 0) {
    const auto [entry, is_new] = table.try_emplace({span.text(), arity}, index_.names.next_id());
    if (is_new) index_.add({std::string(span.text()), kind});
    index_.occurrences.push_back({entry->second, span});
    return index_.names[entry->second];
  }

  /// Makes the latest occurrence a definition. The first one gives the name its declaration and its comment.
  void define(const Span& definition, std::string declaration) {
    index_.occurrences.back().definition = definition;
    NameIndex::Name& name = index_.names[index_.occurrences.back().name];
    if (!name.declaration.empty()) return;
    name.declaration = std::move(declaration);
    name.documentation = doc_comment(definition, {{mark_}});
  }

  /// The span of a node's name, without the bars of an ARI |quoted name|.
  static Span name_span(const SyntaxNode& node, const Source& source) {
    const auto length = static_cast<std::uint32_t>(name_of(node, *source).size());
    return {source, node.offset + (node.length - length) / 2, length};
  }

  static void for_each_name(const SyntaxRule& rule, const std::function<void(const SyntaxNode&)>& visit) {
    const auto visit_all = [&](const SyntaxTerm& term) {
      for (const SyntaxNode& node : term) {
        if (node.kind == Token::Kind::name) visit(node);
      }
    };
    visit_all(rule.left);
    for (const SyntaxCondition& condition : rule.conditions) {
      visit_all(condition.left);
      visit_all(condition.right);
    }
    visit_all(rule.right);
  }

  /// Adds a variable that belongs to one rule, and is defined where it first occurs.
  void add_rule_variable(Table& variables, const Span& span, const Span& rule) {
    NameIndex::Name& name = mention(variables, NameKind::variable, span);
    if (name.scope.file) return;
    name.scope = rule;
    if (language_ == Language::tram && name.text == "*") name.why_fixed = "it is the wildcard";
    index_.occurrences.back().definition = span;
  }

  /// Adds a use of a name that REC or ARI must declare. All declarations have been added before.
  void use(Table& table, NameKind kind, const Span& span) {
    NameIndex::Name& name = mention(table, kind, span);
    if (name.declaration.empty()) name.why_fixed = "it is not declared in this file or its imports";
  }

  void add_tram(const Source& source) {
    for (const SyntaxRule& rule : parse_tram_rules(source, recovery_)) {
      Table variables;
      for_each_name(rule, [&](const SyntaxNode& node) {
        const Span span = span_of(node, source);
        if (is_tram_variable(span.text())) return add_rule_variable(variables, span, rule.span);
        NameIndex::Name& name = mention(symbols_, NameKind::constructor, span, node.arity);
        if (&node != rule.left.data()) return;
        name.kind = NameKind::function;
        define(rule.span, std::string(rule.span.text()) + ';');
      });
    }
    for (const auto& [symbol, id] : symbols_) {
      NameIndex::Name& name = index_.names[id];
      const std::string arguments = joined(std::vector<std::string>(symbol.second, "_"));
      if (name.declaration.empty()) name.declaration = name.text + (arguments.empty() ? "" : '(' + arguments + ')');
      if (symbol == Table::key_type{text_link_name, 2} || symbol == Table::key_type{text_end_name, 0})
        name.why_fixed = "pleach spells text with it";
      if (is_part_of_encoding(symbol.first, symbol.second)) name.why_fixed = "pleach spells programs with it";
    }
    // The rule that is being typed is seldom complete, yet its variables are those worth completing.
    for (const Span& broken : recovery_.skipped()) {
      Table variables;
      const Source text = make_source({}, std::string(broken.text()));
      for (Tokens tokens(text, language_); !tokens.at(Token::Kind::end);) {
        const Token token = tokens.take();
        if (token.kind == Token::Kind::name && is_tram_variable(tokens.text(token)))
          add_rule_variable(variables, {source, broken.offset + token.offset, token.length}, broken);
      }
    }
  }

  void add_ari(const Source& source) {
    const AriFile file = parse_ari(source, recovery_);
    for (const auto& [node, form] : file.functions) {
      mention(symbols_, NameKind::constructor, name_span(node, source));
      define(form, std::string(form.text()));
    }
    for (const SyntaxRule& rule : file.rules) {
      Table variables;
      for_each_name(rule, [&](const SyntaxNode& node) {
        const Span span = name_span(node, source);
        if (node.arity == 0 && !symbols_.contains({span.text(), 0}) && !recovery_.may_define(span.text()))
          return add_rule_variable(variables, span, rule.span);
        use(symbols_, NameKind::constructor, span);
        if (&node == rule.left.data()) index_.names[index_.occurrences.back().name].kind = NameKind::function;
      });
    }
  }

  void add_rec(const RecFiles& parsed) {
    std::map<std::string, NameId> modules;
    for (const RecFile& file : parsed.files) {
      if (!file.name.file) continue;
      Table own;
      mention(own, NameKind::module, file.name).why_fixed = "it is the name of a file";
      define(file.header, std::string(file.header.text()));
      modules[rec_file_name(file.source)] = index_.occurrences.back().name;
    }
    for (const RecFile& file : parsed.files) {
      for (const Span& import : file.imports) {
        const auto found = modules.find(imported_file_name(import.text()));
        if (found != modules.end()) index_.occurrences.push_back({found->second, import});
      }
      for (const Span& sort : file.sorts) {
        mention(sorts_, NameKind::sort, sort);
        define(sort, formatted("SORTS {}", sort.text()));
      }
      for (const auto& [name, arguments, result, is_constructor] : file.operations) {
        mention(symbols_, is_constructor ? NameKind::constructor : NameKind::function, name);
        const Span line{file.source, name.offset, result.offset + result.length - name.offset};
        define(line, std::string(line.text()));
      }
    }
    for (const RecFile& file : parsed.files) add_rec_uses(file);
  }

  void add_rec_uses(const RecFile& file) {
    for (const RecFile::Operation& operation : file.operations) {
      for (const Span& argument : operation.arguments) use(sorts_, NameKind::sort, argument);
      use(sorts_, NameKind::sort, operation.result);
    }
    Table variables;
    for (const auto& [name, sort, line] : file.variables) {
      mention(variables, NameKind::variable, name).scope = whole(file.source);
      define(line, formatted("{} : {}", name.text(), sort.text()));
      if (name.offset == line.offset) use(sorts_, NameKind::sort, sort);
    }
    for (const SyntaxRule& rule : file.rules) {
      for_each_name(rule, [&](const SyntaxNode& node) {
        const Span span = span_of(node, file.source);
        use(node.arity == 0 && variables.contains({span.text(), 0}) ? variables : symbols_, NameKind::function, span);
      });
    }
    for (const SyntaxTerm& term : file.terms) {
      for (const SyntaxNode& node : term) use(symbols_, NameKind::function, span_of(node, file.source));
    }
  }

  Language language_;
  std::string mark_;
  Recovery recovery_;
  NameIndex index_;
  Table symbols_;
  Table sorts_;
};

}  // namespace

NameIndex index_names(const Source& main, const std::vector<Source>& unsaved) {
  const std::optional<Language> language = language_of(main->path);
  return language ? Indexer(*language).run(main, unsaved) : NameIndex();
}

void check(const Source& main, const std::vector<Source>& unsaved, Diagnostics& diagnostics) {
  analysis::warn_of_cases(load_spec(main->path, diagnostics, reader_of(main, unsaved)), diagnostics);
}

}  // namespace pleach::internal::trs
