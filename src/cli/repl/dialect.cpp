#include "cli/repl/dialect.hpp"

#include "exec/tracing.hpp"
#include "platform/atomic_file.hpp"
#include "platform/file.hpp"

namespace pleach::internal::repl {

namespace {

/// Adds 1 to `depth` for each opening bracket in `text`, and subtracts 1 for each closing one. Returns the offset where
/// it stopped: the end or, with `stops_when_closed`, just after `depth` reached 0.
std::size_t count_brackets(std::string_view text, std::string_view comment, std::ptrdiff_t& depth,
                           bool stops_when_closed) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    if (rest.size() > 2 && rest[0] == '\'' && rest[2] == '\'' && rest[1] != ',') {
      at += 2;
    } else if (rest.starts_with(comment)) {
      at = end_of_line(text, at);
    } else if (rest[0] == '"') {
      while (++at < text.size() && text[at] != '"') at += text[at] == '\\' ? 1 : 0;
    } else {
      depth += std::string_view("([{").find(rest[0]) != std::string_view::npos ? 1 : 0;
      depth -= std::string_view(")]}").find(rest[0]) != std::string_view::npos ? 1 : 0;
      if (stops_when_closed && depth == 0) return at + 1;
    }
  }
  return text.size();
}

}  // namespace

std::ptrdiff_t bracket_balance(std::string_view text, std::string_view comment) {
  std::ptrdiff_t depth = 0;
  count_brackets(text, comment, depth, false);
  return depth;
}

std::string_view after_brackets(std::string_view text, std::string_view comment) {
  std::ptrdiff_t depth = 0;
  return text.substr(count_brackets(text, comment, depth, true));
}

exec::CompileOptions ShellResources::compile_options(const api::WatchOptions& watch) const {
  return exec::compile_options(program, limits, exec::detail_for(watch));
}

void ShellResources::write(const std::string& path, const OutputWriter& writer) const {
  const auto start = std::chrono::steady_clock::now();
  AtomicFile file(path);
  fill(file, writer, [&] {
    if (limits.on_progress) limits.on_progress({.is_writing = true});
    if (limits.timeout && std::chrono::steady_clock::now() - start > *limits.timeout)
      throw Error(time_limit_error(*limits.timeout));
  });
}

}  // namespace pleach::internal::repl
