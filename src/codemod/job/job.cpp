#include "codemod/job/job.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "codemod/job/diff.hpp"
#include "codemod/job/listing.hpp"
#include "codemod/job/worker.hpp"
#include "engines/native/native_code.hpp"

namespace pleach::internal::codemod {
namespace {

using namespace std::chrono_literals;

/// Hands files to workers, and their outcomes to the thread that reports, in order.
class Queue {
 public:
  explicit Queue(std::size_t size) : outcomes_(size) {}

  /// Nothing when there is no more to do. It waits while too much output is held up behind a slow file.
  std::optional<std::size_t> take_file() {
    constexpr std::size_t max_held = std::size_t{32} << 20;
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return held_ < max_held || is_called_off; });
    return next_ < outcomes_.size() && !is_called_off ? std::optional(next_++) : std::nullopt;
  }

  void put(std::size_t index, Outcome outcome) {
    const std::scoped_lock lock(mutex_);
    held_ += size_of(outcome);
    outcomes_[index] = std::make_unique<Outcome>(std::move(outcome));
    // The reporting thread comes by often enough, and waking it for each file would cost more than most files do.
    if (++done_ == outcomes_.size()) is_finished_.notify_one();
  }

  /// Null if it is not there after a short wait.
  std::unique_ptr<Outcome> take_outcome(std::size_t index) {
    std::unique_lock lock(mutex_);
    if (!outcomes_[index]) is_finished_.wait_for(lock, 25ms);
    if (outcomes_[index]) held_ -= size_of(*outcomes_[index]);
    has_room_.notify_all();
    return std::move(outcomes_[index]);
  }

  void call_off() {
    const std::scoped_lock lock(mutex_);
    is_called_off = true;
    has_room_.notify_all();
  }

  [[nodiscard]] std::size_t done() const { return done_; }

  std::atomic<bool> is_called_off = false;

 private:
  /// A message about a site holds the text of its file.
  static std::size_t size_of(const Outcome& outcome) {
    return outcome.output.size() + (outcome.left_sites.empty() ? 0 : outcome.left_sites[0].span.file->text.size());
  }

  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable is_finished_;
  std::vector<std::unique_ptr<Outcome>> outcomes_;
  std::size_t next_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::size_t held_ = 0;
};

class Foreman {
 public:
  Foreman(const Job& job, const Audience& audience) : job_(job), audience_(audience) {}

  Summary run() && {
    if (job_.reads_stdin) {
      files_.push_back({"-", job_.selection.language, true});
    } else {
      files_ = select_files(
          job_.selection, [&] { audience_.on_progress(0, 0, false); }, audience_.on_message);
    }
    compile();
    if (job_.reads_stdin) read_stdin();
    if (job_.settings.engine == EngineChoice::automatic) load_cached_code();
    while (job_.settings.engine == EngineChoice::native && advance_native_code(true)) {
      audience_.on_progress(0, files_.size(), true);
      std::this_thread::sleep_for(2ms);
    }
    work();
    write_pending();
    for (const auto& [table, program] : programs_) {
      if (!program.shared) continue;
      summary_.statistics.running += Seconds(program.shared->seconds);
      const std::string_view engine = program.shared->code == nullptr ? "vm"
                                      : program.began_on_vm           ? "vm, then native"
                                                                      : "native";
      if (summary_.statistics.engine.size() < engine.size()) summary_.statistics.engine = engine;
    }
    return std::move(summary_);
  }

 private:
  struct Compiled {
    std::unique_ptr<SharedRules> shared;  // Null if the rules are not for this language.
    std::vector<Diagnostic> messages;
    std::unique_ptr<native::NativeCode> native;
    bool began_on_vm = false;
  };

  /// Folders hold files of many languages, and rules are written for few. So rules are refused only if they do not fit
  /// a file that is named, or fit no file at all.
  void compile() {
    std::map<const Table*, std::size_t> counts;
    const Table* refused = nullptr;
    if (job_.selection.language != nullptr && !fits(*job_.selection.language)) refused = job_.selection.language;
    for (SourcePath& file : files_) {
      if (file.trouble || refused != nullptr) continue;
      ++counts[file.language];
      if (fits(*file.language)) continue;
      if (file.is_named) refused = file.language;
      const Diagnostic& first = programs_[file.language].messages.at(0);
      file.trouble = warning(first.code, {}, "the rules are not for {}: {}", file.language->name, first.message);
    }
    if (refused == nullptr && !counts.empty() &&
        std::ranges::none_of(counts, [&](const auto& each) { return fits(*each.first); })) {
      refused = std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
    }
    Diagnostics shown(audience_.on_message);
    for (const auto& [table, program] : programs_) {
      if (refused != nullptr ? table != refused : !program.shared) continue;
      for (const Diagnostic& message : program.messages) shown.report(message);
    }
    if (refused != nullptr) throw Rejected();
  }

  bool fits(const Table& table) {
    const auto [entry, is_new] = programs_.try_emplace(&table);
    Compiled& program = entry->second;
    if (!is_new) return program.shared != nullptr;
    Diagnostics diagnostics([&](const Diagnostic& each) { program.messages.push_back(each); });
    try {
      program.shared = std::make_unique<SharedRules>(job_.rules, language_of(table), diagnostics);
    } catch (const Rejected&) {
      return false;
    }
    return true;
  }

