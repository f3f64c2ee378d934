#include "codemod/rules/program.hpp"

#include "codemod/rules/lowering.hpp"
#include "codemod/rules/name_services.hpp"

namespace pleach::internal::codemod {
namespace {

namespace syntax = stratego::syntax;

class ProgramMaker {
 public:
  ProgramMaker(stratego::Modules& modules, const Language& language, const Purpose& purpose,
               std::vector<std::string>& entries, Diagnostics& diagnostics)
      : modules_(modules), language_(language), purpose_(purpose), entries_(entries), diagnostics_(diagnostics) {}

  Services run() && {
    syntax::Module& main = modules_.own[0];
    entries_.emplace_back(entry_strategy);
    if (purpose_.add_entries) std::ranges::move(purpose_.add_entries(main), std::back_inserter(entries_));
    const std::size_t syntax_errors = diagnostics_.errors();
    for (syntax::Module& module : modules_.own) reporting([&] { read(module); });
    if (diagnostics_.errors() > syntax_errors + unread_quotations_) throw Rejected();
    for (syntax::Module& module : modules_.own) {
      std::vector<syntax::Node> generated;
      for (const syntax::Annotation& each : module.annotations) {
        if (each.name != "exact") add_lint_rule(each, module.definitions[each.definition], generated);
      }
      for (syntax::Node& definition : module.definitions)
        lower_definition(definition, purpose_, {}, services_, diagnostics_);
      std::ranges::move(generated, std::back_inserter(module.definitions));
    }
    declare_constructors(main);
    define_builtins(main);
    define_entry(main);
    connect_names_module(main);
    return std::move(services_);
  }

 private:
  using Maker = stratego::dynamic::Maker;
  using Form = syntax::Kind;

  void reporting(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& failure) {
      diagnostics_.report(failure.diagnostic());
    }
  }

  static Span inside_brackets(const Span& code) { return {code.file, code.offset + 2, code.length - 4}; }

  // Reading a module.

  void read(syntax::Module& module) {
    const bool is_main = &module == modules_.own.data();
    const std::vector<const Table*> languages = languages_of(module);
    if (!is_main && !languages.empty() && std::ranges::count(languages, &language_.table()) == 0) {
      module.definitions.clear();
      module.annotations.clear();
      return;
    }
    std::vector<Using>& usings = services_.usings_by_module.emplace_back();
    const auto add = [&](const Span& body, const std::vector<std::string>& names) {
      reporting([&] { std::ranges::move(read_usings(body, names, language_), std::back_inserter(usings)); });
    };
    for (const syntax::Using& each : module.usings) add(inside_brackets(each.code), each.names);
    for (const Source& each : is_main ? std::span(purpose_.usings) : std::span<const Source>()) add(whole(each), {});
    services_.usings.insert(services_.usings.end(), usings.begin(), usings.end());

    std::vector<bool> is_exact(module.definitions.size(), purpose_.is_exact);
    // An annotation is left without its definition if that has a syntax error.
    std::erase_if(module.annotations,
                  [&](const syntax::Annotation& each) { return each.definition >= is_exact.size(); });
    for (const syntax::Annotation& each : module.annotations)
      is_exact[each.definition] = is_exact[each.definition] || each.name == "exact";
    for (std::size_t i = 0; i < is_exact.size(); ++i) read_quotations(module.definitions[i], usings, is_exact[i]);
    for (const syntax::Overlay& overlay : module.overlays) refuse_in_overlay(overlay.term);
  }

  void read_quotations(syntax::Node& node, std::span<const Using> usings, bool is_exact) {
    for (syntax::Node& child : node.children) read_quotations(child, usings, is_exact);
    if (node.kind != Form::code) return;
    node.number = std::ssize(services_.quotations);
    Span body = inside_brackets(node.span);
    if (services_.quotations.size() < purpose_.quotations.size())
      node.span = body = whole(purpose_.quotations[services_.quotations.size()]);
    Quotation& quotation = services_.quotations.emplace_back();
    const std::size_t earlier_errors = diagnostics_.errors();
    reporting([&] { quotation = read_quotation(body, language_, usings); });
    quotation.is_exact = is_exact;
    if (diagnostics_.errors() == earlier_errors) return;
    ++unread_quotations_;
    node = {Form::unparsed, body, {}, 0, syntax::variables_in(body)};
  }

