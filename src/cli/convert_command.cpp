#include "cli/commands.hpp"
#include "formats/term_format.hpp"
#include "source/file.hpp"

namespace pleach::cli {

void run(const ConvertCommand& command, Console& /*console*/) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  // The size of a file is limited, and a term takes memory in proportion to its text.
  Budget budget(max_memory_cap);
  detail::Cells cells{};
  Heap heap(cells, budget);
  SymbolTable symbols;
  const Format from = command.from.value_or(format_of(command.file));
  // The heap goes as a whole, which is faster than node by node.
  const Word term = read_term(from, read_source(command.file), heap, symbols).release();
  const Clock::time_point read = Clock::now();

  Console::defer_signals();
  AtomicFile file(command.output);
  Output output([&](std::string_view bytes) {
    file.write(bytes);
    Console::stop_if_signalled();
  });
  write_term(command.to.value_or(format_of(command.output)), term, symbols, output);
  output.flush();
  file.commit();
  if (!command.show_statistics) return;
  const std::string report =
      formatted("reading:   {:.3f} s\nwriting:   {:.3f} s\nmemory:    {}\n", Seconds(read - start).count(),
                Seconds(Clock::now() - read).count(), byte_size(budget.used()));
  std::fputs(report.c_str(), stderr);
}

}  // namespace pleach::cli
