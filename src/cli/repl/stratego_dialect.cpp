// The shell for Stratego. A line is a definition, a term, or a strategy to apply to the current term.
#include <set>

#include "cli/repl/dialect.hpp"
#include "exec/session.hpp"
#include "exec/tracing.hpp"
#include "formats/term_format.hpp"
#include "platform/file.hpp"
#include "runtime/transfer.hpp"
#include "sdf/language.hpp"
#include "stratego/compile.hpp"
#include "stratego/fragment.hpp"

namespace pleach::internal::repl {
namespace {

using stratego::syntax::Kind;
using stratego::syntax::Module;
using stratego::syntax::Node;

constexpr std::string_view line_name = "the line";
constexpr std::string_view earlier_line_name = "an earlier line%";  // Traces omit names that contain `%`.

bool is_capitalised(std::string_view name) { return !name.empty() && is_upper(name[0]); }

bool is_same_strategy(const Node& a, const Node& b) {
  return a.text == b.text && a[0].children.size() == b[0].children.size() &&
         a[1].children.size() == b[1].children.size();
}

template <typename Visit>
void for_each_module(stratego::Modules& modules, const Visit& visit) {
  std::ranges::for_each(modules.own, visit);
  for (stratego::LibraryModule& each : modules.library) visit(each.module);
}

std::set<std::string, std::less<>> strategy_names(stratego::Modules& modules) {
  std::set<std::string, std::less<>> names;
  for_each_module(modules, [&](const Module& module) {
    for (const Node& each : module.definitions) {
      for_each_node(each, [&](const Node& node) {
        if (node.kind == Kind::rule_head || &node == &each) names.insert(node.text);
      });
    }
  });
  return names;
}

/// Whether a line such as `Add(1, 2)` is meant as a term. As a strategy it would be a congruence that only tests for
/// that term, which is of no use at a prompt.
bool is_plain_term(const Node& strategy, const std::set<std::string, std::less<>>& strategies) {
  bool is_plain = true;
  for_each_node(strategy, [&](const Node& node) {
    constexpr Kind data[] = {
        Kind::nothing,          Kind::group,          Kind::integer, Kind::real, Kind::string, Kind::literal_congruence,
        Kind::tuple_congruence, Kind::list_congruence};
    const bool is_constructor = node.kind == Kind::call && is_capitalised(node.text) && !strategies.contains(node.text);
    is_plain &= is_constructor || std::ranges::count(data, node.kind) > 0;
  });
  return is_plain;
}

/// With no file loaded there is no signature, so each name that is used like a constructor is declared as one.
void declare_constructors(stratego::Modules& modules, const std::set<std::string, std::less<>>& strategies) {
  std::set<std::pair<std::string, std::size_t>> known;
  for_each_module(modules, [&](const Module& module) {
    for (const auto& each : module.constructors) known.emplace(each.name, each.argument_types.size());
    for (const auto& each : module.overlays) known.emplace(each.name, each.parameters.size());
  });
  for (Module& module : modules.own) {
    for (const Node& definition : module.definitions) {
      for_each_node(definition, [&](const Node& node) {
        const bool is_congruence =
            node.kind == Kind::call && is_capitalised(node.text) && !strategies.contains(node.text);
        if (node.kind != Kind::application && !is_congruence) return;
        const std::size_t arity = (is_congruence ? node[0] : node).children.size();
        if (!known.emplace(node.text, arity).second) return;
        module.constructors.push_back(
            {node.text, node.span, std::vector(arity, Node{Kind::dynamic_type}), {Kind::dynamic_type}});
      });
    }
  }
}

class StrategoDialect final : public Dialect {
 public:
  StrategoDialect(const std::optional<std::string>& path, ShellResources resources)
      : resources_(resources),
        has_file_(path.has_value()),
        location_(exec::location_of(path.value_or("prompt.str"), resources.program)) {
    location_.main = path ? read_source(*path) : make_source(location_.path, "module prompt");
    const stratego::Compiled compiled = compile({}, {}, {});
    location_.embedded = compiled.sources;
    if (const Grammars& grammars = compiled.module.program->grammars; grammars.has_own) language_ = grammars.all[0];
  }

  [[nodiscard]] std::string comment_mark() const override { return "//"; }

  [[nodiscard]] bool is_unfinished(std::string_view text) const override {
    if (language_ && text.starts_with(':')) return false;  // The text of `:term` may well end in `;`.
    const auto ends_with_word = [&](std::string_view word) { return text.ends_with(formatted(" {}", word)); };
    return ends_with_word("where") || ends_with_word("with") ||
           std::ranges::any_of(std::array{";", "=", "->", "=>", "+", ":"},
                               [&](const char* end) { return text.ends_with(end); });
  }

