// An SDF3 module, and what pleach does with texts in its language: parsing, formatting and printing.
#include "sdf/language.hpp"
#include "sdf/names.hpp"
#include "targets.hpp"
#include "term/compare.hpp"

namespace pleach::internal::fuzz {
namespace {

void use_language(const sdf::Language& language, const std::string& text) {
  Budget budget(std::size_t{64} << 20);
  std::size_t polls = 0;
  const sdf::Limits limits{budget, [&] {
                             if (++polls > 50) throw Error(error(Code::time_limit, {}, "this takes too long"));
                           }};
  detail::Cells cells{};
  Heap heap(cells, budget);
  SymbolTable symbols;
  const auto parse = [&](const std::string& each, sdf::Ambiguities ambiguities) {
    return language.parse(make_source("text", each), {{}, true, ambiguities}, heap, symbols, limits);
  };
  accepts([&](Diagnostics& /*unused*/) {
    const Term forest = parse(text, sdf::Ambiguities::keep);
    static_cast<void>(language.print({forest.word(), heap, symbols}, {}, limits, true));
  });
  accepts([&](Diagnostics& /*unused*/) {
    const Term term = parse(text, sdf::Ambiguities::refuse);
    const Term again = parse(language.format(make_source("text", text), {}, limits), sdf::Ambiguities::refuse);
    if (!Comparer().equal(term.word(), again.word())) report_fault("formatting changes the term of " + text);
  });
}

}  // namespace

void read_sdf3(std::string_view text) {
  const std::size_t end = std::min(text.find(divider), text.size());
  accepts([&](Diagnostics& diagnostics) {
    static_cast<void>(sdf::index_names(make_source("fuzz.sdf3", std::string(text.substr(0, end))), {}, {}));
    const sdf::Language language(make_source("fuzz.sdf3", std::string(text.substr(0, end))), {}, diagnostics,
                                 [](const std::string& /*unused*/) { return nullptr; });
    for (const std::string& line : nonempty_parts(text.substr(std::min(end + divider.size(), text.size())), '\n'))
      use_language(language, line);
  });
}

}  // namespace pleach::internal::fuzz
