#include "codemod/job/checker.hpp"

#include <sstream>
#include <thread>

#include "platform/file.hpp"
#include "support/diagnostic.hpp"

namespace pleach::internal::codemod {
namespace {

namespace fs = std::filesystem;

/// Returns the command with `"$1"` in place of each `{}`, or else at its end, so the path itself is never part of the
/// script. A `{}` within a longer quoted string stays, since that string may be code for another interpreter.
std::string script_for(std::string_view command) {
  constexpr std::string_view argument = R"("$1")";
  command = command.substr(0, command.find_last_not_of(" \t\r\n") + 1);
  std::string script;
  std::string closers;  // What closes each open quote or parenthesis, the innermost last.
  bool has_argument = false;
  while (!command.empty()) {
    const char closer = closers.empty() ? '\0' : closers.back();
    const bool is_quoted = closer == '\'' || closer == '"';
    const char next = command[0];
    if (!is_quoted && (command.starts_with("{}") || command.starts_with("'{}'") || command.starts_with(R"("{}")"))) {
      script += argument;
      has_argument = true;
      command.remove_prefix(next == '{' ? 2 : 4);
      continue;
    }
    std::size_t length = 1;
    if (next == closer) {
      closers.pop_back();
    } else if (closer != '\'' && next == '\\') {
      length = std::min<std::size_t>(2, command.size());
    } else if (closer == '"' && command.starts_with("$(")) {
      closers += ')';
    } else if (!is_quoted && (next == '\'' || next == '"' || next == '(')) {
      closers += next == '(' ? ')' : next;
    }
    script += command.substr(0, length);
    command.remove_prefix(length);
  }
  return has_argument ? script : formatted("{} {}", script, argument);
}

/// Whether `name` is something that common `--verify` commands write beside a source file. The temporary folders get no
/// link to those: through one, the command would overwrite the user's file with code compiled from a result that may
/// never be written.
bool is_compiler_output(const fs::path& name) { return name == "__pycache__" || name.extension() == ".class"; }

std::string replaced(std::string_view text, std::string_view old, std::string_view fresh) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(old)) != std::string_view::npos; text.remove_prefix(at + old.size()))
    result.append(text.substr(0, at)).append(fresh);
  return result.append(text);
}

std::vector<std::string> first_lines(const std::string& output) {
  constexpr std::size_t max_lines = 20;
  constexpr std::size_t max_width = 400;
  std::vector<std::string> lines;
  std::size_t count = 0;
  std::istringstream stream(output);
  for (std::string line; std::getline(stream, line);) {
    if (line.empty() || ++count > max_lines) continue;
    lines.push_back(formatted("{}{}", line.substr(0, max_width), line.size() > max_width ? "..." : ""));
  }
  if (count > max_lines) lines.push_back(formatted("and {}", counted(count - max_lines, "more line")));
  return lines;
}

}  // namespace

Checker::Checker(std::string_view command, std::chrono::duration<double> timeout, const std::atomic<bool>& is_cancelled)
    : script_(script_for(command)), timeout_(timeout), is_cancelled_(is_cancelled), root_(scratch_.path() / "root") {}

void Checker::verify(const SourceText& file, const fs::path& path, std::string_view result) {
  const fs::path real = fs::canonical(fs::absolute(path).parent_path()) / path.filename();
  const std::optional<std::string> complaints = run_on(std::string(file.byte_order_mark()).append(result), real);
  if (!complaints) return;
  const bool refuses_original = run_on(std::string(file.byte_order_mark()).append(file.text()), real).has_value();
  Diagnostic refusal = error(Code::reported, {}, "the checker refuses the result for `{}`{}", file.source()->path,
                             refuses_original ? ", and the original too" : "");
  const std::string output = replaced(*complaints, root_.string() + real.string(), file.source()->path);
  refusal.notes = first_lines(replaced(output, root_.string(), ""));
  throw Error(std::move(refusal));
}

std::optional<std::string> Checker::run_on(std::string_view text, const fs::path& real) {
  const fs::path copy = mirror(real.parent_path()) / real.filename();
  // Put back the link to the real file however this check ends, since the checks of later files may read it.
  const auto restore_link = [&](const fs::path* link) {
    std::error_code ignored;
    fs::remove(*link, ignored);
    fs::create_symlink(real, *link, ignored);
  };
  const std::unique_ptr<const fs::path, decltype(restore_link)> restorer(&copy, restore_link);
  fs::remove(copy);
  fs::remove(Process::log_in(scratch_));
  create_private_file(copy, text);

  const auto start = std::chrono::steady_clock::now();
  Process process(shell_command(script_, copy), scratch_);
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (const std::optional<bool> is_accepted = process.has_succeeded())
      return *is_accepted ? std::nullopt : std::optional(read_file(Process::log_in(scratch_)));
    if (is_cancelled_ || std::chrono::steady_clock::now() - start >= timeout_) {
      throw Error(error(Code::time_limit, {}, "the checker reached the time limit of {:g} s", timeout_.count())
                      .help("--timeout sets the limit for each file"));
    }
  }
}

fs::path Checker::mirror(const fs::path& real) {
  fs::path folder = real.has_relative_path() ? mirror(real.parent_path()) / real.filename() : root_;
  if (fs::is_directory(fs::symlink_status(folder))) return folder;
  fs::remove(folder);
  fs::create_directory(folder);
  // A folder above the file may be one that can be entered but not listed.
  for (const fs::path& entry : fs::directory_iterator(real, fs::directory_options::skip_permission_denied)) {
    if (!is_compiler_output(entry.filename())) fs::create_symlink(entry, folder / entry.filename());
  }
  return folder;
}

}  // namespace pleach::internal::codemod
