// SourceTestJob: tests such as `<Empty> |[ len(xs) == 0 ]| => |[ not xs ]|`.
//
// The quoted input becomes a small file, below the imports of the module's `using`s, and the strategy gets its node.
// The result is printed and read again, so that it is compared as the code that a user would see, apart from its
// layout.
#include <pleach/engine/source_jobs.hpp>

#include "api/errors.hpp"
#include "api/jobs/testing/strategy_tests.hpp"
#include "codemod/job/job.hpp"
#include "codemod/languages/languages.hpp"
#include "codemod/rules/service_handler.hpp"
#include "platform/file.hpp"
#include "stratego/test_comments.hpp"
#include "support/render.hpp"

namespace pleach::internal::codemod {
namespace {

/// Returns the part of a reading to compare. An expression counts as the statement that holds only it.
const Piece& content_of(const Reading& reading, const Piece& piece) {
  const bool is_statement =
      piece.type == Piece::Type::node && reading.tree.kind(piece.node).is(KindRow::is_expression_statement);
  return is_statement && piece.parts[0].parts.size() == 1 ? piece.parts[0].parts[0] : piece;
}

bool have_same_term(const Reading& one, const Piece& left, const Reading& other, const Piece& right) {
  const auto is_same = [&](const Piece& first, const Piece& second) {
    return have_same_term(one, first, other, second);
  };
  if (left.name != nullptr && right.name != nullptr) {
    const bool is_call = one.tree.name(left.node) == "method_invocation";
    return left.name->meaning == right.name->meaning &&
           (!is_call || (!right.parts.empty() && is_same(left.parts.back(), right.parts.back())));
  }
  const bool is_node = left.type == Piece::Type::node || left.type == Piece::Type::leaf;
  return left.type == right.type && left.text == right.text &&
         (!is_node || one.tree[left.node].kind == other.tree[right.node].kind) &&
         std::ranges::equal(left.parts, right.parts, is_same);
}

bool are_same_code(const Quotation& left, const Quotation& right) {
  return std::ranges::any_of(left.readings, [&](const std::unique_ptr<Reading>& one) {
    return std::ranges::any_of(right.readings, [&](const std::unique_ptr<Reading>& other) {
      return have_same_term(*one, content_of(*one, one->piece), *other, content_of(*other, other->piece));
    });
  });
}

class SourceSuite final : public testing::Suite {
 public:
  SourceSuite(const Source& main, const Language& language, const api::TestJob& job,
              const exec::CompileOptions& compiling, Diagnostics& diagnostics)
      : language_(language) {
    tests_ = stratego::tests_in(main, diagnostics);
    // A quotation is read from its file, so in this copy the tests have no comment marks.
    std::string text = main->text;
    for (const testing::WrittenTest& each : tests_) text.replace(each.place.offset, each.text.size(), each.text);
    unmarked_ = make_source(main->path, text);
    RuleSource source{exec::location_of(job.path, job.program, main), {}, compiling};
    source.purpose.add_entries = [&](stratego::syntax::Module& module) { return add_tests(module, diagnostics); };
    rules_.emplace(source, language, diagnostics);
    program_ = rules_->program;
    for (Case& each : cases_) {
      for (Quoted* quoted : {&each.input, &each.expected}) read(*quoted, diagnostics);
    }
    diagnostics.stop_on_errors();
  }

  void start(exec::Session& session, std::size_t /*max_memory*/) override {
    constructors_.emplace(language_, session.context().symbols());
  }

  Word call_external(std::size_t index, Word terms) override { return handler_->serve(index, terms); }

  std::string run(std::size_t index, exec::Session& session) override {
    const Case& test = cases_[index];
    const Reading* input = test.input.quotation ? &test.input.quotation->reading() : nullptr;
    const std::string header = imports_text();
    const Source source =
        make_source(formatted("<{}>", test.written.name), header + (input != nullptr ? input->text : ""));
    const Deadline none;
    const Tree tree = Parse(language_, source->text, none).tree();
    const LazyScopes scopes(tree);
    Document document(source, scopes, *constructors_, session.context().heap(), session.context().budget(), none);
    ServiceHandler handler(rules_->services, document, stack_, resources_);
    handler_ = &handler;
    const std::optional<Term> subject =
        input != nullptr ? term_of(*input, static_cast<Offset>(header.size()), document) : std::nullopt;
    if (input != nullptr && !subject) return "  the input does not parse below the imports of the module's `using`s\n";
    const testing::TestOutcome given =
        testing::apply_test(test.written.name, session, subject ? std::optional(subject->word()) : std::nullopt);
    if (test.expected.quotation) return compare(*test.expected.quotation, given, document);
    std::string fault = testing::judge(test.written, given, session);
    if (fault.empty() || !test.written.must_fail || !given.term || document.kind_of(given.term->word()) == nullptr)
      return fault;
    return shown("expected", "failure") + shown("given", text_of(given.term->word(), document, stack_));
  }

 private:
  /// A quotation that is the input of a test, or what it expects.
  struct Quoted {
    Span body = {};  // It has no file if the test has no such quotation.
    std::optional<Quotation> quotation = {};
  };

  struct Case {
    testing::StrategyTest written;
    Quoted input = {};
    Quoted expected = {};
  };

  /// If `node` is a quotation, replaces it by `<id>` and returns its text.
  [[nodiscard]] Span take_quotation(stratego::syntax::Node& node) const {
    using stratego::syntax::Kind;
    if (node.kind != Kind::code) return {};
    const Span span = node.span;
    node = {Kind::wrapped, span, {}, 0, {{Kind::id, span}}};
    return {unmarked_, span.offset + 2, span.length - 4};
  }