  void refuse_in_overlay(const syntax::Node& node) {
    if (node.kind == Form::code)
      diagnostics_.report(error(Code::misplaced, node.span, "a quotation cannot stand in an overlay"));
    for (const syntax::Node& child : node.children) refuse_in_overlay(child);
  }

  // Lint rules.

  /// Splits a message at its variables, which it adds to `step`.
  static std::vector<std::string> split_message(const syntax::Node& message, FindingStep& step) {
    std::vector<std::string> texts{""};
    for (std::string_view rest = message.text; !rest.empty();) {
      const std::string_view name = rest[0] == '$' ? leading_word(rest.substr(1)) : "";
      if (name.empty() || is_digit(name[0])) {
        texts.back() += rest[0];
        rest.remove_prefix(rest.starts_with("$$") ? 2 : 1);
        continue;
      }
      const auto size = static_cast<Offset>(1 + name.size());
      const std::size_t at = message.span.text().find(rest.substr(0, size));
      const Span span = at == std::string_view::npos
                            ? message.span
                            : Span{message.span.file, message.span.offset + static_cast<Offset>(at), size};
      step.variables.push_back(Maker{span}.variable(std::string(name)));
      texts.emplace_back();
      rest.remove_prefix(size);
    }
    return texts;
  }

  /// Adds to `generated` a copy of the definition that records its successes, and the entry that tries it. It is a copy
  /// because other definitions may share the name, and other rules may call it.
  void add_lint_rule(const syntax::Annotation& annotation, const syntax::Node& definition,
                     std::vector<syntax::Node>& generated) {
    if (!definition[0].children.empty() || !definition[1].children.empty() || !definition[2].is_present()) {
      return diagnostics_.report(
          error(Code::misplaced, definition.span, "a lint rule needs a body, and can have no parameters"));
    }
    if (purpose_.mode != Purpose::Mode::lint) return;
    FindingStep step{services_.lint_rules.size()};
    const syntax::Node* left = left_quotation_of(definition);
    const LintRule& rule = services_.lint_rules.emplace_back(
        LintRule{definition.text, annotation.name, definition.span, annotation.message.text,
                 split_message(annotation.message, step), formatted("lint rule {}", step.rule + 1),
                 left != nullptr ? &services_.quotations[static_cast<std::size_t>(left->number)] : nullptr});
    syntax::Node copy = definition;
    copy.text = formatted("{}%lint{}", definition.text, step.rule);
    copy.number &= syntax::is_rule;
    lower_definition(copy, purpose_, std::move(step), services_, diagnostics_);
    const Maker make{definition.span};
    syntax::Node attempt = make.sequence(
        syntax::nodes(served(Service::Kind::start_attempt, make), make.named(Form::reference, copy.text)));
    generated.push_back(std::move(copy));
    generated.push_back(
        make.definition(rule.entry, {}, {}, make.of(Form::all, syntax::nodes(tried(make.where(std::move(attempt)))))));
    entries_.push_back(rule.entry);
  }

  // What every program gets.

  syntax::Node served(Service::Kind kind, const Maker& make, std::vector<syntax::Node> arguments = {}) {
    arguments.insert(arguments.begin(), current_term(make));
    return call_service(services_, {kind}, make, std::move(arguments));
  }

  static syntax::Node tried(syntax::Node strategy) {
    const Maker make{strategy.span};
    return make.choice(syntax::nodes(std::move(strategy), make.of(Form::id)));
  }

