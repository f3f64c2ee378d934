// Each reader, and whatever pleach does with what it has read short of running it.
#include <filesystem>

#include "ag/compile.hpp"
#include "ag/names.hpp"
#include "engines/native/emit.hpp"
#include "platform/file.hpp"
#include "programs.hpp"
#include "term/compare.hpp"
#include "trs/analysis/analysis.hpp"
#include "trs/names.hpp"

namespace pleach::internal::fuzz {

void read_rules(const std::string& path, std::string_view text) {
  const std::size_t end = text.find(divider);
  accepts([&](Diagnostics& /*unused*/) {
    static_cast<void>(trs::index_names(make_source(path, std::string(text.substr(0, end))), {}));
  });
  accepts([&](Diagnostics& diagnostics) {
    const trs::Spec spec = rules_in(make_source(path, std::string(text.substr(0, end))), diagnostics);
    const ir::Module best = ir::compile(spec.system, {});
    const ir::Module general =
        best.relies_on_sorts() ? ir::compile(spec.system, ir::Passes().without(ir::Pass::sorts)) : best;
    const ir::Selection sorted = ir::Selection::whole(best);
    static_cast<void>(native::emit_standalone(ir::Selection::whole(general), best.relies_on_sorts() ? &sorted : nullptr,
                                              {spec.sources, {}}, true));
    trs::analysis::warn_of_cases(spec, diagnostics);
    // These two take a thousand times as long as the rest.
    if (text.size() < 400 && text.size() % 16 == 0) {
      static_cast<void>(trs::analysis::confluence(spec));
      static_cast<void>(trs::analysis::termination(spec));
    }
    if (end == std::string_view::npos) return;
    TermList terms{spec.system.symbols, {}};
    trs::read_terms(spec, make_source("terms", std::string(text.substr(end + divider.size()))), terms, diagnostics);
  });
}

void parse_strategies(std::string_view text) {
  for (const char* path : {"fuzz.str", "fuzz.str2"}) {
    accepts([&](Diagnostics& diagnostics) {
      static_cast<void>(stratego::syntax::parse_module(make_source(path, std::string(text)), diagnostics));
    });
  }
}

void compile_strategies(std::string_view text) {
  for (const char* path : {"fuzz.str", "fuzz.str2"}) {
    const bool has_compiled = accepts([&](Diagnostics& diagnostics) {
      const Source source = make_source(path, std::string(text));
      const stratego::Location location{.path = path, .embedded = {source}};
      static_cast<void>(stratego::index_names(location));
      stratego::check(location, diagnostics);
      const ir::Module module = strategies_in(source, {.entries = {}}, diagnostics).module;
      static_cast<void>(native::emit_loadable(ir::Selection::whole(module), 0, false));
    });
    if (has_compiled) return;
  }
}

void read_grammar(std::string_view text) {
  // The compiler takes only paths. tests/fuzz/run starts us in an empty folder.
  const std::string path = text.starts_with('\\') ? "fuzz.lag" : "fuzz.ag";
  std::FILE* const file = std::fopen(path.c_str(), "w");
  std::fwrite(text.data(), 1, text.size(), file);
  std::fclose(file);
  const ag::Options options{.self = text.size() % 4 == 0};
  accepts([&](Diagnostics& diagnostics) {
    static_cast<void>(
        ag::index_names(internal::read_source(path), {}, {}, {.host = static_cast<ag::Host>(text.size() % 2)}));
    static_cast<void>(ag::list_supplied_rules(path, options, diagnostics));
    ag::check(path, options, diagnostics);
    static_cast<void>(ag::compile(path, "fuzz.hpp", options, diagnostics));
  });
  accepts([&](Diagnostics& diagnostics) {
    ag::check(path, {.host = ag::Host::haskell, .haskell_syntax = text.size() % 3 == 0}, diagnostics);
  });
}

void read_data(Format format, std::string_view text) {
  Budget budget(std::size_t{1} << 30);
  detail::Cells cells{};
  Heap heap(cells, budget);
  SymbolTable symbols;
  accepts([&](Diagnostics& /*unused*/) {
    const Term term = read_term(format, make_source("fuzz", std::string(text)), heap, symbols);
    for (const Format to : {Format::aterm, Format::pretty, Format::json, Format::sexpr, Format::dot, Format::svg}) {
      const std::string written = written_by([&](Output& output) { write_term(to, term.word(), symbols, output); });
      if (to == Format::dot || to == Format::svg) continue;
      const bool is_read = accepts([&](Diagnostics& /*unused*/) {
        const Term again = read_term(to, make_source("written", written), heap, symbols);
        const bool loses_nothing = to != Format::sexpr || format == Format::sexpr;
        if (loses_nothing && !Comparer().equal(term.word(), again.word())) report_fault("this differs: " + written);
      });
      if (!is_read) report_fault("this cannot be read back: " + written);
    }
  });
  if (heap.live_nodes() != 0) report_fault("terms are left alive");
}

}  // namespace pleach::internal::fuzz
