#include "cli/flags.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <deque>
#include <filesystem>
#include <sstream>

#include "cli/manual/manual.hpp"
#include "platform/file.hpp"

namespace pleach::internal::cli {
namespace {

/// Joins words as "a, b or c".
std::string one_of(const std::vector<std::string_view>& words) {
  std::string list(words[0]);
  for (std::size_t i = 1; i < words.size(); ++i)
    list += formatted("{}{}", i + 1 < words.size() ? ", " : " or ", words[i]);
  return list;
}

/// CLI11 splits an operand such as `[1,2]` into its elements, and gives `++` a special meaning. Prefixing each operand
/// with this character prevents both.
constexpr char operand_mark = ' ';

/// Whether `word` is a flag: one or two dashes, and then a letter. So `-$x` and `-1` are operands.
bool is_flag(std::string_view word) {
  const std::size_t dashes = word.find_first_not_of('-');
  return (dashes == 1 || dashes == 2) && std::isalpha(static_cast<unsigned char>(word[dashes])) != 0;
}

bool takes_value(const CLI::App& app, const std::string& flag) {
  const CLI::Option* option = app.get_option_no_throw(flag);
  return option != nullptr && option->get_items_expected_max() > 0;
}

/// Whether the flag `word` takes the next word as its value. In a group such as `-wj`, only the last letter can.
bool awaits_value(const CLI::App& app, const std::string& word) {
  if (word.starts_with("--")) return takes_value(app, word);
  const auto first = std::find_if(word.begin() + 1, word.end(), [&](char c) { return takes_value(app, {'-', c}); });
  return first == word.end() - 1;
}

/// Whether the value of `flag` may be left out, and the word `next` is no value but a flag or a path.
bool goes_without_value(const CLI::App& app, const std::string& flag, const std::string& next) {
  const CLI::Option* option = app.get_option_no_throw(flag);
  std::error_code ignored;
  return option != nullptr && option->get_type_size_min() == 0 &&
         (is_flag(next) || next == "--" || std::filesystem::exists(next, ignored));
}

/// Returns the words `typed` after `command`, rewritten so that CLI11 does not reinterpret any of them. With
/// `marks_operands`, each operand gets the prefix `operand_mark`.
std::vector<std::string> protect(const CLI::App& command, bool marks_operands, std::span<char*> typed) {
  std::vector<std::string> words;
  bool has_flags = true;
  for (auto next = typed.begin(); next != typed.end();) {
    const std::string word = *next++;
    if (has_flags && word == "--") {
      has_flags = false;
      if (!marks_operands) words.push_back(word);
    } else if (!has_flags || !is_flag(word)) {
      words.push_back(marks_operands ? operand_mark + word : word);
    } else if (word.starts_with("--") && word.ends_with('=') && takes_value(command, word.substr(0, word.size() - 1))) {
      // `--flag=` has an empty value, but CLI11 would take the next word as the value.
      words.insert(words.end(), {word.substr(0, word.size() - 1), ""});
    } else {
      words.push_back(word);
      if (!awaits_value(command, word) || next == typed.end()) continue;
      words.emplace_back(goes_without_value(command, word, *next) ? "" : *next++);
    }
  }
  return words;
}

}  // namespace

Flag Flag::required() const { return Flag(option_->required()); }
Flag Flag::only_once() const { return Flag(option_->multi_option_policy(CLI::MultiOptionPolicy::Throw)); }
Flag Flag::split_at_commas() const { return Flag(option_->delimiter(',')); }
Flag Flag::needs(Flag other) const { return Flag(option_->needs(other.option_)); }
Flag Flag::excludes(Flag other) const { return Flag(option_->excludes(other.option_)); }
bool Flag::was_given() const { return !option_->empty(); }

Flag Flags::value(const std::string& name, const std::string& kind, const std::string& help, Handler handler) {
  const auto each = [handler = std::move(handler)](const CLI::results_t& values) {
    std::ranges::for_each(values, handler);
    return true;
  };
  return Flag(app_.add_option(name, each, help)->type_name(kind)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll));
}

