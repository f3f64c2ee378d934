#include <pleach/engine/jobs.hpp>

#include "api/errors.hpp"
#include "formats/term_format.hpp"
#include "platform/atomic_file.hpp"
#include "platform/file.hpp"

namespace pleach::api {
namespace {

ConvertJob::Cost convert_file(const ConvertJob& job, const std::function<void()>& on_writing) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  // No memory limit is needed: the size of a file is limited, and a term takes memory in proportion to its text.
  Budget budget(max_memory_cap);
  pleach::detail::Cells cells{};
  Heap heap(cells, budget);
  SymbolTable symbols;
  const Format from = job.from.value_or(format_of(job.input));
  // The term is never released: freeing the whole heap is faster than freeing it node by node.
  const Word term = read_term(from, read_source(job.input), heap, symbols, WithOrigins::no).release();
  const Clock::time_point read = Clock::now();

  if (on_writing) on_writing();
  AtomicFile file(job.output);
  Output output([&](std::string_view bytes) {
    file.write(bytes);
    if (on_writing) on_writing();
  });
  write_term(job.to.value_or(format_of(job.output)), term, symbols, output);
  output.flush();
  file.commit();
  return {read - start, Clock::now() - read, budget.used()};
}

}  // namespace

ConvertJob::Cost perform(const ConvertJob& job, const std::function<void()>& on_writing) {
  return detail::translating_errors([&] { return convert_file(job, on_writing); });
}

}  // namespace pleach::api