  void read_stdin() {
    try {
      input_.emplace("-");
    } catch (const Error& failure) {
      files_[0].trouble = failure.diagnostic();
    }
  }

  void load_cached_code() {
    for (auto& [table, program] : programs_) {
      if (!program.shared) continue;
      try {
        program.native = std::make_unique<native::NativeCode>(program.shared->rules.module);
      } catch (const Error&) {
        return;  // There is no compiler, and the VM gives the same result.
      }
      program.shared->code = program.native->module();
    }
  }

  /// Left to itself, pleach compiles native code only for rules that have run about as long as compiling takes.
  /// Gives whether a compiler is at work.
  bool advance_native_code(bool is_asked_for) {
    constexpr double compile_after = 1;
    bool is_compiling = false;
    for (auto& [table, program] : programs_) {
      SharedRules* shared = program.shared.get();
      if (shared == nullptr || shared->code != nullptr || (!is_asked_for && shared->seconds < compile_after)) continue;
      program.began_on_vm = !is_asked_for;
      if (!program.native) program.native = std::make_unique<native::NativeCode>(shared->rules.module);
      if (program.native->module() == nullptr) program.native->advance();
      shared->code = program.native->module();
      is_compiling |= shared->code == nullptr;
    }
    return is_compiling;
  }

  void work() {
    Queue queue(files_.size());
    std::vector<std::jthread> threads;
    const std::unique_ptr<Queue, void (*)(Queue*)> stopper(&queue, [](Queue* each) { each->call_off(); });
    for (std::size_t i = 0; i < std::min<std::size_t>(job_.threads, files_.size()); ++i) {
      threads.emplace_back([&] {
        Worker worker(job_, queue.is_called_off);
        while (const std::optional<std::size_t> index = queue.take_file()) {
          const SourcePath& file = files_[*index];
          queue.put(*index, file.trouble ? Outcome{.trouble = file.trouble}
                                         : worker.process(file, input_, *programs_.at(file.language).shared));
        }
      });
    }
    bool may_compile = job_.settings.engine == EngineChoice::automatic;
    for (std::size_t index = 0; index < files_.size();) {
      bool is_compiling = false;
      try {
        is_compiling = may_compile && advance_native_code(false);
      } catch (const Error&) {
        // Nobody asked for native code, and the VM gives the same result.
        may_compile = false;
      }
      audience_.on_progress(queue.done(), files_.size(), is_compiling);
      std::unique_ptr<Outcome> outcome = queue.take_outcome(index);
      if (!outcome) continue;
      if (outcome->pending) {
        pending_.emplace_back(&files_[index++], std::move(outcome));
      } else {
        report(files_[index++], *outcome);
      }
    }
  }

  void write_pending() {
    for (auto& [file, outcome] : pending_) {
      audience_.on_progress(files_.size(), files_.size(), false);
      try {
        outcome->pending->file.replace(outcome->pending->text);
      } catch (const Error& failure) {
        *outcome = {.was_parsed = true, .trouble = failure.diagnostic()};
      } catch (const std::system_error& failure) {
        *outcome = {.was_parsed = true, .trouble = error(Code::io, {}, "{}", failure.what())};
      }
      report(*file, *outcome);
    }
  }

  void report(const SourcePath& file, Outcome& outcome) {
    ++summary_.files;
    summary_.parsed += outcome.was_parsed ? 1 : 0;
    summary_.affected += outcome.is_affected ? 1 : 0;
    const bool has_diff = outcome.is_affected && !job_.rules.purpose.is_search && !job_.writes && !job_.is_json;
    if (has_diff && name_in_diff(file.path).is_outside) ++summary_.outside;
    summary_.matches += outcome.matches;
    summary_.statistics.memory = std::max(summary_.statistics.memory, outcome.memory);
    if (!outcome.error_output.empty()) audience_.on_error_output(outcome.error_output);
    if (!outcome.output.empty()) audience_.on_output(outcome.output);
    if (outcome.syntax_error) summary_.syntax_errors.push_back(std::move(*outcome.syntax_error));
    summary_.left_sites += outcome.left_sites.size();
    for (const Diagnostic& site : outcome.left_sites) audience_.on_message(site);
    if (!outcome.trouble) return;
    const std::string path = job_.reads_stdin ? "<stdin>" : file.path;
    Diagnostic& why = *outcome.trouble;
    if (job_.is_json) audience_.on_output(trouble_as_json(path, why));
    if (why.severity == Severity::error) {
      const bool names_file =
          (why.span.file && why.span.file->path == path) || why.message.find('`' + path + '`') != std::string::npos;
      audience_.on_message(names_file ? why : Diagnostic(why).note(formatted("in `{}`", path)));
    }
    why.span = {};  // It holds the whole file.
    summary_.skipped.push_back({path, std::move(why)});
  }

  const Job& job_;
  const Audience& audience_;
  std::vector<SourcePath> files_;
  std::optional<SourceText> input_;
  std::vector<std::pair<const SourcePath*, std::unique_ptr<Outcome>>> pending_;
  std::map<const Table*, Compiled> programs_;
  Summary summary_;
};

}  // namespace

Summary perform(const Job& job, const Audience& audience) { return Foreman(job, audience).run(); }

}  // namespace pleach::internal::codemod