Flag Flags::optional_value(const std::string& name, const std::string& kind, const std::string& help, Handler handler) {
  const Flag flag = value(name, kind, help, std::move(handler));
  flag.option_->type_size(0, 1);
  return flag;
}

Flag Flags::choice(const std::string& name, const std::string& kind, const std::string& help,
                   const std::vector<std::string_view>& choices, std::function<void(std::size_t)> handler) {
  const Flag flag = value(name, kind, help, [name, choices, handler = std::move(handler)](const std::string& given) {
    handler(choose(name, given, choices));
  });
  offer(flag, choices);
  return flag;
}

Flag Flags::text(const std::string& name, const std::string& kind, const std::string& help, std::string& target) {
  return Flag(app_.add_option(name, target, help)->type_name(kind));
}

Flag Flags::toggle(const std::string& name, const std::string& help, bool& target) {
  return Flag(app_.add_flag(name, target, help));
}

Flag Flags::toggle(const std::string& name, const std::string& help, std::function<void()> handler) {
  return Flag(app_.add_flag_callback(name, std::move(handler), help));
}

Flag Flags::operand(const std::string& name, const std::string& help, std::string& target) {
  takes_operands_ = true;
  const auto take = [&target](const std::string& marked) { target = marked.substr(1); };
  return Flag(app_.add_option_function<std::string>(name, take, help)->type_name(""));
}

Flag Flags::operands(const std::string& name, const std::string& help, std::vector<std::string>& target) {
  takes_operands_ = true;
  const auto take = [&target](const std::vector<std::string>& marked) {
    for (const std::string& each : marked) target.push_back(each.substr(1));
  };
  return Flag(app_.add_option_function<std::vector<std::string>>(name, take, help)->type_name(""));
}

void Flags::keep_others(std::vector<std::string>& target) {
  app_.allow_extras();
  after_parsing([&app = app_, &target] { target = app.remaining(); });
}

void Flags::footer(const std::string& text) { app_.footer(text); }

struct Parser {
  /// Parses the command line with `app`. Returns false if it has printed the help. `named` holds the flags of the
  /// command that was typed, or is null.
  static bool parse(CLI::App& app, const Flags* named, int argc, char** argv) {
    if (named != nullptr && named->after_dashes_ != nullptr) {
      char** const mark = std::find(argv, argv + argc, std::string_view("--"));
      if (mark != argv + argc) named->after_dashes_->assign(mark + 1, argv + argc);
      argc = static_cast<int>(mark - argv);
    }
    const int first = named == nullptr ? argc : &named->app_ == &app ? 1 : 2;
    std::vector<std::string> words(argv + std::min(argc, 1), argv + first);
    if (named != nullptr) {
      std::ranges::move(protect(named->app_, named->takes_operands_, {argv + first, argv + argc}),
                        std::back_inserter(words));
    }
    try {
      app.parse(std::vector(words.rbegin(), words.rend()));
      return true;
    } catch (const CLI::Success& request) {
      std::ostringstream text;
      app.exit(request, text);
      write_file("-", text.str());
      return false;
    } catch (const CLI::ParseError& mistake) {
      const auto chosen = app.get_subcommands();
      std::string cause = mistake.what();
      // A message about surplus operands quotes them, so `operand_mark` is taken off again.
      for (std::size_t at = 0; (at = cause.find(std::string{' ', operand_mark}, at)) != std::string::npos; ++at)
        cause.erase(at, 1);
      const std::string command = chosen.empty() ? "" : " " + chosen[0]->get_name();
      throw Error(error(Code::usage, {}, "{}", cause).help(formatted("see `{}{} --help`", app.get_name(), command)));
    }
  }

  static bool finish(const Flags& flags) {
    if (!flags.app_.parsed()) return false;
    for (const std::function<void()>& action : flags.after_parsing_) action();
    return true;
  }

