#include "cli/repl/line_editor.hpp"

#include <algorithm>
#include <clocale>
#include <filesystem>

#include "platform/atomic_file.hpp"
#include "platform/environment.hpp"
#include "platform/file.hpp"
#include "platform/terminal.hpp"
#include "support/render.hpp"

namespace pleach::internal::repl {
namespace {

constexpr int history_length = 1000;
constexpr std::size_t max_listed = 60;

std::string history_path() {
  const std::string folder = user_folder("XDG_STATE_HOME", ".local/state");
  return folder.empty() ? "" : folder + "/history";
}

bool is_in_name(char c) { return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '\''; }

}  // namespace

LineEditor& LineEditor::of(EditLine* editor) {
  void* self = nullptr;
  el_get(editor, EL_CLIENTDATA, &self);
  return *static_cast<LineEditor*>(self);
}

LineEditor::LineEditor(const Shell& shell)
    : shell_(shell), history_(history_init(), history_end), editor_(nullptr, el_end), history_path_(history_path()) {
  // libedit decodes input by the locale, and drops characters outside it. The "C" locale is only ASCII, and is also
  // what results when the user's locale is not installed, so it is replaced with UTF-8.
  const char* const locale = std::setlocale(LC_CTYPE, "");
  if (locale == nullptr || locale == std::string_view("C")) std::setlocale(LC_CTYPE, "C.UTF-8");
  editor_.reset(el_init("pleach", stdin, stdout, stderr));
  HistEvent event;
  history(history_.get(), &event, H_SETSIZE, history_length);
  history(history_.get(), &event, H_SETUNIQUE, 1);
  history(history_.get(), &event, H_LOAD, history_path_.c_str());

  EditLine* const editor = editor_.get();
  el_set(editor, EL_CLIENTDATA, this);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_HIST, history, history_.get());
  el_set(
      editor, EL_PROMPT, +[](EditLine* from) { return of(from).prompt_.c_str(); });
  // el_set() would make copies of the names, and never free them.
  el_wset(
      editor, EL_ADDFN, L"complete", L"Complete a name",
      +[](EditLine* from, wint_t /*key*/) { return of(from).complete(); });
  el_set(editor, EL_BIND, "^I", "complete", nullptr);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_source(editor, nullptr);
}

LineEditor::~LineEditor() {
  try {
    save_history();
  } catch (const std::exception& failure) {
    write_stderr(render(warning(Code::io, {}, "the history is not kept: {}", failure.what())));
  }
}

void LineEditor::save_history() {
  if (history_path_.empty()) return;
  std::filesystem::create_directories(std::filesystem::path(history_path_).parent_path());
  AtomicFile file(history_path_, 0600);
  std::FILE* stream = file.open_c_stream();
  HistEvent event;
  history(history_.get(), &event, H_SAVE_FP, stream);
  if (std::fclose(stream) != 0) throw_io_error("write", history_path_);
  file.commit();
}

std::optional<std::string> LineEditor::read(std::string prompt) {
  prompt_ = std::move(prompt);
  int length = 0;
  const char* line = el_gets(editor_.get(), &length);
  if (line == nullptr) return std::nullopt;
  HistEvent event;
  if (!trimmed(line).empty()) history(history_.get(), &event, H_ENTER, std::string(trimmed(line)).c_str());
  return line;
}

unsigned char LineEditor::complete() {
  const LineInfo* line = el_line(editor_.get());
  const std::string_view typed(line->buffer, line->cursor);
  std::size_t start = typed.size();
  while (start > 0 && is_in_name(typed[start - 1])) --start;
  if (const std::size_t blank = typed.find(' '); blank != std::string_view::npos && Shell::takes_path(typed)) {
    start = std::min(typed.find_first_not_of(' ', blank), typed.size());
  }
  const std::vector<std::string> words = shell_.completions(typed.substr(0, start), typed.substr(start));
  if (words.empty()) return CC_ERROR;

  std::string common(words.front().begin(), std::ranges::mismatch(words.front(), words.back()).in1);
  while (!common.empty() && is_continuation_byte(words.front()[common.size()])) common.pop_back();
  if (common.size() > typed.size() - start) {
    el_insertstr(editor_.get(), common.c_str() + (typed.size() - start));
    return CC_REFRESH;
  }
  if (words.size() == 1) return CC_NORM;
  std::string list = "\n";
  for (std::size_t i = 0; i < std::min(words.size(), max_listed); ++i) list += printable(words[i]) + "  ";
  if (words.size() > max_listed) list += formatted("and {} more", words.size() - max_listed);
  std::puts(list.c_str());
  return CC_REDISPLAY;
}

}  // namespace pleach::internal::repl
