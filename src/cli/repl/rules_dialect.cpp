// The shell for REC, Tram and ARI. A line is a rule in the language of the loaded file, or a term to reduce.
#include "cli/repl/dialect.hpp"
#include "exec/session.hpp"
#include "exec/tracing.hpp"
#include "formats/trs_printer.hpp"
#include "platform/file.hpp"
#include "support/fragment.hpp"
#include "term/flattening.hpp"
#include "trs/spec.hpp"

namespace pleach::internal::repl {
namespace {

using trs::Language;
using trs::Token;

/// The offset in a file at which further rules can be inserted.
std::size_t end_of_rules(const Source& source, Language language) {
  if (language != Language::rec) return source->text.size();
  trs::Tokens tokens(source, language);
  while (!tokens.at(Token::Kind::end) && !tokens.at("EVAL") && !tokens.at("END-SPEC")) tokens.take();
  return tokens.peek().offset;
}

class RulesDialect final : public Dialect {
 public:
  RulesDialect(const std::string& path, ShellResources resources)
      : resources_(resources), file_(trs::load_spec(path, resources.diagnostics)) {}

  [[nodiscard]] std::string comment_mark() const override { return {trs::comment_mark(file_.language)}; }

  [[nodiscard]] bool is_unfinished(std::string_view text) const override {
    return text.ends_with('=') || text.ends_with("->");
  }

  std::optional<Definition> as_definition(const Source& line) override {
    trs::Tokens tokens(line, file_.language);
    std::string key;
    std::string name;
    bool is_rule = false;
    const bool is_ari = file_.language == Language::ari;
    for (std::size_t count = 0; !tokens.at(Token::Kind::end); ++count) {
      is_rule |= is_ari ? count == 1 && (tokens.at("rule") || tokens.at("fun"))
                        : tokens.at(Token::Kind::arrow) || tokens.at(Token::Kind::equals);
      const Token token = tokens.take();
      if (name.empty() && token.kind == Token::Kind::name && (!is_ari || count > 1)) name = tokens.text(token);
      if (is_ari || !is_rule || tokens.text(token) == "if" || key.ends_with('\n')) {
        key += formatted("{}{}", tokens.text(token), is_rule ? '\n' : ' ');
      }
    }
    if (!is_rule) return std::nullopt;
    const bool lacks_end = file_.language == Language::tram && line->text.find(';') == std::string::npos;
    return Definition{name, key, lacks_end ? make_source(line->path, formatted("{};", trimmed(line->text))) : line};
  }

  std::vector<std::string> names(const Definitions& definitions) override {
    const trs::Spec spec = with(definitions);
    std::vector<std::string> all;
    for (SymbolId id = builtin::count; id < spec.system.symbols.size(); ++id)
      all.push_back(spec.system.symbols[id].name);
    return all;
  }

  std::optional<State> evaluate(const Evaluation& evaluation) override {
    const State start = evaluation.before.with_term(read(evaluation.line, evaluation.before.definitions));
    return reduce({nullptr, start, evaluation.watch}, std::nullopt);
  }

  State reduce(const Evaluation& evaluation, std::optional<std::uint64_t> steps) override {
    exec::CompileOptions compiling = resources_.compile_options(evaluation.watch);
    compiling.counts_steps |= steps.has_value();
    exec::Limits limits = resources_.run_limits();
    limits.stop_after = steps;
    exec::Session session(exec::CompiledProgram::from_rules(with(evaluation.before.definitions).system, compiling),
                          limits, {resources_.limits.on_progress});
    const FlatTerm subject = *flatten_term(evaluation.before.term->word(), resources_.terms.symbols());
    std::optional<Term> result;
    exec::run_traced(evaluation.watch, session.context(), file_.sources[0]->path,
                     [&] { result = session.reduce_into(resources_.terms, subject); });
    return evaluation.before.with_term(std::move(*result));
  }

  Term read(const Source& source, const Definitions& definitions) override {
    const trs::Spec spec = with(definitions);
    TermList list{spec.system.symbols, {}};
    trs::read_terms(spec, source, list, resources_.diagnostics);
    if (list.terms.size() != 1) throw Error(error(Code::syntax, {}, "expected one term, found {}", list.terms.size()));
    Context& terms = resources_.terms;
    return build_term(renumber(std::move(list), terms.symbols())[0], terms.heap(), terms.symbols());
  }

  void write(Word term, const std::string& path) override {
    resources_.write(path, [&](Output& output) {
      TrsPrinter(resources_.terms.symbols(), output).print(term);
      output.put('\n');
    });
  }

  [[nodiscard]] Abbreviator::Notation notation() const override { return Abbreviator::Notation::rewrite_rules; }

 private:
  /// Loads the file with `definitions`, the rules typed at the prompt, after its own. Only the last definition can have
  /// a mistake, since the others were checked when they were typed.
  [[nodiscard]] trs::Spec with(const Definitions& definitions) const {
    trs::Spec spec = file_;
    if (!definitions.empty()) {
      const Source& main = file_.sources[0];
      const std::size_t end = end_of_rules(main, file_.language);
      std::string before = main->text.substr(0, end) + "\n";
      for (const Definition& each : std::span(definitions).first(definitions.size() - 1))
        before += each.text->text + "\n";
      const Source& last = definitions.back().text;
      const Fragment fragment(whole(last), last->text, main->path, before, "\n" + main->text.substr(end));
      const auto as_loaded = [&](const std::string& path) {
        return path == main->path ? fragment.source() : *std::ranges::find(file_.sources, path, &SourceFile::path);
      };
      const auto load = [&](Diagnostics& own) { spec = trs::load_spec(main->path, own, as_loaded); };
      if (!fragment.try_parsing(resources_.diagnostics, load)) throw Rejected();
    }
    exec::apply_order(resources_.program.order, spec.system);
    return spec;
  }

  ShellResources resources_;
  trs::Spec file_;
};

}  // namespace

std::unique_ptr<Dialect> rules_dialect(const std::string& path, ShellResources resources) {
  return std::make_unique<RulesDialect>(path, resources);
}

}  // namespace pleach::internal::repl
