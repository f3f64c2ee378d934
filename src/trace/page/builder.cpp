#include "trace/page/builder.hpp"

#include <stdexcept>

#include "support/format.hpp"
#include "trace/page/template.hpp"
#include "trace/page/terms.hpp"

namespace pleach::internal::trace {
namespace page {
namespace {

constexpr std::size_t max_line_characters = 1000;
constexpr std::size_t max_lines = 200;

// A row of the table `moments` starts with the number of the rule that fired, or with one of these for an event that is
// not a rewrite step. assets/terms.js has the same values.
constexpr std::int64_t start_of_term = -1;
constexpr std::int64_t end_of_term = -2;
constexpr std::int64_t failure_of_run = -3;

std::string printable_lines(std::string_view text) {
  std::string lines;
  for (std::size_t count = 0; !text.empty(); ++count) {
    if (count > 0) lines += '\n';
    if (count == max_lines) return lines + "…";
    const std::size_t size = std::min(text.find_first_of("\r\n"), text.size());
    std::string line;
    for (const char c : text.substr(0, size)) line += c == '\t' ? "    " : std::string_view(&c, 1);
    lines += picture::printable(line, max_line_characters);
    text.remove_prefix(std::min(size + (text.substr(size).starts_with("\r\n") ? 2 : 1), text.size()));
  }
  return lines;
}

std::string script_lines(std::string_view text) { return script_string(printable_lines(text)); }

std::string script_failure(const std::optional<PageBuilder::Failure>& failure) {
  if (!failure) return "null";
  return formatted(R"({{"message":{},"place":{},"details":{}}})", script_lines(failure->message),
                   script_lines(failure->place), script_lines(failure->details));
}

}  // namespace
}  // namespace page

/// A *moment* is a state that the page can show: a step, the start or end of an outermost term, or a failure. A *frame*
/// is a term opened by enter(). A frame or a rule gets its table row, numbered from 1, when a moment first refers to
/// it.
class PageBuilder::Record {
 public:
  explicit Record(std::string_view title) : title_(title) {}

  [[nodiscard]] bool is_full() const { return !limit_.empty(); }
  void hold(Heap* heap) { terms_.hold(heap); }

  RuleId add_rule(std::array<std::string, 3> texts) {
    rules_.push_back({std::move(texts)});
    return static_cast<RuleId>(rules_.size() - 1);
  }

  void enter(Word term, const SymbolTable& symbols, std::string_view caption) {
    if_room([&] {
      open_.push_back({{terms_, terms_.add(term, symbols)}, std::string(caption)});
      if (open_.size() == 1) add_moment(page::start_of_term, open_[0].cursor.focus());
    });
  }

  void leave() {
    if_room([&] {
      page::Cursor& cursor = innermost();
      if (open_.size() == 1) {
        cursor.go_to({});
        add_moment(page::end_of_term, cursor.focus());
      }
      open_.pop_back();
    });
  }

  void replace(std::optional<RuleId> rule, Path path, Word result, const SymbolTable& symbols) {
    if (rule && steps_ == max_steps && !is_full()) limit_ = formatted("{},000 steps", max_steps / 1000);
    if_room([&] {
      page::Cursor& cursor = innermost();
      cursor.go_to(path);
      const page::NodeId node = terms_.add(result, symbols);
      if (rule) {
        add_moment(row_of(rules_.at(*rule)), node);
        ++steps_;
      }
      cursor.replace(node);
    });
  }

  void discard(std::uint64_t first, std::string_view cause) {
    if (first > steps_) return;
    while (!discards_.empty() && discards_.back().first >= first) discards_.pop_back();
    const auto [known, is_new] = cause_numbers_.try_emplace(std::string(cause), causes_.size());
    if (is_new) causes_.push_back(page::script_lines(cause));
    discards_.push_back({first, steps_, known->second});
  }

  void fail_at(Path path) {
    if_room([&] {
      innermost().go_to(path);
      add_moment(page::failure_of_run, innermost().focus());
    });
  }

  void write(Output& output, const std::optional<Failure>& failure) {
    using namespace page;
    while (!failure && !open_.empty() && !is_full()) leave();
    const std::size_t mark = html_template.find(tables_mark);
    output.put(html_template.substr(0, mark));
    output.put('{');
    data_.write(output);
    std::vector<std::string> discards;
    for (const auto& [first, last, cause] : discards_) discards.push_back(formatted("{},{},{}", first, last, cause));
    output.put(formatted(R"("discards":[{}],"causes":[{}],)", joined(discards, ","), joined(causes_, ",")));
    output.put(formatted(R"("title":{},"failure":{},"limit":{}}})", script_lines(title_), script_failure(failure),
                         script_string(limit_)));
    output.put(html_template.substr(mark + tables_mark.size()));
  }

