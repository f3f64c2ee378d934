#include "sdf/language.hpp"

#include "platform/file.hpp"
#include "sdf/grammar/normalise.hpp"
#include "sdf/grammar/sorts.hpp"
#include "sdf/parse/terms.hpp"
#include "sdf/print/format.hpp"

namespace pleach::internal::sdf {

Language::Language(const Source& main, std::vector<std::string> include_folders, Diagnostics& diagnostics,
                   const FileFinder& find)
    : include_folders_(std::move(include_folders)), files_{main} {
  std::vector<Diagnostic> found;
  Diagnostics own([&](const Diagnostic& each) { found.push_back(each); });
  try {
    modules_ = parse_modules(main, include_folders_, [&](const std::string& path) {
      const Source file = find ? find(path) : read_if_present(path);
      return file ? files_.emplace_back(file) : nullptr;
    });
    modules_.recovery.report(own);
    grammar_ = normalise(modules_, own);
    report_undefined_sorts(grammar_, modules_, own);
    own.stop_on_errors();
  } catch (const Rejected&) {
    for (Diagnostic& each : found) diagnostics.report(std::move(each));
    throw;
  }
}

std::shared_ptr<Language::Tables> Language::borrow_tables() const {
  std::unique_ptr<Tables> tables;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    tables = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!tables) tables = std::make_unique<Tables>(grammar_);
  return {tables.release(), [this, earlier = std::uncaught_exceptions()](Tables* used) {
            std::unique_ptr<Tables> owned(used);
            // After an error the automata may be half built, or at their limit of size.
            if (std::uncaught_exceptions() > earlier) return;
            const std::scoped_lock lock(mutex_);
            idle_.push_back(std::move(owned));
          }};
}

Term Language::parse(const Source& source, const ParseOptions& options, Heap& heap, SymbolTable& symbols,
                     const Limits& limits) const {
  const Tree tree =
      borrow_tables()->parser.parse(source, grammar_.starts_for(options.sort), limits, options.ambiguities);
  Charge memory(limits.budget);
  memory.set(tree.forest.bytes());
  return TermBuilder(grammar_, heap, symbols, options.has_origins).build(tree);
}

std::string Language::print(TermView view, std::string_view sort, const Limits& limits, bool ends_line) const {
  const std::shared_ptr<Tables> tables = borrow_tables();
  return print_term(view, tables->parser, tables->for_printing(),
                    sort.empty() ? std::vector<ProductionId>() : grammar_.starts_for(sort), limits, ends_line);
}

std::string Language::format(const Source& source, std::string_view sort, const Limits& limits) const {
  return format_text(borrow_tables()->parser, source, grammar_.starts_for(sort), limits);
}

void transfer(Archive& archive, Language::Ptr& language) {
  std::vector<Source> files = language ? language->files_ : std::vector<Source>();
  std::vector<std::string> folders = language ? language->include_folders_ : std::vector<std::string>();
  archive(files, folders);
  if (!archive.is_reading() || files.empty()) return;
  Diagnostics none_expected([](const Diagnostic& /*unused*/) {});
  language =
      std::make_shared<const Language>(files[0], std::move(folders), none_expected, [&](const std::string& path) {
        const auto found = std::ranges::find(files, path, &SourceFile::path);
        return found == files.end() ? nullptr : *found;
      });
}

void check_grammar(const std::string& path, const std::vector<std::string>& include_folders, Diagnostics& diagnostics) {
  check_modules(parse_modules(read_source(path), include_folders, read_if_present), diagnostics);
}

void check_modules(const Modules& modules, Diagnostics& diagnostics) {
  modules.recovery.report(diagnostics);
  const Grammar grammar = normalise(modules, diagnostics);
  report_undefined_sorts(grammar, modules, diagnostics);
  report_unused_sorts(grammar, modules, diagnostics);
  diagnostics.stop_on_errors();
}

}  // namespace pleach::internal::sdf
