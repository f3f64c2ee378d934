// Sections, productions and priorities. Nothing ends a production but the start of the next, or of a section.
#include "sdf/syntax/parser.hpp"

#include <algorithm>
#include <array>

#include "sdf/syntax/phrases.hpp"

namespace pleach::internal::sdf::syntax {
namespace {

constexpr std::array<std::string_view, 17> section_words = {
    "imports",      "sorts",         "lexical",  "context-free", "syntax",   "priorities",
    "restrictions", "start-symbols", "template", "templates",    "variable", "variables",
    "aliases",      "exports",       "hiddens",  "definition",   "module"};

class ModuleReader {
 public:
  explicit ModuleReader(const Source& source) : in_(source) { module_.source = source; }

  Module read() && {
    if (in_.word() == "definition") refuse_sdf2("`definition`");
    if (!in_.take_word("module")) in_.fail("`module`");
    module_.name = module_name().name;
    while (!in_.at_end()) section();
    return std::move(module_);
  }

 private:
  [[noreturn]] void refuse_sdf2(std::string_view what) {
    const std::size_t begin = in_.start();
    in_.advance(std::max<std::size_t>(in_.word().size(), 1));
    throw Error(error(Code::unsupported, in_.span_from(begin), "{} is SDF2, and pleach reads only SDF3", what)
                    .help("in SDF3 a production reads `Sort.Constructor = symbols`"));
  }

  bool at_section_end() {
    if (in_.at_end()) return true;
    const std::string_view word = in_.word();
    return std::ranges::count(section_words, word) > 0 && !in_.rest().substr(word.size()).starts_with('/') &&
           !starts_symbol(in_);
  }

  Import module_name() {
    const std::size_t begin = in_.start();
    const std::string_view text = in_.rest();
    std::size_t size = 0;
    while (size < text.size() && !text.substr(size).starts_with("//") && !text.substr(size).starts_with("/*") &&
           (is_letter(text[size]) || is_digit(text[size]) || std::string_view("_-/.").find(text[size]) != text.npos)) {
      ++size;
    }
    if (size == 0) in_.fail("the name of a module");
    in_.advance(size);
    if (in_.rest().starts_with('[')) refuse_sdf2("a module with parameters");
    return {std::string(text.substr(0, size)), in_.span_from(begin)};
  }

  void section() {
    if (in_.take_word("imports")) {
      while (!at_section_end()) module_.imports.push_back(module_name());
      return;
    }
    if (in_.take_word("template")) return template_options();
    if (in_.take_word("templates")) return productions(Level::context_free);
    const Level level = in_.take_word("lexical")        ? Level::lexical
                        : in_.take_word("context-free") ? Level::context_free
                                                        : Level::kernel;
    const std::string_view word = in_.word();
    if (word == "exports" || word == "hiddens" || word == "aliases") refuse_sdf2(formatted("`{}`", word));
    if (word == "variables" || word == "variable") refuse_variables();
    if (in_.take_word("syntax")) return productions(level);
    if (in_.take_word("priorities")) return priorities(level);
    if (in_.take_word("restrictions")) return restrictions(level);
    if (in_.take_word("sorts")) {
      while (!at_section_end()) module_.sorts.push_back(read_symbol(in_));
    } else if (in_.take_word("start-symbols")) {
      while (!at_section_end()) module_.start_symbols.emplace_back(level, read_symbol(in_));
    } else {
      in_.fail(level == Level::kernel ? "a section, such as `context-free syntax`"
                                      : "`syntax`, `sorts`, `priorities`, `restrictions` or `start-symbols`");
    }
  }

  [[noreturn]] void refuse_variables() {
    const std::size_t begin = in_.start();
    in_.advance(in_.word().size());
    throw Error(error(Code::unsupported, in_.span_from(begin), "`variables` is for mixed grammars, which pleach lacks")
                    .help("with --grammar, `|[ 2 * $e ]|` is a quotation in any grammar"));
  }

  // Productions.

  void productions(Level level) {
    while (!at_section_end()) module_.productions.push_back(production(level, false));
  }

  /// Whether `Sort =` or `Sort.Constructor` comes next.
  bool at_production() {
    if (!starts_symbol(in_)) return false;
    const Cursor::Mark before = in_.mark();
    static_cast<void>(read_symbol(in_));
    const bool is_found = in_.sees("=") || (in_.take(".") && !in_.word().empty());
    in_.rewind(before);
    return is_found;
  }

