#include "trace/page/tables.hpp"

#include <xxhash.h>

#include <algorithm>

namespace pleach::internal::trace::page {

std::size_t Rows::ByContent::operator()(RowId id) const {
  return XXH3_64bits((*rows)[id].data(), (*rows)[id].size_bytes());
}

bool Rows::ByContent::operator()(RowId a, RowId b) const { return std::ranges::equal((*rows)[a], (*rows)[b]); }

std::pair<RowId, bool> Rows::intern(std::span<const std::uint32_t> row) {
  numbers_.insert(numbers_.end(), row.begin(), row.end());
  ends_.push_back(numbers_.size());
  const auto [found, is_new] = ids_.insert(static_cast<RowId>(ends_.size() - 1));
  if (!is_new) {
    ends_.pop_back();
    numbers_.resize(ends_.back());
  }
  return {*found, is_new};
}

void PageData::add(Table table, std::int64_t number) { append(table, std::to_string(number)); }
void PageData::add(Table table, std::string_view text) { append(table, script_string(text)); }

void PageData::append(Table table, std::string_view value) {
  if (value.size() >= room_) throw PageIsFull();
  room_ -= value.size() + 1;
  std::string& text = tables_[static_cast<std::size_t>(table)];
  if (!text.empty()) text += ',';
  text += value;
}

void PageData::commit() { std::ranges::transform(tables_, committed_.begin(), std::ranges::size); }

void PageData::write(Output& output) const {
  for (std::size_t i = 0; i < names.size(); ++i) {
    output.put(script_string(names[i]) + ":[");
    output.put(std::string_view(tables_[i]).substr(0, committed_[i]));
    output.put("],\n");
  }
}

std::string script_string(std::string_view printable_text) {
  std::string text = "\"";
  for (const char c : printable_text) {
    if (c == '"' || c == '\\') text += '\\';
    text += c == '<' ? "\\u003c" : c == '\n' ? "\\n" : std::string_view(&c, 1);
  }
  return text + '"';
}

}  // namespace pleach::internal::trace::page