  std::optional<Definition> as_definition(const Source& line) override {
    std::optional<Definition> definition;
    stratego::on_large_stack([&] { definition = parse_definition(line); });
    return definition;
  }

  std::vector<std::string> names(const Definitions& definitions) override {
    static_cast<void>(compile(definitions, {}, {}));
    return names_;
  }

  std::optional<State> evaluate(const Evaluation& evaluation) override {
    const State& before = evaluation.before;
    Context& home = resources_.terms;
    const exec::CompileOptions compiling = resources_.compile_options(evaluation.watch);
    ir::Module module = compile(before.definitions, evaluation.line, compiling.detail).module;
    const SymbolId entry = *stratego::entry_symbol(*module.program, line_name);
    exec::Session session(exec::CompiledProgram::from_strategies(std::move(module), compiling), resources_.run_limits(),
                          {resources_.limits.on_progress});
    const Word subject = before.term ? before.term->word() : detail::constant(home.symbols().intern("", 0));
    const auto restore = [&](primitives::Host& host) {
      return before.snapshot ? before.snapshot->restore(host, subject, home)
                             : copy_between(home, subject, host.context());
    };
    State after = before;
    const auto save = [&](primitives::Host& host, Word result) {
      after.term = copy_between(host.context(), result, home);
      after.snapshot = std::make_shared<const primitives::Snapshot>(
          primitives::Snapshot::take(host, result, home, before.snapshot.get()));
    };
    try {
      exec::run_traced(evaluation.watch, session.context(), location_.path,
                       [&] { static_cast<void>(session.run(entry, restore, save)); });
    } catch (const Error& failure) {
      if (!session.is_plain_failure(failure)) throw;
      return std::nullopt;
    }
    const std::string& text = evaluation.line->text;
    if (!rules_of_line_.empty() && std::ranges::count(after.definitions, text, &Definition::key) == 0) {
      after.definitions.push_back({{}, text, evaluation.line, rules_of_line_});
    }
    after.drop_spent_lines();
    return after;
  }

  State reduce(const Evaluation& /*evaluation*/, std::optional<std::uint64_t> /*steps*/) override {
    throw Error(
        error(Code::usage, {}, "that is for rewrite systems").help("in Stratego, apply `oncetd(R)` or `innermost(R)`"));
  }

  Term read(const Source& source, const Definitions& /*definitions*/) override {
    Context& terms = resources_.terms;
    if (!is_in_language(source->path)) return read_term(format_of(source->path), source, terms.heap(), terms.symbols());
    const std::string_view sort = location_.start_sort;
    return language_->parse(source, {sort}, terms.heap(), terms.symbols(), {terms.budget()});
  }

  void write(Word term, const std::string& path) override {
    if (Context& terms = resources_.terms; path != "-" && is_in_language(path)) {
      const std::string text = language_->print({term, terms.heap(), terms.symbols()}, {}, {terms.budget()}, true);
      return resources_.write(path, [&](Output& output) { output.put(text); });
    }
    const Format format = path == "-" ? Format::pretty : format_of(path);
    resources_.write(path, [&](Output& output) { write_term(format, term, resources_.terms.symbols(), output); });
  }

  [[nodiscard]] Abbreviator::Notation notation() const override { return Abbreviator::Notation::aterm; }

 private:
  /// With a grammar, text is in its language unless the name of its file says that it holds a term.
  [[nodiscard]] bool is_in_language(std::string_view path) const {
    return language_ && format_of(path) == Format::aterm && !has_extension(path, ".aterm");
  }

  std::optional<Definition> parse_definition(const Source& line) {
    const std::string_view text = trimmed(line->text);
    Diagnostics ignored([](const Diagnostic& /*unused*/) {});
    const std::optional<Module> module = stratego::parse_entries(whole(line), line->text, location_.path, ignored);
    if (!module) {
      // If the line starts like a definition, it is parsed again as one, so that the errors shown are the right ones.
      std::string_view rest = text.substr(std::min(text.find_first_of(" :=("), text.size()));
      rest = trimmed(rest.starts_with('(') ? after_brackets(rest, "//") : rest);
      const bool has_sign =
          (rest.starts_with('=') && !rest.starts_with("=>")) || (rest.starts_with(':') && !rest.starts_with(":="));
      if (!has_sign && !text.starts_with("signature ")) return std::nullopt;
      static_cast<void>(stratego::parse_entries(whole(line), line->text, location_.path, resources_.diagnostics));
      throw Rejected();
    }
    if (!module->imports.empty()) {
      throw Error(error(Code::usage, module->imports[0].span, "the whole library is imported already")
                      .help("`:load FILE` loads a module"));
    }
    if (module->definitions.size() != 1) return Definition{{}, std::string(text), line};
    const Node& only = module->definitions[0];
    const bool is_rule = only[2].kind == Kind::rule;
    const std::string_view left = is_rule ? text.substr(0, text.find("->")) : "";
    std::string key = formatted("{}/{}/{}/{}", only.text, only[0].children.size(), only[1].children.size(), left);
    // The condition is part of the key, since rules with different conditions may have the same left side.
    if (is_rule && only[2].children.size() > 2) key += line->text.substr(only[2][2].span.offset);
    std::erase(key, ' ');
    return Definition{only.text, key, line};
  }

