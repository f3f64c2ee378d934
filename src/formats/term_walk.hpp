// The order in which the parts of a term are written, kept on the heap so that depth is no limit.
//
// These are the terms of Stratego (see term/values.hpp), among which there are no counters.
#pragma once

#include <vector>

#include "term/children.hpp"

namespace pleach::internal {

[[nodiscard]] inline Word annotation_list(Word term) {
  return is_decorated(term) ? decoration_of(term).annotations : empty_list;
}

[[nodiscard]] inline bool is_annotated(Word term) { return is_cons(annotation_list(term)); }

/// What a pair of brackets holds.
struct Group {
  Children children;
  const Symbol* symbol;  // What stands before the opener, if anything does.
  char opener;
  char closer;
};

enum class Step : std::uint8_t { enter, skip, leave_group };

/// Tells a visitor of each piece of a term's ATerm text, in order. It keeps its stack between walks.
///
///   void leaf(Word)                      a number or a string
///   void open(const Group&)
///   Step child(Word, std::size_t index)  before each child, and its annotations with it
///   void close(char)
class TermWalk {
 public:
  explicit TermWalk(const SymbolTable& symbols) : symbols_(symbols) {}

  template <typename Visitor>
  void run(Word term, Visitor& visitor) {
    enter(term, visitor);
    while (!open_.empty()) {
      Frame& top = open_.back();
      if (top.awaits_opener) {
        top.awaits_opener = false;
        visitor.open(Group{top.children, nullptr, '{', '}'});
      }
      if (!top.children.empty()) {
        const Word child = top.children.take();
        const Step step = visitor.child(child, top.taken++);
        if (step == Step::enter) enter(child, visitor);
        if (step != Step::leave_group) continue;
      }
      visitor.close(top.closer);
      open_.pop_back();
    }
  }

 private:
  struct Frame {
    Frame(Children all, char closing, bool is_waiting) : children(all), closer(closing), awaits_opener(is_waiting) {}

    Children children;
    std::uint32_t taken = 0;
    char closer;
    bool awaits_opener;  // Annotations, whose term is still being written.
  };

  template <typename Visitor>
  void enter(Word term, Visitor& visitor) {
    if (is_annotated(term)) open_.emplace_back(Children(annotation_list(term)), '}', true);
    const auto open = [&](const Group& group) {
      visitor.open(group);
      if (group.children.empty()) return visitor.close(group.closer);
      open_.emplace_back(group.children, group.closer, false);
    };
    if (const auto application = as_application(term)) {
      const Symbol& symbol = symbols_[application->symbol];
      const Children arguments(application->arguments);
      const bool is_placeholder = symbol.arity == 1 && symbol.name == placeholder_name;
      open(is_placeholder ? Group{arguments, nullptr, '<', '>'} : Group{arguments, &symbol, '(', ')'});
    } else if (is_list(term)) {
      open({Children(term), nullptr, '[', ']'});
    } else {
      visitor.leaf(unboxed(term));
    }
  }

  const SymbolTable& symbols_;
  std::vector<Frame> open_;
};

}  // namespace pleach::internal
