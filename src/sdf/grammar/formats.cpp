#include "sdf/grammar/formats.hpp"

#include <limits>
#include <span>

#include "support/text.hpp"

namespace pleach::internal::sdf {
namespace {

using Part = syntax::TemplatePart;
using TemplateLine = std::vector<Part>;

/// Splits a template into lines, without a blank first or last one, and without blanks at their ends.
std::vector<TemplateLine> lines_of(const std::vector<Part>& parts) {
  std::vector<TemplateLine> lines(1);
  for (const Part& part : parts) {
    if (part.kind == Part::Kind::newline) {
      lines.emplace_back();
    } else {
      lines.back().push_back(part);
    }
  }
  if (lines.size() == 1) return lines;
  for (TemplateLine& line : lines) {
    while (!line.empty() && (line.back().kind == Part::Kind::blanks || line.back().kind == Part::Kind::boundary))
      line.pop_back();
  }
  if (lines.back().empty()) lines.pop_back();
  if (lines.front().empty()) lines.erase(lines.begin());
  return lines;
}

std::size_t indentation_of(const TemplateLine& line) {
  return !line.empty() && line[0].kind == Part::Kind::blanks ? line[0].text.size() : 0;
}

class TemplateCutter {
 public:
  TemplateCutter(const syntax::Production& production, std::string_view tokenize)
      : production_(production), tokenize_(tokenize) {}

  RightSide cut() && {
    const std::vector<Part>& parts = *production_.template_parts;
    const std::vector<TemplateLine> lines = lines_of(parts);
    const bool has_lines = std::ranges::count(parts, Part::Kind::newline, &Part::kind) > 0;
    std::size_t margin = has_lines ? std::numeric_limits<std::size_t>::max() : 0;
    for (const TemplateLine& line : lines) {
      if (!line.empty()) margin = std::min(margin, indentation_of(line));
    }
    for (const TemplateLine& line : lines) {
      const auto indentation = static_cast<std::uint32_t>(line.empty() ? 0 : indentation_of(line) - margin);
      if (&line != lines.data()) {
        side_.format.push_back({Piece::Kind::newline, indentation});
      } else if (indentation > 0) {
        side_.format.push_back({Piece::Kind::blanks, indentation});
      }
      for (const Part& part : std::span(line).subspan(indentation_of(line) > 0 ? 1 : 0)) add(part);
    }
    return std::move(side_);
  }

 private:
  void add(const Part& part) {
    if (part.kind == Part::Kind::blanks) {
      side_.format.push_back({Piece::Kind::blanks, static_cast<std::uint32_t>(part.text.size())});
    } else if (part.kind == Part::Kind::placeholder) {
      add_child(*part.symbol);
    }
    if (part.kind != Part::Kind::text) return;
    const auto is_special = [&](std::size_t at) {
      return tokenize_.find(part.text.substr(at, character_at(part.text, at).size)) != std::string_view::npos;
    };
    for (std::size_t begin = 0, end = 0; begin < part.text.size(); begin = end) {
      while (end < part.text.size() && is_special(end) == is_special(begin)) end += character_at(part.text, end).size;
      add_child({production_.attributes.is_caseless ? Form::caseless_literal : Form::literal, production_.span,
                 part.text.substr(begin, end - begin)});
      const char last = part.text[end - 1];
      if (is_letter(last) || is_digit(last) || last == '_') side_.keywords.push_back(side_.symbols.back());
    }
  }

  void add_child(syntax::Symbol symbol) {
    Piece& piece =
        side_.format.emplace_back(Piece{Piece::Kind::child, static_cast<std::uint32_t>(side_.symbols.size())});
    take_blanks_of_separator(symbol, piece);
    side_.symbols.push_back(std::move(symbol));
  }

