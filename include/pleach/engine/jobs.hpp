// Jobs read files and write files. The commands `reduce`, `run`, `tram`, `test`, `check`, `compile` and `convert` each
// run one.
//
// No term outlives a job. So a result is written without being copied. An output file appears whole or not at all. The
// path "-" means standard input or output.
#pragma once

#include "api.hpp"

namespace pleach::api {

/// Asks a ReduceJob or a RunJob for reports on what its rules do. A rule is given as a name, LINE or FILE:LINE.
struct WatchOptions {
  std::optional<std::vector<std::string>> trace = {};  // Shows these rules as they fire; if empty, all rules.
  std::vector<std::string> explained = {};             // Shows where these rules came nearest to firing.
  bool profile = false;
  std::optional<std::string> page = {};  // The path of a page that steps through the rewrites.

  /// Receives the reports, in whole lines. The default writes them to stderr.
  std::function<void(std::string_view)> on_text = {};
};

struct JobOptions {
  ContextOptions context = {};
  std::function<void(const Message&)> on_warning = {};

  /// Called when a job ends, even with an error, provided that its rules began to run. It must not throw.
  std::function<void(const Statistics&)> on_end = {};

  WatchOptions watch = {};

  /// When the time limit begins to count. Set it to include earlier work, such as loading the program.
  std::optional<std::chrono::steady_clock::time_point> start = {};
};

/// Reduces terms and writes their normal forms, one per line. With no `terms` or `input`, it reduces the terms under a
/// REC file's EVAL.
struct ReduceJob {
  std::vector<std::string> terms = {};  // In the language of the rules, and checked against their signature.
  std::optional<std::string> input = {};
  std::string output = "-";
  bool as_rules = false;  // Writes a result `rl(left,right,...)` as the Tram rules that it stands for.
};

/// Applies a strategy and writes its result. With no `input`, the strategy gets the list of `name` and `arguments`.
struct RunJob {
  std::string strategy = "main";
  std::optional<std::string> input = {};
  std::string output = "-";
  // By default, the extension of each file decides its format. If the program has a grammar, its input is `source`.
  std::optional<Format> from = {};
  std::optional<Format> to = {};
  std::vector<std::string> arguments = {};
  std::string name = {};  // If empty, the program's path.

  /// Sorts of the program's signature, such as `List(Exp)`, that the input and the result must have.
  std::optional<std::string> input_sort = {};
  std::optional<std::string> output_sort = {};
};

/// Carries out the command-line flags of the TRAM.1 interpreter, from left to right. It prints on standard output.
struct TramJob {
  std::vector<std::string> flags = {};
  ProgramOptions program = {};  // For the programs that the flags load.
};

/// Finds the mistakes in rewrite rules, an SDF3 grammar, or a Stratego module, which need not be a whole program.
struct CheckJob {
  std::string path = {};
  std::vector<std::string> include_folders = {};
  bool is_syntax_only = false;  // Only parses a Stratego module, and reads no imports.
  Order order = Order::textual;
  std::string grammar = {};  // For a Stratego module; see ProgramOptions.
};

/// Makes an executable that needs neither pleach nor a compiler, or writes the C++ or the IR for one. A Stratego
/// program must have been loaded with exactly one name in ProgramOptions::strategies, unless the product is `ir`.
struct CompileJob {
  enum class Product : std::uint8_t { executable, cpp, ir };

  std::string output = {};
  Product product = Product::executable;

  /// Called often while the C++ compiler runs. An exception from it stops the job.
  std::function<void(const Progress&)> on_progress = {};

  /// Called if the program is so large that the executable leaves a part of it to the VM, with the number of functions
  /// that are compiled and the number of all.
  std::function<void(std::size_t compiled, std::size_t functions)> on_partial_code = {};
};

/// Writes a term in another format.
struct ConvertJob {
  std::string input = "-";
  std::string output = "-";
  std::optional<Format> from = {};  // By default, the extension of each file decides its format.
  std::optional<Format> to = {};

  struct Cost {
    Seconds reading;
    Seconds writing;
    std::size_t memory;
  };
};

/// Runs the tests in the comments of a file. The limits of its options apply to each test.
struct TestJob {
  struct Result {
    std::size_t line;
    std::string text;
    std::string fault;  // Lines that show what was expected and what was given. Empty if the test passed.
  };

  struct Rule {
    std::string name;
    std::string path;
    std::size_t line;
    std::size_t column;
    std::uint64_t tries = 0;
    std::uint64_t hits = 0;
  };

  struct Summary {
    std::size_t passed = 0;
    std::size_t failed = 0;
    std::vector<Rule> rules = {};  // With `counts_rules`: the rules of the file and of its imports.
  };

  std::string path = {};
  ProgramOptions program = {};
  bool counts_rules = false;
  std::function<void(const Result&)> on_result = {};
};

// Each perform() carries out its job, and throws Error on failure.
void perform(const Program& program, const ReduceJob& job, const JobOptions& options = {});
void perform(const Program& program, const RunJob& job, const JobOptions& options = {});
void perform(const Program& program, const CompileJob& job);
void perform(const TramJob& job, const JobOptions& options = {});
TestJob::Summary perform(const TestJob& job, const JobOptions& options = {});
/// Checks the file, and returns its warnings. Throws Error if it has errors.
std::vector<Message> perform(const CheckJob& job);
/// Converts the file. `on_writing` is called between blocks of output, and an exception from it stops the job.
ConvertJob::Cost perform(const ConvertJob& job, const std::function<void()>& on_writing = {});

}  // namespace pleach::api
