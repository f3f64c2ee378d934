// Sections, productions and priorities. Nothing ends a production but the start of the next, or of a section.
#include "sdf/syntax/parser.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "sdf/syntax/phrases.hpp"

namespace pleach::internal::sdf::syntax {
namespace {

constexpr std::array<std::string_view, 17> section_words = {
    "imports",      "sorts",         "lexical",  "context-free", "syntax",   "priorities",
    "restrictions", "start-symbols", "template", "templates",    "variable", "variables",
    "aliases",      "exports",       "hiddens",  "definition",   "module"};

class ModuleReader {
 public:
  ModuleReader(const Source& source, Recovery& recovery) : in_(source), text_(source->text), recovery_(recovery) {
    module_.source = source;
  }

  Module read() && {
    while (true) {
      std::size_t begin = in_.mark().at;
      try {
        begin = in_.start();
        if (section_ != Section::header && in_.at_end()) return std::move(module_);
        if (section_ != Section::header && at_section_end()) section_ = Section::none;
        item();
      } catch (const Error& mistake) {
        recover(begin, mistake.diagnostic());
      }
    }
  }

 private:
  enum class Section : std::uint8_t {
    header,
    none,
    imports,
    sorts,
    start_symbols,
    productions,
    priorities,
    restrictions,
    template_options,
  };

  /// Reads one item of the current section, or between sections a heading. Adds nothing to the module if it throws.
  void item() {
    switch (section_) {
      case Section::header: return header();
      case Section::none: return heading();
      case Section::imports: return module_.imports.push_back(module_name());
      case Section::sorts: return module_.sorts.push_back(read_symbol(in_));
      case Section::start_symbols:
        return static_cast<void>(module_.start_symbols.emplace_back(level_, read_symbol(in_)));
      case Section::productions: return module_.productions.push_back(production(level_, false));
      case Section::priorities: return chain();
      case Section::restrictions: return restriction();
      case Section::template_options: return template_option();
    }
  }

  void header() {
    const std::size_t begin = in_.start();
    if (in_.word() == "definition") refuse_sdf2("`definition`");
    if (!in_.take_word("module")) in_.fail("`module`");
    Import name = module_name();
    module_.name = std::move(name.name);
    module_.name_span = name.span;
    module_.header = in_.span_from(begin);
    section_ = Section::none;
  }

  // Recovery.

  void recover(std::size_t begin, Diagnostic mistake) {
    const std::size_t reached = in_.mark().at;
    const std::string_view culprit = mistake.span.text();
    const bool is_sdf2 = culprit == "definition" || culprit == "exports" || culprit == "hiddens";
    const bool gives_up = recovery_.is_full() || (mistake.code == Code::unsupported && is_sdf2) || culprit == "/*";
    if ((mistake.span.offset == begin || section_ == Section::none) && mistake.code == Code::syntax &&
        !culprit.empty() && !is_upper(culprit[0])) {
      mistake = std::move(mistake).suggest(culprit, {section_words.begin(), section_words.end()});
    }
    // After a misspelt heading, nothing says what the items mean.
    if (section_ == Section::header || mistake.replacement.span.file) section_ = Section::none;
    if (section_ == Section::none || section_ == Section::imports) note_skipped_imports(mistake);
    const std::size_t first = drop_production_ending_near(begin);
    const std::size_t next = gives_up ? text_.size() : next_item(begin, bytes_before_on_line(text_, first));
    if (next < reached && section_ != Section::none) {
      // The item has run on into the next one. What it lacks shows when it is read alone.
      in_.end_at(next);
      in_.rewind({begin, begin});
      try {
        item();
      } catch (const Error& own) {
        mistake = own.diagnostic();
      }
      in_.end_at(text_.size());
    }
    in_.rewind({next, next});
    if (mistake.code != Code::unsupported || refusals_.insert(mistake.message).second)
      recovery_.add(std::move(mistake));
    recovery_.skip({module_.source, static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(next - first)});
    if (gives_up) recovery_.skip_file();
  }

  /// An import that is skipped may define any name.
  void note_skipped_imports(const Diagnostic& mistake) {
    if (section_ == Section::imports || mistake.replacement.text == "imports" || !module_.name_span.file)
      recovery_.skip_file();
  }

  /// A production ends at whatever cannot continue it. So a mistake on its last line is a part of it.
  /// Removes such a production, and returns where the broken text starts.
  std::size_t drop_production_ending_near(std::size_t begin) {
    if (section_ != Section::productions || module_.productions.empty()) return begin;
    const Span last = module_.productions.back().span;
    const std::size_t end = last.offset + last.length;
    const std::string_view gap = text_.substr(end, begin - end);
    if (gap.find_first_not_of(" \t") != std::string_view::npos) return begin;
    module_.productions.pop_back();
    return last.offset;
  }