  std::vector<std::string> add_tests(stratego::syntax::Module& module, Diagnostics& diagnostics) {
    using stratego::syntax::Kind;
    std::vector<std::string> entries;
    for (testing::StrategyTest& written : testing::read_strategy_tests(tests_)) {
      if (!testing::add_test(written, module, diagnostics)) continue;
      Case& added = cases_.emplace_back(Case{std::move(written)});
      stratego::syntax::Node* first = &module.definitions.back().children[2];
      if (first->kind == Kind::sequence) first = first->children.data();
      if (first->kind == Kind::applied || first->kind == Kind::build)
        added.input.body = take_quotation(first->children.back());
      entries.push_back(added.written.name);
      if (added.written.must_fail) continue;
      added.expected.body = take_quotation(module.definitions.end()[-2].children[2].children[0]);
      entries.push_back(added.written.expectation_name());
    }
    return entries;
  }

  [[nodiscard]] std::span<const Using> usings() const { return rules_->services.usings_by_module[0]; }

  void read(Quoted& quoted, Diagnostics& diagnostics) const {
    if (!quoted.body.file) return;
    try {
      const std::vector<Hole>& holes =
          quoted.quotation.emplace(read_quotation(quoted.body, language_, usings())).reading().holes;
      if (!holes.empty())
        throw Error(
            error(Code::misplaced, holes[0].span, "the code of a test can have no variables").help("`$$` is a dollar"));
    } catch (const Error& failure) {
      diagnostics.report(failure.diagnostic());
    }
  }

  [[nodiscard]] std::string imports_text() const {
    std::string text;
    for (const Using& each : usings()) {
      if (text.find(each.statement + '\n') == std::string::npos) text += each.statement + '\n';
    }
    return text;
  }

  /// Returns the nodes of the document that are the roots of `reading`, whose text starts at `shift`.
  static std::optional<Term> term_of(const Reading& reading, Offset shift, const Document& document) {
    const Tree& tree = document.tree();
    ListBuilder roots(document.heap());
    for (const NodeId root : reading.roots) {
      const Range wanted{reading.tree[root].begin + shift, reading.tree[root].end + shift};
      NodeId id = tree.first_at(wanted.begin);
      while (id < tree.nodes.size() && (Range(tree[id]) != wanted || tree[id].kind != reading.tree[root].kind)) ++id;
      if (id >= tree.nodes.size()) return std::nullopt;
      if (reading.roots.size() == 1) return Term(document.heap(), detail::retain(document.term_of(id)));
      roots.add(detail::retain(document.term_of(id)));
    }
    return Term(document.heap(), roots.finish());
  }

  static std::string shown(std::string_view label, std::string_view code) {
    const std::string lines = testing::indented(printable(code) + '\n', "            ");
    return formatted("  {:<10}{}", formatted("{}:", label), lines.substr(std::min<std::size_t>(12, lines.size() - 1)));
  }

  std::string compare(const Quotation& expected, const testing::TestOutcome& given, Document& document) {
    const std::string wanted = shown("expected", expected.reading().tree.text_of(expected.reading().range));
    if (!given.term) {
      const std::string cause = document.refusals().empty() ? given.report : document.refusals().begin()->second + '\n';
      return wanted + shown("given", "failure") + testing::indented(cause, "    ");
    }
    std::string code;
    try {
      code = text_of(given.term->word(), document, stack_, document.renames().changes());
      std::string escaped;
      for (const char c : code) escaped.append(c == '$' ? 2 : 1, c);
      if (are_same_code(expected, read_quotation(whole(make_source("<result>", escaped)), language_, usings())))
        return {};
    } catch (const Error& failure) {
      if (is_limit(failure.diagnostic().code)) throw;
      return wanted + shown("given", code) + formatted("    {}\n", printable(failure.what()));
    }
    return wanted + shown("given", code);
  }

  const Language& language_;
  Source unmarked_;
  std::optional<Rules> rules_;
  std::vector<Case> cases_;
  std::optional<ConstructorSymbols> constructors_;
  PrintingStack stack_;
  NameResources resources_;
  ServiceHandler* handler_ = nullptr;
};

}  // namespace
}  // namespace pleach::internal::codemod

namespace pleach::api {

TestJob::Summary perform(const SourceTestJob& job, const JobOptions& options) {
  Source main;
  std::vector<const codemod::Table*> languages;
  if (stratego::is_stratego_file(job.path) && job.program.grammar.empty())
    detail::translate_errors([&] { languages = codemod::declared_languages(main = read_source(job.path)); });
  if (languages.empty()) return perform(static_cast<const TestJob&>(job), options);
  TestJob::Summary summary;
  for (const codemod::Table* table : languages) {
    std::optional<codemod::SourceSuite> suite;
    const std::vector<Message> warnings = detail::gather_diagnostics([&](Diagnostics& diagnostics) {
      const trace::Detail detail = job.counts_rules ? trace::Detail::attempts : trace::Detail::nothing;
      suite.emplace(main, codemod::language_of(*table), job,
                    exec::compile_options(job.program, options.context, detail), diagnostics);
    });
    if (options.on_warning && table == languages[0]) std::ranges::for_each(warnings, options.on_warning);
    const std::string prefix = languages.size() > 1 ? formatted("{}: ", table->name) : "";
    detail::translate_errors([&] { testing::run_suite(*suite, job, options.context, prefix, summary); });
  }
  return summary;
}

}  // namespace pleach::api
