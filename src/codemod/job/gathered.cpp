#include "codemod/job/gathered.hpp"

#include "formats/aterm.hpp"
#include "platform/atomic_file.hpp"
#include "platform/file.hpp"
#include "platform/resources.hpp"
#include "term/values.hpp"

namespace pleach::internal::codemod {

std::string aterm_text(Word term, const SymbolTable& symbols) {
  std::string text;
  Output output([&](std::string_view bytes) { text += bytes; });
  write_aterm(term, symbols, output);
  output.flush();
  return text;
}

void GatheredResults::load(const std::string& path, const std::vector<std::string>& modules) {
  const Source source = read_source(path);
  Budget budget(default_memory_cap());
  detail::Cells cells{};
  Heap heap(cells, budget);
  SymbolTable symbols;
  for (std::size_t offset = 0;;) {
    const Span place{
        source,
        static_cast<std::uint32_t>(std::min(source->text.find_first_not_of(" \t\r\n", offset), source->text.size())),
        1};
    const std::optional<Term> entry = read_next_aterm(source, offset, heap, symbols);
    if (!entry) return;
    const std::optional<Application> tuple = as_application(entry->word());
    if (!tuple || tuple->symbol != symbols.intern("", 3) || !as_string(tuple->arguments[0]) ||
        !as_string(tuple->arguments[1])) {
      throw Error(
          error(Code::syntax, place, "expected `(module, path, result)`").note("--save-gathered writes such lines"));
    }
    const std::string module(*as_string(tuple->arguments[0]));
    if (std::ranges::count(modules, module) == 0)
      throw Error(error(Code::usage, place,
                        "this was gathered by `{}`, and no module of this run with a `gather` has that name", module));
    add(module, std::string(*as_string(tuple->arguments[1])), aterm_text(tuple->arguments[2], symbols));
  }
}

void GatheredResults::save(const std::string& path) const {
  AtomicFile file(path);
  for (const auto& [module, results] : results_) {
    for (const auto& [source, result] : results)
      file.write(formatted("({},{},{})\n", quoted_string(module), quoted_string(source), result));
  }
  file.commit();
}

Term GatheredResults::list_for(const std::string& module, Heap& heap, SymbolTable& symbols) const {
  ListBuilder list(heap);
  if (const auto found = results_.find(module); found != results_.end()) {
    for (const auto& [path, result] : found->second)
      list.add(
          read_aterm(make_source(path, formatted("({},{})", quoted_string(path), result)), heap, symbols).release());
  }
  return {heap, list.finish()};
}

}  // namespace pleach::internal::codemod
