// The tests of a rewrite system, written `TERM => NORMAL-FORM`. The right side is taken as written, and is not reduced.
#include "api/jobs/testing/suite.hpp"
#include "runtime/transfer.hpp"
#include "support/fragment.hpp"
#include "term/flattening.hpp"
#include "trs/spec.hpp"
#include "trs/tokens.hpp"

namespace pleach::internal::testing {
namespace {

std::vector<CommentLine> rules_comments(const Source& source, trs::Language language) {
  CommentReader reader(source->text);
  trs::Tokens tokens(source, language);
  for (std::size_t at = 0;; at = tokens.take().end()) {
    reader.read_layout(at, tokens.peek().offset);
    if (tokens.at(trs::Token::Kind::end)) return std::move(reader).finish();
  }
}

/// Returns the offset of the `=>` between the two sides of a test, or npos. One outside brackets is preferred, since in
/// ARI `=>` can also be a symbol.
std::size_t arrow_in(std::string_view text) {
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (depth == 0 && text.substr(at).starts_with("=>")) return at;
    const bool is_quoted = at > 0 && text[at - 1] == '\'' && text.substr(at + 1).starts_with('\'');
    if (!is_quoted) depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
  }
  return text.find("=>");
}

class RulesSuite final : public Suite {
 public:
  RulesSuite(const std::string& path, const api::ProgramOptions& options, const exec::CompileOptions& compiling,
             Diagnostics& diagnostics)
      : spec_(trs::load_spec(path, diagnostics)), terms_{spec_.system.symbols, {}} {
    exec::apply_order(options.order, spec_.system);
    tests_ = find_tests(spec_.sources[0], rules_comments(spec_.sources[0], spec_.language), diagnostics);
    for (const WrittenTest& test : tests_) {
      const std::size_t arrow = arrow_in(test.text);
      if (arrow == std::string::npos) {
        diagnostics.report(error(Code::syntax, test.place, "this test does not say what it expects")
                               .help("write it as `TERM => NORMAL-FORM`"));
        continue;
      }
      for (const WrittenTest& side : {test.part(0, arrow), test.part(arrow + 2)}) read_side(side, diagnostics);
    }
    diagnostics.stop_on_errors();
    program_ = exec::CompiledProgram::from_rules(spec_.system, compiling);
  }

  void start(exec::Session& session, std::size_t max_memory) override {
    plain_.emplace(std::make_shared<const Program>(Program{terms_.symbols}), max_memory);
    imported_ = session.import_terms(terms_);
  }

  std::string run(std::size_t index, exec::Session& session) override {
    const Term result = session.reduce(imported_[2 * index]);
    const Term given = copy_between(session.context(), result.word(), *plain_);
    const Term expected = build_term(terms_.terms[2 * index + 1], plain_->heap(), plain_->symbols());
    return difference(expected.word(), given.word(), *plain_,
                      {plain_->symbols(), Abbreviator::Notation::rewrite_rules});
  }

 private:
  void read_side(const WrittenTest& side, Diagnostics& diagnostics) {
    const std::size_t before = terms_.terms.size();
    const Fragment fragment(side.place, side.text, spec_.sources[0]->path);
    const auto read = [&](Diagnostics& own) { trs::read_terms(spec_, fragment.source(), terms_, own); };
    if (fragment.try_parsing(diagnostics, read) && terms_.terms.size() != before + 1) {
      diagnostics.report(error(Code::syntax, side.place, "expected one term on each side of `=>`"));
    }
  }

  trs::Spec spec_;
  TermList terms_;                  // The two sides of each test.
  std::vector<FlatTerm> imported_;  // `terms_`, with the session's symbol ids.
  std::optional<Context> plain_;    // Has no numerals, so that the two sides can be compared in it.
};

}  // namespace

std::unique_ptr<Suite> rules_suite(const std::string& path, const api::ProgramOptions& options,
                                   const exec::CompileOptions& compiling, Diagnostics& diagnostics) {
  return std::make_unique<RulesSuite>(path, options, compiling, diagnostics);
}

}  // namespace pleach::internal::testing