  [[nodiscard]] bool defines(std::string_view name) const {
    return std::ranges::any_of(modules_.own, [&](const syntax::Module& module) {
      return std::ranges::any_of(module.definitions, [&](const syntax::Node& each) {
        return each.text == name && each[0].children.empty() && each[1].children.empty();
      });
    });
  }

  void declare_constructors(syntax::Module& main) const {
    const Maker make{{main.source}};
    const auto declare = [&](const std::string& name, std::size_t arity) {
      main.constructors.push_back(
          {name, make.span, std::vector(arity, make.of(Form::dynamic_type)), make.sort("Code")});
    };
    for (const Kind& kind : language_.kinds()) {
      if (!kind.constructor.empty()) declare(kind.constructor, kind.arity());
    }
    declare("Some", 1);
    declare("None", 0);
  }

  void define_builtins(syntax::Module& main) {
    const Maker make{{main.source}};
    for (const auto& [name, kind] : {std::pair{"source-text", Service::Kind::source_text},
                                     {"is-expression", Service::Kind::is_expression},
                                     {"is-statement", Service::Kind::is_statement}}) {
      if (!defines(name)) main.definitions.push_back(make.definition(name, {}, {}, served(kind, make)));
    }
  }

  void define_entry(syntax::Module& main) {
    const Maker make{{main.source}};
    syntax::Node body = purpose_.main.empty() ? make.of(Form::id) : make.named(Form::reference, purpose_.main);
    if (purpose_.is_search()) {
      body = make.sequence(syntax::nodes(make.where(std::move(body)), served(Service::Kind::report, make)));
      body = make.call("@topdown", syntax::nodes(tried(std::move(body))), {});
    } else {
      body = make.choice(syntax::nodes(std::move(body), served(Service::Kind::forget_renames, make)));
    }
    main.definitions.push_back(make.definition(std::string(entry_strategy), {}, {}, std::move(body)));
  }

  /// If `pleach/names` is imported, gives its strategies their real bodies, and makes an entry of any `gather`.
  void connect_names_module(syntax::Module& main) {
    const auto names = std::ranges::find_if(modules_.library, [](const stratego::LibraryModule& each) {
      return each.is_imported && each.module.name == "pleach/names";
    });
    if (names == modules_.library.end()) return;
    for (syntax::Node& definition : names->module.definitions) {
      if (const std::optional<Service::Kind> kind = name_service(definition.text))
        definition.children[2] = served(*kind, Maker{definition.span}, definition[1].children);
    }
    services_.has_gather = defines("gather");
    if (!services_.has_gather) return;
    const Maker make{{main.source}};
    syntax::Node result =
        make.list(syntax::nodes(make.of(Form::wrapped, syntax::nodes(make.named(Form::reference, "gather")))));
    main.definitions.push_back(
        make.definition(std::string(gather_entry), {}, {},
                        make.choice(syntax::nodes(make.build(std::move(result)), make.build(make.list())))));
    entries_.emplace_back(gather_entry);
  }

  stratego::Modules& modules_;
  const Language& language_;
  const Purpose& purpose_;
  std::vector<std::string>& entries_;
  Diagnostics& diagnostics_;
  Services services_;
  std::size_t unread_quotations_ = 0;
};

}  // namespace

std::vector<const Table*> languages_of(const syntax::Module& module) {
  std::vector<const Table*> found;
  for (const Span& name : module.languages) {
    try {
      if (const Table* table = &table_named(name.text()); std::ranges::count(found, table) == 0) found.push_back(table);
    } catch (const Error& failure) {
      Diagnostic placed = failure.diagnostic();
      placed.span = name;
      throw Error(placed);
    }
  }
  return found;
}

Services prepare_program(stratego::Modules& modules, const Language& language, const Purpose& purpose,
                         std::vector<std::string>& entries, Diagnostics& diagnostics) {
  return ProgramMaker(modules, language, purpose, entries, diagnostics).run();
}

}  // namespace pleach::internal::codemod