 private:
  using Table = page::Table;

  struct Rule {
    std::array<std::string, 3> texts;
    page::RowId row = 0;
  };

  struct Frame {
    page::Cursor cursor;
    std::string caption;
    page::RowId row = 0;
  };

  struct Discard {
    std::uint64_t first;
    std::uint64_t last;
    std::size_t cause;
  };

  /// Runs `work` unless the page is full, and marks the page as full if `work` runs out of room.
  void if_room(const auto& work) {
    if (is_full()) return;
    try {
      work();
    } catch (const page::PageIsFull&) {
      limit_ = byte_size(max_bytes);
    }
  }

  page::Cursor& innermost() {
    if (open_.empty()) throw std::out_of_range("a trace has no open term");
    return open_.back().cursor;
  }

  page::RowId row_of(Rule& rule) {
    if (rule.row != 0) return rule.row;
    for (const std::string& text : rule.texts) data_.add(Table::rules, page::printable_lines(text));
    return rule.row = ++rule_rows_;
  }

  /// Returns the row in the table `frames` of the innermost term opened by enter(). First adds a row for each open term
  /// that has none.
  page::RowId innermost_row() {
    std::size_t next = open_.size();
    while (next > 0 && open_[next - 1].row == 0) --next;
    for (; next < open_.size(); ++next) {
      const auto [caption, is_new] = captions_.try_emplace(open_[next].caption, captions_.size());
      if (is_new) data_.add(Table::captions, page::printable_lines(caption->first));
      data_.add(Table::frames, next == 0 ? 0 : open_[next - 1].row);
      data_.add(Table::frames, static_cast<std::int64_t>(caption->second));
      open_[next].row = ++frame_rows_;
    }
    return open_.back().row;
  }

  void add_moment(std::int64_t rule, page::NodeId after) {
    const page::Cursor& cursor = innermost();
    data_.add(Table::moments, rule);
    for (const page::RowId row : {innermost_row(), cursor.place(), cursor.focus(), after}) {
      data_.add(Table::moments, row);
    }
    data_.commit();
  }

  std::string title_;
  std::string limit_;  // Describes the limit that was reached. Empty if none was.
  page::PageData data_{max_bytes};
  page::PageTerms terms_{data_};
  std::vector<Rule> rules_;
  std::vector<Frame> open_;
  boost::unordered_flat_map<std::string, std::size_t> captions_;
  std::vector<Discard> discards_;  // In the order of their steps, and with no overlap.
  std::vector<std::string> causes_;
  boost::unordered_flat_map<std::string, std::size_t> cause_numbers_;
  std::size_t steps_ = 0;
  page::RowId rule_rows_ = 0;
  page::RowId frame_rows_ = 0;
};

PageBuilder::PageBuilder(std::string_view title) : record_(std::make_unique<Record>(title)) {}
PageBuilder::~PageBuilder() = default;

PageBuilder::RuleId PageBuilder::add_rule(std::string_view name, std::string_view place, std::string_view text) {
  return record_->add_rule({std::string(name), std::string(place), std::string(text)});
}

void PageBuilder::enter(Word term, const SymbolTable& symbols, std::string_view caption) {
  record_->enter(term, symbols, caption);
}

void PageBuilder::leave() { record_->leave(); }

void PageBuilder::step(RuleId rule, Path path, Word result, const SymbolTable& symbols) {
  record_->replace(rule, path, result, symbols);
}

void PageBuilder::change(Path path, Word result, const SymbolTable& symbols) {
  record_->replace(std::nullopt, path, result, symbols);
}

void PageBuilder::discard(std::uint64_t first, std::string_view cause) { record_->discard(first, cause); }
void PageBuilder::fail_at(Path path) { record_->fail_at(path); }
void PageBuilder::hold(Heap& heap) { record_->hold(&heap); }
void PageBuilder::release() { record_->hold(nullptr); }
bool PageBuilder::is_full() const { return record_->is_full(); }
void PageBuilder::write(Output& output, const std::optional<Failure>& failure) { record_->write(output, failure); }

}  // namespace pleach::internal::trace