  Production production(Level level, bool is_in_priorities) {
    const std::size_t begin = in_.start();
    if (in_.sees("->")) refuse_sdf2("a production with `->`");
    if (!starts_symbol(in_)) in_.fail("a production, such as `Exp.Add = Exp \"+\" Exp`");
    Production result{.level = level, .result = read_symbol(in_)};
    const Cursor::Mark after_sort = in_.mark();
    if (in_.take(".") && !in_.word().empty()) {
      result.attributes.constructor = in_.expect_word("a constructor");
    } else {
      in_.rewind(after_sort);
    }
    result.is_reference = is_in_priorities && !result.attributes.constructor.empty() && !in_.sees("=");
    if (!result.is_reference) {
      if (!in_.sees("=") && in_.rest().substr(0, end_of_line(in_.rest(), 0)).find("->") != std::string_view::npos)
        refuse_sdf2("a production with `->`");
      in_.expect("=");
      if (level != Level::context_free || is_in_priorities || !read_any_template(result)) read_symbols(result);
      read_attributes(in_, result.attributes);
    }
    result.span = in_.span_from(begin);
    return result;
  }

  void read_symbols(Production& result) {
    while (starts_symbol(in_) && !at_production()) result.symbols.push_back(read_symbol(in_));
  }

  /// Returns false if no template comes next, as with `[a-z]+`.
  bool read_any_template(Production& result) {
    const char opening = in_.peek();
    if (opening != '<' && opening != '[') return false;
    const Cursor::Mark before = in_.mark();
    const auto ends_production = [&] {
      return at_section_end() || at_production() || (in_.peek() == '{' && !starts_symbol(in_));
    };
    const auto works = [&](const auto& read) {
      in_.rewind(before);
      try {
        read();
        return ends_production();
      } catch (const Error&) {
        return false;
      }
    };
    for (const TemplateStyle style :
         {TemplateStyle::ordinary, TemplateStyle::without_escapes, TemplateStyle::doubled}) {
      if (works([&] { result.template_parts = read_template(in_, style); })) return true;
    }
    result.template_parts.reset();
    Production plain{};
    const bool is_plain = opening == '[' && works([&] { read_symbols(plain); });
    in_.rewind(before);
    // If nothing works, the mistake is reported as it is for an ordinary template.
    if (!is_plain) result.template_parts = read_template(in_, TemplateStyle::ordinary);
    return !is_plain;
  }

  // Disambiguation.

  void priorities(Level level) {
    while (!at_section_end()) {
      std::vector<Group>& chain = module_.priorities.emplace_back();
      do {
        chain.push_back(group(level));
        chain.back().towards_next = read_associativity(in_);
      } while (chain.back().towards_next != Associativity::none || in_.take(">"));
      if (!in_.take(",") && !at_section_end()) in_.fail("`>` or `,`");
    }
  }

  Group group(Level level) {
    Group result;
    if (in_.peek() == '{' && !starts_symbol(in_)) {
      in_.expect("{");
      result.associativity = read_associativity(in_);
      if (result.associativity != Associativity::none) in_.expect(":");
      while (!in_.take("}")) result.members.push_back(production(level, true));
    } else {
      result.members.push_back(production(level, true));
    }
    while (true) {
      if (in_.take(".")) {
        result.is_transitive = false;
      } else if (in_.take("<")) {
        do {
          result.arguments.push_back(in_.number());
        } while (in_.take(","));
        in_.expect(">");
      } else {
        return result;
      }
    }
  }

  void restrictions(Level level) {
    while (!at_section_end()) {
      Restriction restriction{level, {}, {}};
      while (!in_.take("-/-")) {
        if (!starts_symbol(in_)) in_.fail(restriction.symbols.empty() ? "a restriction" : "`-/-`");
        restriction.symbols.push_back(read_symbol(in_));
      }
      restriction.lookaheads = read_lookaheads(in_);
      module_.restrictions.push_back(std::move(restriction));
    }
  }

  void template_options() {
    if (!in_.take_word("options")) in_.fail("`options`");
    while (!at_section_end()) {
      const std::size_t begin = in_.start();
      if (in_.take_word("tokenize")) {
        in_.expect(":");
        std::string characters = in_.quoted();
        if (!module_.tokenize) module_.tokenize = std::move(characters);
      } else if (in_.take_word("newlines")) {
        in_.expect(":");
        in_.expect_word("`none`, `leading`, `trailing` or `separating`");
      } else if (in_.take_word("keyword")) {
        in_.expect("-/-");
        std::ranges::move(read_lookaheads(in_), std::back_inserter(module_.keyword_lookaheads));
      } else {
        if (!starts_symbol(in_)) in_.fail("`tokenize`, `keyword` or `Sort = keyword`");
        Production keyword{.level = Level::lexical, .result = read_symbol(in_)};
        in_.expect("=");
        if (!in_.take_word("keyword")) in_.fail("`keyword`");
        read_attributes(in_, keyword.attributes);
        keyword.span = in_.span_from(begin);
        module_.keyword_productions.push_back(std::move(keyword));
      }
    }
  }

  Cursor in_;
  Module module_;
};

}  // namespace

Module parse_module(const Source& source) {
  if (source->text.size() > max_module_size) {
    throw Error(error(Code::too_large, {}, "`{}` is larger than {}, the limit for an SDF3 module", source->path,
                      byte_size(max_module_size)));
  }
  refuse_if_empty(source, "an SDF3 module");
  return ModuleReader(source).read();
}

}  // namespace pleach::internal::sdf::syntax