  /// Returns the start of the first line after `begin` that starts a section or an item. `margin` is the column of the
  /// broken item. The lines of a template may look like anything, but they are indented further.
  std::size_t next_item(std::size_t begin, std::size_t margin) {
    try {
      for (std::size_t at = begin; at < text_.size();) {
        const std::size_t end = end_of_line(text_, at);
        const bool follows_comma = trimmed(text_.substr(at, end - at)).ends_with(',');
        in_.rewind({end, end});
        at = in_.start();
        if (at_item(bytes_before_on_line(text_, at) > margin, follows_comma)) return at;
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a comment is never closed.
    }
    return text_.size();
  }

  bool at_item(bool is_indented, bool follows_comma) {
    const std::string_view line = in_.rest().substr(0, end_of_line(in_.rest(), 0));
    const std::string_view word = in_.word();
    if (std::ranges::count(section_words, word) > 0) {
      const std::string_view after = trimmed(line.substr(word.size()));
      return word != "module" && (!is_indented || section_ == Section::none) &&
             (after.empty() || is_letter(after[0]) || after.starts_with("//") || after.starts_with("/*") ||
              after[0] == '%');
    }
    if (section_ == Section::imports) return is_letter(in_.peek()) && line.find_first_of("=<\"") == line.npos;
    if (section_ == Section::priorities) return follows_comma && !is_indented;
    if (section_ == Section::restrictions) return line.find("-/-") != std::string_view::npos;
    if (section_ != Section::productions) return section_ != Section::none;
    if (word.empty() || !is_upper(word[0])) return false;
    in_.advance(word.size());
    if (!in_.take(".")) return !is_indented && in_.sees("=");
    in_.advance(in_.word().size());
    return !is_indented || in_.sees("=");
  }

  // Sections.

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
    if (const std::string_view rest = in_.rest();
        !rest.empty() && !is_space(rest[0]) && rest[0] != '/' && rest[0] != '%')
      in_.fail("the end of the module's name");
    return {std::string(text.substr(0, size)), in_.span_from(begin)};
  }

  void heading() {
    const auto takes = [&](std::string_view word, Section section) {
      if (!in_.take_word(word)) return false;
      section_ = section;
      return true;
    };
    level_ = Level::context_free;
    if (takes("imports", Section::imports) || takes("templates", Section::productions)) return;
    if (in_.take_word("template")) {
      if (!takes("options", Section::template_options)) in_.fail("`options`");
      return;
    }
    level_ = in_.take_word("lexical")        ? Level::lexical
             : in_.take_word("context-free") ? Level::context_free
                                             : Level::kernel;
    const std::string_view word = in_.word();
    if (word == "exports" || word == "hiddens" || word == "aliases") refuse_sdf2(formatted("`{}`", word));
    if (word == "variables" || word == "variable") refuse_variables();
    if (takes("syntax", Section::productions) || takes("priorities", Section::priorities) ||
        takes("restrictions", Section::restrictions) || takes("sorts", Section::sorts) ||
        takes("start-symbols", Section::start_symbols)) {
      return;
    }
    in_.fail(level_ == Level::kernel ? "a section, such as `context-free syntax`"
                                     : "`syntax`, `sorts`, `priorities`, `restrictions` or `start-symbols`");
  }

  [[noreturn]] void refuse_variables() {
    const std::size_t begin = in_.start();
    in_.advance(in_.word().size());
    throw Error(error(Code::unsupported, in_.span_from(begin), "`variables` is for mixed grammars, which pleach lacks")
                    .help("with --grammar, `|[ 2 * $e ]|` is a quotation in any grammar"));
  }

  // Productions.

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
      const std::size_t name = in_.start();
      result.attributes.constructor = in_.expect_word("a constructor");
      result.attributes.constructor_span = in_.span_from(name);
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

  void chain() {
    std::vector<Group> groups;
    do {
      groups.push_back(group(level_));
      groups.back().towards_next = read_associativity(in_);
    } while (groups.back().towards_next != Associativity::none || in_.take(">"));
    if (!in_.take(",") && !at_section_end()) in_.fail("`>` or `,`");
    module_.priorities.push_back(std::move(groups));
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

  void restriction() {
    Restriction result{level_, {}, {}};
    while (!in_.take("-/-")) {
      if (!starts_symbol(in_)) in_.fail(result.symbols.empty() ? "a restriction" : "`-/-`");
      result.symbols.push_back(read_symbol(in_));
    }
    result.lookaheads = read_lookaheads(in_);
    module_.restrictions.push_back(std::move(result));
  }

  void template_option() {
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

  Cursor in_;
  std::string_view text_;
  Recovery& recovery_;
  Module module_;
  Section section_ = Section::header;
  Level level_ = Level::kernel;
  std::set<std::string> refusals_;  // Each feature that pleach lacks is reported once.
};

}  // namespace

Module parse_module(const Source& source, Recovery& recovery) {
  if (source->text.size() > max_module_size) {
    throw Error(error(Code::too_large, {}, "`{}` is larger than {}, the limit for an SDF3 module", source->path,
                      byte_size(max_module_size)));
  }
  refuse_if_empty(source, "an SDF3 module");
  return ModuleReader(source, recovery).read();
}

Module parse_module(const Source& source) {
  Recovery recovery;
  Module module = parse_module(source, recovery);
  Diagnostics thrower([](const Diagnostic& first) { throw Error(first); });
  recovery.report(thrower);
  return module;
}

}  // namespace pleach::internal::sdf::syntax
