// A parser's stack of finished subterms whose parents are not finished yet. It owns them, so an error leaks nothing.
#pragma once

#include <algorithm>
#include <vector>

#include "term/string_cache.hpp"
#include "term/values.hpp"

namespace pleach::internal {

class TermStack {
 public:
  TermStack(Heap& heap, const SymbolTable& symbols) : heap_(heap), symbols_(symbols), strings_(heap) {}
  TermStack(const TermStack&) = delete;
  TermStack& operator=(const TermStack&) = delete;
  ~TermStack() {
    for (const Word term : terms_) detail::drop(heap_.cells(), term);
  }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(terms_.size()); }

  /// Pushes `term`, and takes over the caller's reference to it.
  void push(Word term) { terms_.push_back(term); }

  void push_string(std::string_view bytes) { push(strings_.make(bytes)); }

  [[nodiscard]] Term pop() {
    Term top(heap_, terms_.back());
    terms_.pop_back();
    return top;
  }

  // Replaces the terms from position `first` onwards by the application of `symbol` to them.

  void apply(SymbolId symbol, std::uint32_t first) {
    replace(first, make_application(heap_, symbols_, symbol, std::span(terms_).subspan(first)));
  }

  /// Replaces the terms from position `first` onwards by a list of them, which goes on with the list `tail`. Takes over
  /// the reference to `tail`.
  void list(std::uint32_t first, Word tail = empty_list) {
    ListBuilder list(heap_);
    for (Word& element : std::span(terms_).subspan(first)) list.add(std::exchange(element, empty_list));
    replace(first, list.finish(tail));
  }

  /// Pops the list on top, and makes it the annotations of the term below it.
  void annotate() {
    const Term annotations = pop();
    const Term plain = pop();
    push(decorate(heap_, plain.word(), {annotations.word(), decoration_of(plain.word()).origin}));
  }

  /// Sets the origin of the term on top, which must not have annotations yet.
  void set_origin(std::uint32_t origin) {
    const Term plain = pop();
    push(decorate(heap_, plain.word(), {.origin = origin}));
  }

  /// Moves the term at position `from` to the earlier position `to`. The terms in between move up by one.
  void move_down(std::uint32_t from, std::uint32_t to) {
    std::rotate(terms_.begin() + to, terms_.begin() + from, terms_.begin() + from + 1);
  }

 private:
  void replace(std::uint32_t first, Word term) {
    terms_.erase(terms_.begin() + first, terms_.end());
    push(term);
  }

  Heap& heap_;
  const SymbolTable& symbols_;
  StringCache strings_;
  std::vector<Word> terms_;
};

}  // namespace pleach::internal
