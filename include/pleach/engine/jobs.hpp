// From files to files, which is what the commands `reduce`, `run`, `tram`, `test`, `check` and `convert` do.
//
// No term outlives a job. So native code can take over in the middle of one, and a result goes to its file without
// being copied. A file appears whole or not at all, and "-" is standard input or output.
#pragma once

#include "api.hpp"

namespace pleach::api {

/// Reports on the rules as they are written, for a ReduceJob or a RunJob. A rule is a name, LINE or FILE:LINE.
struct WatchOptions {
  std::optional<std::vector<std::string>> trace = {};  // Shows these rules as they fire, or all if it lists none.
  std::vector<std::string> explained = {};             // Shows the nearest misses of these.
  bool profile = false;
  std::optional<std::string> page = {};  // The path of a page that steps through the rewrites.

  /// Gets whole lines, which otherwise go to stderr.
  std::function<void(std::string_view)> on_text = {};
};

struct JobOptions {
  ContextOptions context = {};
  std::function<void(const Message&)> on_warning = {};

  /// Called at the end of a job that got as far as running, however it ended. It must not throw.
  std::function<void(const Statistics&)> on_end = {};

  WatchOptions watch = {};

  /// When the time limit began to count, if that was before the job: before its program was loaded, say.
  std::optional<std::chrono::steady_clock::time_point> start = {};
};

/// Writes normal forms, one a line. Without terms or input, those of the terms under a REC file's EVAL.
struct ReduceJob {
  std::vector<std::string> terms = {};  // In the language of the rules, and checked against their signature.
  std::optional<std::string> input = {};
  std::string output = "-";
  bool as_rules = false;  // Writes a result `rl(left,right,...)` as the Tram rules that it stands for.
};

/// Writes the result of a strategy. Without input, it gets the list of the program's name and the arguments.
struct RunJob {
  std::string strategy = "main";
  std::optional<std::string> input = {};
  std::string output = "-";
  std::optional<Format> from = {};  // Without these, the names of the files decide.
  std::optional<Format> to = {};
  std::vector<std::string> arguments = {};
  std::string name = {};  // If empty, the program's path.

  /// Sorts of the program's signature, such as `List(Exp)`, that the input and the result must have.
  std::optional<std::string> input_sort = {};
  std::optional<std::string> output_sort = {};
};

/// Carries out the flags of TRAM.1 from left to right. It prints on standard output.
struct TramJob {
  std::vector<std::string> flags = {};
  ProgramOptions program = {};  // For the programs that the flags load.
};

/// Finds the mistakes in rewrite rules or a Stratego module, which need not be a whole program.
struct CheckJob {
  std::string path = {};
  std::vector<std::string> include_folders = {};
  bool is_syntax_only = false;  // Only parses a Stratego module, and reads no imports.
};

/// Writes a term in another format.
struct ConvertJob {
  std::string input = "-";
  std::string output = "-";
  std::optional<Format> from = {};  // Without these, the names of the files decide.
  std::optional<Format> to = {};

  struct Cost {
    Seconds reading;
    Seconds writing;
    std::size_t memory;
  };
};

/// Runs the tests that stand in the comments of a file. The limits of its options hold for each test.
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
    std::vector<Rule> rules = {};  // If they were counted: those of the file and of what it imports.
  };

  std::string path = {};
  ProgramOptions program = {};
  bool counts_rules = false;
  std::function<void(const Result&)> on_result = {};
};

// These throw Error.
void perform(const Program& program, const ReduceJob& job, const JobOptions& options = {});
void perform(const Program& program, const RunJob& job, const JobOptions& options = {});
void perform(const TramJob& job, const JobOptions& options = {});
TestJob::Summary perform(const TestJob& job, const JobOptions& options = {});
/// Gives the warnings.
std::vector<Message> perform(const CheckJob& job);
/// What `on_writing` throws, between blocks of output, stops the job.
ConvertJob::Cost perform(const ConvertJob& job, const std::function<void()>& on_writing = {});

}  // namespace pleach::api
