// `TERM => NORMAL-FORM`. The right side is taken as it is written, and is not reduced.
#include "api/testing/suite.hpp"
#include "exec/reducer.hpp"
#include "support/fragment.hpp"
#include "term/flattening.hpp"

namespace pleach::internal::testing {
namespace {

/// Outside brackets, where it cannot be a name of ARI's.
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
  RulesSuite(const std::string& path, const api::ProgramOptions& options, Diagnostics& diagnostics)
      : spec_(trs::load_spec(path, diagnostics)), terms_{spec_.system.symbols, {}} {
    if (options.order == api::Order::specificity) ir::order_by_specificity(spec_.system);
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
  }

  Executor& start(ReduceSettings settings) override {
    plain_.emplace(std::make_shared<const Program>(Program{terms_.symbols}), settings.max_memory);
    adopted_ = reducer_.emplace(spec_.system, std::move(settings)).adopt(terms_);
    return *reducer_;
  }

  std::string run(std::size_t index) override {
    const Term result = reducer_->reduce(adopted_[2 * index]);
    const Term given = copy_between(reducer_->context(), result.word(), *plain_);
    const Term expected = build_term(terms_.terms[2 * index + 1], plain_->heap(), plain_->symbols());
    return difference(expected.word(), given.word(), *plain_, {plain_->symbols(), Sketcher::Notation::rewrite_rules});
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
  TermList terms_;                 // Two for each test.
  std::vector<FlatTerm> adopted_;  // The same, in the numbering of the reducer.
  std::optional<Context> plain_;
  std::optional<Reducer> reducer_;
};

}  // namespace

std::unique_ptr<Suite> rules_suite(const std::string& path, const api::ProgramOptions& options,
                                   Diagnostics& diagnostics) {
  return std::make_unique<RulesSuite>(path, options, diagnostics);
}

}  // namespace pleach::internal::testing