  /// In a template, the white space in a separator only says how to print the list.
  static void take_blanks_of_separator(syntax::Symbol& symbol, Piece& piece) {
    if (symbol.form == Form::optional) return take_blanks_of_separator(symbol.parts[0], piece);
    if ((symbol.form != Form::star && symbol.form != Form::plus) || symbol.parts.size() == 1) return;
    std::string& separator = symbol.parts[1].text;
    const std::string_view core = trimmed(separator);
    const auto begin = core.empty() ? 0 : static_cast<std::size_t>(core.data() - separator.data());
    piece.before_separator = separator.substr(0, begin);
    piece.after_separator = separator.substr(begin + core.size());
    std::erase_if(separator, is_space);
    if (separator.empty()) symbol.parts.pop_back();
  }

  const syntax::Production& production_;
  std::string_view tokenize_;
  RightSide side_;
};

std::vector<Piece>::iterator piece_of(const Constraint& child, std::vector<Piece>& format) {
  return std::ranges::find_if(
      format, [&](const Piece& piece) { return piece.kind == Piece::Kind::child && piece.value == child.value; });
}

/// The line break just before `child`. If there is none, adds one if `is_needed`, and otherwise returns null.
Piece* break_before(const Constraint& child, std::vector<Piece>& format, bool is_needed) {
  const auto piece = piece_of(child, format);
  if (piece != format.begin() && piece[-1].kind == Piece::Kind::newline) return &piece[-1];
  return is_needed ? &*format.insert(piece, {Piece::Kind::newline}) : nullptr;
}

}  // namespace

RightSide right_side_of(const syntax::Production& production, const syntax::Module& module) {
  RightSide side = production.template_parts
                       ? TemplateCutter(production, module.tokenize.value_or("()")).cut()
                       : RightSide{production.symbols, plain_format(production.symbols.size(), production.level)};
  for (syntax::Symbol& symbol : side.symbols) {
    if (production.attributes.is_caseless && symbol.form == Form::literal) symbol.form = Form::caseless_literal;
  }
  const bool has_no_layout =
      production.level == Level::kernel || (production.level == Level::context_free && side.symbols.size() == 1);
  const auto is_class = [](const syntax::Symbol& each) { return each.form == Form::characters; };
  if (!has_no_layout || side.symbols.empty() || !std::ranges::all_of(side.symbols, is_class)) return side;
  return {.symbols = {{.form = Form::sequence,
                       .span = production.span,
                       .parts = std::move(side.symbols),
                       .level = Level::lexical}},
          .format = plain_format(1, Level::kernel),
          .is_text = true};
}

std::vector<Piece> plain_format(std::size_t children, Level level) {
  std::vector<Piece> format;
  for (std::uint32_t child = 0; child < children; ++child) {
    if (child > 0 && level == Level::context_free) format.push_back({Piece::Kind::blanks, 1});
    format.push_back({Piece::Kind::child, child});
  }
  return format;
}

void honour(const Constraint& constraint, std::vector<Piece>& format) {
  using Kind = Constraint::Kind;
  const std::vector<Constraint>& parts = constraint.parts;
  const auto columns = static_cast<std::uint32_t>(constraint.value);
  if (constraint.kind == Kind::both) {
    for (const Constraint& part : parts) honour(part, format);
  } else if (constraint.kind == Kind::offside) {
    for (const Constraint& part : std::span(parts).subspan(parts.size() > 1 ? 1 : 0))
      piece_of(part, format)->is_offside = true;
  } else if (constraint.kind == Kind::align_list) {
    std::string& after = piece_of(parts[0], format)->after_separator;
    if (after.find('\n') == std::string::npos) after = "\n";
  } else if (constraint.kind == Kind::newline) {
    break_before(parts[0], format, true)->value = columns;
  } else if (constraint.kind == Kind::align || constraint.kind == Kind::indent ||
             constraint.kind == Kind::newline_indent) {
    for (const Constraint& part : std::span(parts).subspan(1)) {
      if (part.value <= parts[0].value) continue;
      Piece* line = break_before(part, format, constraint.kind != Kind::indent || constraint.only_prints);
      if (line == nullptr) continue;
      line->anchor = static_cast<std::uint32_t>(parts[0].value);
      line->value = constraint.kind == Kind::align ? 0 : line->value > 0 ? line->value : columns > 0 ? columns : 2;
    }
  }
}

}  // namespace pleach::internal::sdf
