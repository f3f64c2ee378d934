#include "codemod/job/findings.hpp"

#include <filesystem>

#include "codemod/job/listing.hpp"
#include "codemod/job/locator.hpp"
#include "support/render.hpp"
#include "support/utf8.hpp"

namespace pleach::internal::codemod {
namespace {

using Format = api::LintJob::Format;

/// Writes each byte that `must_escape` accepts as `%` and two hexadecimal digits.
template <typename Test>
std::string percent_encoded(std::string_view text, const Test& must_escape) {
  std::string encoded;
  for (const char c : text)
    encoded += must_escape(c) ? formatted("%{:02X}", static_cast<unsigned char>(c)) : std::string(1, c);
  return encoded;
}

std::string relative_path(const std::string& path) {
  const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
  return normal.is_absolute() ? normal.lexically_relative(std::filesystem::current_path()) : normal;
}

std::string uri_of(const std::string& path) {
  return percent_encoded(relative_path(path), [](char c) {
    return !is_letter(c) && !is_digit(c) && std::string_view("/-._~").find(c) == std::string_view::npos;
  });
}

/// In the text of a SARIF message, a single brace would start a placeholder.
std::string sarif_message(std::string_view text, JsonStrings& quoted) {
  std::string doubled;
  for (const char c : text) doubled.append(c == '{' || c == '}' ? 2 : 1, c);
  return formatted(R"({{"text":{}}})", quoted(utf8::made_valid(doubled)));
}

/// Returns the line on which a finding starts, with the finding underlined. Of a long line it shows only a part.
std::string underlined(std::string_view text, Range range, const Position& position) {
  constexpr std::size_t reach = 100;
  std::size_t first =
      std::max<std::size_t>(position.line_offset, range.begin - std::min<std::size_t>(range.begin, reach));
  while (first < range.begin && is_continuation_byte(text[first])) ++first;
  std::string_view rest = text.substr(range.begin, reach);
  rest = rest.substr(0, rest.find_first_of("\r\n"));
  while (!rest.empty() && range.begin + rest.size() < text.size() &&
         is_continuation_byte(text[range.begin + rest.size()]))
    rest.remove_suffix(1);
  const std::string before = printable(text.substr(first, range.begin - first));
  const std::string number = std::to_string(position.line);
  const std::size_t width = width_of(printable(rest.substr(0, range.size())));
  return formatted("  {} | {}{}\n  {:{}} | {:{}}^{}\n", number, before, printable(rest), "", number.size(), "",
                   width_of(before), std::string(std::max<std::size_t>(width, 1) - 1, '~'));
}

}  // namespace

std::string findings_text(Format format, std::span<const Report> findings, const Source& source,
                          std::size_t mark_size) {
  if (findings.empty()) return {};
  Locator locator(source->text, mark_size);
  JsonStrings quoted;
  const auto in_command = [](std::string_view text, std::string_view special) {
    return percent_encoded(text, [&](char c) { return special.find(c) != std::string_view::npos; });
  };
  const std::string path = format == Format::text     ? printable(source->path)
                           : format == Format::json   ? quoted(source->path)
                           : format == Format::github ? in_command(relative_path(source->path), "%\r\n:,")
                                                      : uri_of(source->path);
  std::string out;
  for (const auto& [rule, range, message, is_fixable] : findings) {
    const Position start = locator.at(range.begin);
    if (format == Format::text) {
      out += formatted("{}:{}:{}: {}: {} [{}]\n{}", path, start.line, start.column, rule->severity,
                       printable(on_one_line(message)), rule->name, underlined(source->text, range, start));
    } else if (format == Format::json) {
      out += formatted(R"({{"path":{},{},"rule":{},"severity":"{}","message":{},"fixable":{}}})"
                       "\n",
                       path, locator.as_json(range), quoted(rule->name), rule->severity,
                       quoted(utf8::made_valid(message)), is_fixable);
    } else if (format == Format::github) {
      out +=
          formatted("::{} file={},line={},col={},title={}::{}\n", rule->severity == "note" ? "notice" : rule->severity,
                    path, start.line, start.column, rule->name, in_command(message, "%\r\n"));
    } else {
      const Position end = locator.at(range.end);
      out += formatted(
          ",\n"
          R"({{"ruleId":{},"level":"{}","message":{},"locations":[{{"physicalLocation":{{"artifactLocation":)"
          R"({{"uri":"{}"}},"region":{{"startLine":{},"startColumn":{},"endLine":{},"endColumn":{}}}}}}}]}})",
          quoted(rule->name), rule->severity, sarif_message(message, quoted), path, start.line, start.column, end.line,
          end.column);
    }
  }
  return out;
}

std::string sarif_opening(const RulesByLanguage& rules) {
  JsonStrings quoted;
  std::map<std::string_view, const LintRule*> by_name;
  for (const auto& [table, modules] : rules) {
    for (const Rules& module : modules) {
      for (const LintRule& each : module.services.lint_rules) by_name.emplace(each.name, &each);
    }
  }
  std::string descriptors;
  for (const auto& [name, rule] : by_name) {
    descriptors += formatted(R"({}{{"id":{},"shortDescription":{},"defaultConfiguration":{{"level":"{}"}}}})",
                             descriptors.empty() ? "\n" : ",\n", quoted(name),
                             sarif_message(rule->written_message, quoted), rule->severity);
  }
  return formatted(R"({{"version":"2.1.0","runs":[{{"tool":{{"driver":{{"name":"pleach","rules":[{}]}}}},)"
                   R"("columnKind":"unicodeCodePoints","results":[)",
                   descriptors);
}

std::string sarif_closing(const Summary& summary) {
  JsonStrings quoted;
  std::string notifications;
  for (const auto& [path, reason, is_error, is_limit] : summary.skipped) {
    if (!is_error) continue;
    notifications += formatted(R"({}{{"level":"error","message":{}}})", notifications.empty() ? "" : ",",
                               sarif_message(formatted("skipped {}: {}", path, reason), quoted));
  }
  return formatted(R"(],"invocations":[{{"executionSuccessful":{},"toolExecutionNotifications":[{}]}}]}}]}})"
                   "\n",
                   notifications.empty(), notifications);
}

}  // namespace pleach::internal::codemod
