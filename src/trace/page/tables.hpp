// The tables behind a trace page. Each row is written as JSON when it is added, so the size of the page is known.
//
// assets/terms.js reads them.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_set.hpp>
#include <span>
#include <string>
#include <vector>

#include "formats/output.hpp"

namespace pleach::internal::trace::page {

using RowId = std::uint32_t;

/// A set of rows of numbers, in which equal rows share one id. Ids count from 1.
class Rows {
 public:
  Rows() = default;
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  /// Returns the row's id, and whether the row is new.
  std::pair<RowId, bool> intern(std::span<const std::uint32_t> row);

  /// Returns the row with this id. The view is valid until the next intern().
  [[nodiscard]] std::span<const std::uint32_t> operator[](RowId id) const {
    return {numbers_.data() + ends_[id - 1], numbers_.data() + ends_[id]};
  }
  [[nodiscard]] std::size_t size() const { return ids_.size(); }

 private:
  struct ByContent {
    const Rows* rows;

    std::size_t operator()(RowId id) const;
    bool operator()(RowId a, RowId b) const;
  };

  std::vector<std::uint32_t> numbers_;
  std::vector<std::size_t> ends_{0};
  boost::unordered_flat_set<RowId, ByContent, ByContent> ids_{0, ByContent{this}, ByContent{this}};
};

/// Thrown when an addition would exceed the page's size limit.
struct PageIsFull {};

enum class Table : std::uint8_t { labels, nodes, places, captions, frames, rules, moments };

class PageData {
 public:
  explicit PageData(std::size_t room) : room_(room) {}

  // These append a value to a table, or throw PageIsFull. Each line of `text` must have been escaped by
  // picture::printable().
  void add(Table table, std::int64_t number);
  void add(Table table, std::string_view text);

  /// Marks the tables as consistent. write() leaves out whatever is added after the last commit.
  void commit();

  /// Writes the tables as members of a JSON object, each followed by a comma.
  void write(Output& output) const;

 private:
  static constexpr std::array<std::string_view, 7> names = {"labels", "nodes", "places", "captions",
                                                            "frames", "rules", "moments"};

  void append(Table table, std::string_view value);

  std::size_t room_;
  std::array<std::string, names.size()> tables_;
  std::array<std::size_t, names.size()> committed_{};
};

/// Quotes the text as a JSON string. `<` is escaped, so the string cannot end the `<script>` element that holds it.
[[nodiscard]] std::string script_string(std::string_view printable_text);

}  // namespace pleach::internal::trace::page
