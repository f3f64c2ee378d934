#include "formats/aterm_tokens.hpp"

namespace pleach::internal {
namespace {

struct Whole {
  /// A short, plain name with its bracket.
  struct Opening {
    const Symbol* symbol;
    std::array<char, Output::short_text> text;
  };

  Output& out;
  std::array<Opening, 64> recent = {};

  void leaf(Word term) const { aterm::put_leaf(out, term); }
  void open(const Group& group) {
    if (group.symbol == nullptr) return out.put(group.opener);
    const std::string& name = group.symbol->name;
    Opening& opening = recent[reinterpret_cast<std::uintptr_t>(group.symbol) / sizeof(Symbol) % recent.size()];
    if (opening.symbol != group.symbol) {
      if (name.size() >= opening.text.size() || !aterm::is_plain_name(name)) return aterm::put_opener(out, group);
      opening.symbol = group.symbol;
      opening.text[name.copy(opening.text.data(), name.size())] = group.opener;
    }
    out.put_short(opening.text.data(), name.size() + 1);
  }
  void close(char closer) const { out.put(closer); }
  [[nodiscard]] Step child(Word /*term*/, std::size_t index) const {
    if (index > 0) out.put(',');
    return Step::enter;
  }
};

/// The first `size` bytes or so, with no character cut in two.
std::string_view start_of(std::string_view bytes, std::size_t size) {
  while (size > 0 && size < bytes.size() && is_continuation_byte(bytes[size])) --size;
  return bytes.substr(0, size);
}

/// Shows a term down to a depth of `detail`, and gives up once it is wider than `width`.
struct Outline {
  std::size_t width;
  std::size_t detail;
  std::size_t longest_string;
  aterm::Text out = {};
  std::size_t depth = 0;

  [[nodiscard]] bool fits() const { return out.text.size() <= width; }

  void leaf(Word term) {
    const auto bytes = as_string(term);
    if (!bytes || bytes->size() <= longest_string) return aterm::put_leaf(out, term);
    aterm::put_string(out, std::string(start_of(*bytes, longest_string)) + "...");
  }
  void open(const Group& group) {
    aterm::put_opener(out, group);
    ++depth;
  }
  void close(char closer) {
    out.put(closer);
    --depth;
  }
  [[nodiscard]] Step child(Word /*term*/, std::size_t index) {
    if (!fits()) return Step::leave_group;
    if (index > 0) out.put(',');
    // Breadth says more of a term than depth does, so it grows faster.
    if (depth <= detail && index <= 2 * detail) return Step::enter;
    out.put("...");
    return Step::leave_group;
  }
};

}  // namespace

[[gnu::flatten]] void write_aterm(Word term, const SymbolTable& symbols, Output& output) {
  Whole whole{output};
  TermWalk(symbols).run(term, whole);
}

std::string shortened_aterm(Word term, const SymbolTable& symbols, std::size_t width) {
  TermWalk walk(symbols);
  const auto outline = [&](std::size_t detail, std::size_t longest_string) {
    Outline result{width, detail, longest_string};
    walk.run(term, result);
    return result;
  };
  if (Outline whole = outline(width, width); whole.fits()) return std::move(whole.out.text);
  Outline best = outline(0, width / 2);
  for (std::size_t detail = 1; detail <= width; ++detail) {
    Outline next = outline(detail, width / 2);
    if (!next.fits() || next.out.text == best.out.text) break;
    best = std::move(next);
  }
  return std::move(best.out.text);
}

}  // namespace pleach::internal