  static manual::Topic topic_of(const Flags& flags) {
    const CLI::App& app = flags.app_;
    manual::Topic topic{app.get_name(), app.get_description(), app.get_footer()};
    for (const CLI::Option* each : app.get_options()) {
      if (each->get_positional()) {
        topic.operands.push_back(
            {each->get_name(), each->get_description(), each->get_required(), each->get_items_expected_max() > 1});
        continue;
      }
      manual::Option& option = topic.options.emplace_back(manual::Option{.help = each->get_description()});
      for (const std::string& name : each->get_snames()) option.spellings.push_back("-" + name);
      for (const std::string& name : each->get_lnames()) option.spellings.push_back("--" + name);
      if (each->get_items_expected_max() > 0) option.kind = each->get_type_name();
      if (const auto choices = flags.choices_.find(each); choices != flags.choices_.end())
        option.choices = choices->second;
    }
    return topic;
  }
};

Action parse_command_line(std::span<const Command> commands, int argc, char** argv) {
  CLI::App app("A toolkit for term rewriting and program transformation.", "pleach");
  app.set_version_flag("--version", "pleach " PLEACH_VERSION);
  app.require_subcommand(0, 1);
  Flags own(app);
  std::string (*generate)(const manual::Outline&) = nullptr;
  own.choice("--generate", "KIND", "Print the man page (man), or the completions for bash, zsh or fish",
             {"man", "bash", "zsh", "fish"}, [&](std::size_t kind) {
               generate = std::array{manual::man_page, manual::bash_completion, manual::zsh_completion,
                                     manual::fish_completion}[kind];
             });
  std::deque<Flags> flags;
  std::vector<Action> actions;
  std::vector<std::string_view> names;
  const Flags* named = nullptr;
  // Only the chosen command is declared, since declaring all would take as long as a small job does.
  if (const auto chosen = std::ranges::find(commands, std::string_view(argc > 1 ? argv[1] : ""), &Command::name);
      chosen != commands.end()) {
    commands = {chosen, 1};
  }
  for (const Command& command : commands) {
    flags.emplace_back(*app.add_subcommand(std::string(command.name), std::string(command.summary)));
    actions.push_back(command.declare(flags.back()));
    names.push_back(command.name);
    if (argc > 1 && argv[1] == command.name) named = &flags.back();
  }
  // This is set after the commands are added, or CLI11 would copy it to each of them.
  own.footer(
      "`pleach COMMAND --help` lists the flags of a command.\n\nExample:\n  pleach reduce examples/queens.rec --stats");
  if (!Parser::parse(app, named, argc, argv)) return {};
  if (named == nullptr && !app.get_subcommands().empty())
    throw Error(error(Code::usage, {}, "the command must be the first word").help("see `pleach --help`"));
  if (generate != nullptr) {
    manual::Outline outline{PLEACH_VERSION, Parser::topic_of(own)};
    for (const Flags& each : flags) outline.commands.push_back(Parser::topic_of(each));
    return [text = generate(outline)](Console& /*unused*/) { write_file("-", text); };
  }
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (Parser::finish(flags[i])) return actions[i];
  }
  throw Error(error(Code::usage, {}, "expected a command: {}", one_of(names)).help("see `pleach --help`"));
}

bool parse_flags(const std::string& summary, const std::function<void(Flags&)>& declare, int argc, char** argv) {
  CLI::App app(summary, argc > 0 ? argv[0] : "");
  Flags flags(app);
  declare(flags);
  return Parser::parse(app, &flags, argc, argv) && Parser::finish(flags);
}

std::size_t choose(std::string_view flag, std::string_view value, const std::vector<std::string_view>& choices) {
  const auto found = std::ranges::find(choices, value);
  if (found == choices.end()) throw bad_value(flag, value, one_of(choices));
  return static_cast<std::size_t>(found - choices.begin());
}

Error bad_value(std::string_view flag, std::string_view value, std::string_view wanted) {
  return Error(error(Code::usage, {}, "{} takes {}, not `{}`", flag, wanted, value));
}

}  // namespace pleach::internal::cli