  stratego::Compiled compile(const Definitions& definitions, const Source& line, trace::Detail detail) {
    stratego::CompileSettings settings{.entries = {std::string(line_name)},
                                       .passes = exec::passes_of(resources_.program),
                                       .counts_steps = resources_.limits.max_steps.has_value(),
                                       .detail = detail};
    settings.prepare = [&](stratego::Modules& modules, Diagnostics& diagnostics) {
      diagnostics.stop_on_errors();
      add_definitions(definitions, modules);
      add_line(line, modules);
      open_library(modules);
      modules.own[0].lasting_stamps = &resources_.stamps;
    };
    return stratego::compile(location_, settings, resources_.diagnostics);
  }

  [[nodiscard]] Node parse(const Source& line, std::string_view before = {}) const {
    std::optional<Node> strategy =
        stratego::parse_strategy(whole(line), line->text, location_.path, resources_.diagnostics, before);
    if (!strategy) throw Rejected();
    return std::move(*strategy);
  }

  /// Adds the `definitions` typed at the prompt to `modules`. A typed rule is tried before those of the file. A typed
  /// strategy replaces the file's strategy of the same name.
  void add_definitions(const Definitions& definitions, stratego::Modules& modules) const {
    std::vector<Module> typed;
    for (const Definition& each : definitions) {
      if (!each.dynamic_rules.empty()) {
        modules.own[0].definitions.push_back(stratego::definition_of(std::string(earlier_line_name), parse(each.text)));
        continue;
      }
      typed.push_back(
          *stratego::parse_entries(whole(each.text), each.text->text, location_.path, resources_.diagnostics));
      for (const Node& added : typed.back().definitions) {
        if (added.number != 0) continue;
        for (Module& module : modules.own)
          std::erase_if(module.definitions, [&](const Node& old) { return is_same_strategy(old, added); });
      }
    }
    modules.own.insert(modules.own.begin(), std::move_iterator(typed.begin()), std::move_iterator(typed.end()));
  }

  void add_line(const Source& line, stratego::Modules& modules) {
    std::set<std::string, std::less<>> strategies = strategy_names(modules);
    strategies.erase(std::string(earlier_line_name));
    Node body =
        line ? parse(line, trimmed(line->text).starts_with("|[") ? "!" : "") : Node{Kind::id, whole(location_.main)};
    if (is_plain_term(body, strategies)) body = parse(line, "!");
    rules_of_line_.clear();
    for_each_node(body, [&](const Node& node) {
      if (node.kind == Kind::rule_head) rules_of_line_.push_back(node.text);
    });
    strategies.insert(rules_of_line_.begin(), rules_of_line_.end());
    modules.own.back().definitions.push_back(stratego::definition_of(std::string(line_name), std::move(body)));
    if (!has_file_) declare_constructors(modules, strategies);
    names_.assign(strategies.begin(), strategies.end());
    for_each_module(modules, [&](const Module& module) {
      for (const auto& each : module.constructors) names_.push_back(each.name);
    });
  }

  /// Imports the whole library, and lets the user's definitions hide the library's of the same name.
  static void open_library(stratego::Modules& modules) {
    for (stratego::LibraryModule& each : modules.library) each.is_imported = true;
    for (Module& module : modules.own) {
      for (Node& each : module.definitions) each.number |= stratego::syntax::is_internal;
    }
  }

  ShellResources resources_;
  bool has_file_;
  stratego::Location location_;
  sdf::Language::Ptr language_;

  // These two are set by each compilation.
  std::vector<std::string> names_;
  std::vector<std::string> rules_of_line_;  // The dynamic rules that the line defines.
};

}  // namespace

std::unique_ptr<Dialect> stratego_dialect(const std::optional<std::string>& path, ShellResources resources) {
  return std::make_unique<StrategoDialect>(path, resources);
}

}  // namespace pleach::internal::repl
