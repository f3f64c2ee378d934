#include "stratego/grammars/quotation_reader.hpp"

#include <map>

#include "sdf/grammar/normalise.hpp"
#include "sdf/parse/ambiguity_error.hpp"
#include "sdf/parse/terms.hpp"
#include "stratego/dynamic/nodes.hpp"

namespace pleach::internal::stratego::grammars {
namespace {

using sdf::Forest;
using sdf::NodeId;

sdf::Grammar with_holes(const sdf::Language& language) {
  Diagnostics already_reported([](const Diagnostic& /*unused*/) {});
  return sdf::normalise(language.modules(), already_reported, sdf::WithHoles::yes);
}

/// Returns whether `text` had any `mark`, which `replacement` must not hold.
bool replace_all(std::string& text, std::string_view mark, std::string_view replacement) {
  const std::size_t first = text.find(mark);
  for (std::size_t at = first; at != std::string::npos; at = text.find(mark, at))
    text.replace(at, mark.size(), replacement);
  return first != std::string::npos;
}

bool is_same_term(const syntax::Node& one, const syntax::Node& other) {
  const bool is_number = one.kind == syntax::Kind::integer;
  return one.kind == other.kind && one.text == other.text && (!is_number || one.number == other.number) &&
         std::ranges::equal(one.children, other.children, is_same_term);
}

bool has_part(const syntax::Node& whole, const syntax::Node& part) {
  return std::ranges::any_of(
      whole.children, [&](const syntax::Node& child) { return is_same_term(child, part) || has_part(child, part); });
}

std::size_t node_count(const syntax::Node& node) {
  std::size_t count = 1;
  for (const syntax::Node& child : node.children) count += node_count(child);
  return count;
}

}  // namespace

/// The work on one quotation.
class QuotationReader::Reading {
 public:
  Reading(QuotationReader& reader, const Span& quotation)
      : reader_(reader), grammar_(reader.grammar_), quotation_(quotation), make_{quotation} {}

  syntax::Node run() {
    std::uint32_t begin = quotation_.offset + 2;
    const std::vector<sdf::ProductionId> named = read_sort(begin);
    mark_variables(begin, quotation_.offset + quotation_.length - 2);
    if (named.empty() && trimmed(source_->text).empty()) return make_.list();
    if (named.empty() && holes_.size() == 1 && trimmed(source_->text).size() == sdf::single_hole.size())
      return holes_.begin()->second;
    try {
      if (!named.empty()) return read_as(named);
      try {
        if (const std::vector<sdf::ProductionId> starts = reader_.expression_starts(); !starts.empty())
          return read_as(starts);
      } catch (const Error& failure) {
        if (failure.diagnostic().code != Code::syntax) throw;
      }
      return read_as(grammar_[grammar_.start].productions);
    } catch (const Error& failure) {
      throw Error(in_module(failure.diagnostic()));
    }
  }

 private:
  using Kind = syntax::Kind;

  /// Reads the `Sort|` that a quotation may start with.
  std::vector<sdf::ProductionId> read_sort(std::uint32_t& begin) const {
    const std::string_view body = quotation_.text().substr(2, quotation_.length - 4);
    const std::string_view name = body.substr(0, body.find('|'));
    const auto is_named = [&](sdf::ProductionId id) { return grammar_.name_of(grammar_[id].children[0]) == name; };
    if (name.size() == body.size() || name.empty() || is_space(name[0]) ||
        std::ranges::none_of(grammar_[grammar_.start].productions, is_named))
      return {};
    begin += static_cast<std::uint32_t>(name.size() + 1);
    return {*std::ranges::find_if(grammar_[grammar_.start].productions, [&](sdf::ProductionId id) {
      return is_named(id) &&
             (grammar_[id].symbols.size() > 1 || grammar_[grammar_[id].children[0]].level == sdf::Level::kernel);
    })};
  }

  /// Makes the text to parse. It starts in the quotation's own column, for the sake of layout constraints.
  void mark_variables(std::uint32_t begin, std::uint32_t end) {
    const std::string_view file = std::string_view(quotation_.file->text).substr(0, end);
    const std::size_t first = std::min<std::size_t>(file.find_first_not_of(" \t\r\n", begin), end);
    const std::size_t last = first + trimmed(file.substr(first)).size();
    const bool has_lines = end_of_line(file, first) < last;
    std::string text(has_lines ? position_of({quotation_.file, static_cast<std::uint32_t>(first)}).column - 1 : 0, ' ');
    offsets_.assign(text.size(), static_cast<std::uint32_t>(first));
    for (auto at = static_cast<std::uint32_t>(first); at < last;) {
      std::uint32_t next = at + 1;
      if (file[at] == '$' && next < last && (is_letter(file[next]) || file[next] == '_')) {
        while (next < last && (is_letter(file[next]) || is_digit(file[next]) || file[next] == '_')) ++next;
        const dynamic::Maker make{{quotation_.file, at, next - at}};
        const std::string name(file.substr(at + 1, next - at - 1));
        const bool is_sequence = file.substr(next).starts_with("...");
        holes_[static_cast<std::uint32_t>(text.size())] = name == "_" ? make.wildcard() : make.variable(name);
        text += is_sequence ? sdf::sequence_hole : sdf::single_hole;
        if (is_sequence) next += 3;
      } else {
        if (file.substr(at).starts_with("$$")) ++next;
        if (!file.substr(at).starts_with("\r\n")) text += file[at];
      }
      offsets_.resize(text.size(), at);
      at = next;
    }
    offsets_.push_back(static_cast<std::uint32_t>(last));
    source_ = std::make_shared<const SourceFile>(SourceFile{quotation_.file->path, std::move(text), nullptr});
  }

  /// Moves a message about the marked text to the quotation.
  [[nodiscard]] Diagnostic in_module(Diagnostic found) const {
    if (found.span.file == source_) {
      const std::uint32_t begin = offsets_[found.span.offset];
      found.span = {quotation_.file, begin, offsets_[found.span.offset + found.span.length] - begin};
    }
    if (!found.span.file) found.span = quotation_;
    replace_all(found.message, sdf::single_hole, "$_");
    replace_all(found.message, sdf::sequence_hole, "$_...");
    for (std::string& note : found.notes) {
      if (replace_all(note, formatted("{}()", sdf::hole_constructor), "$_"))
        found.advice = "a variable can stand for several things here, so write this term with constructors";
    }
    if (found.code != Code::syntax) return found;
    found.notes = {formatted("this quotation is read by `{}`", grammar_.modules[0].source->path)};
    const std::string_view name = quotation_.text().substr(2, quotation_.text().find('|', 2) - 2);
    if (!name.empty() && std::ranges::all_of(name, is_letter) && source_->text.starts_with(std::string(name) + '|'))
      found.notes.push_back(formatted("that grammar has no sort `{}`", name));

    return found;
  }

  syntax::Node read_as(const std::vector<sdf::ProductionId>& starts) {
    Budget budget(std::size_t{1} << 30);
    const sdf::Tree tree = reader_.parser_.parse(source_, starts, {budget}, sdf::Ambiguities::keep);
    const Forest& forest = tree.forest;
    std::vector<std::pair<syntax::Node, sdf::SymbolId>> readings;
    for (const NodeId root :
         forest.kind(tree.root) == Forest::Kind::ambiguity ? forest.children(tree.root) : std::vector{tree.root}) {
      fault_.reset();
      syntax::Node term = term_of(tree, root, 0);
      term.span = quotation_;
      if (fault_) faulty_readings_.emplace_back(term, *fault_);
      readings.emplace_back(std::move(term), grammar_[forest.production(root)].children[0]);
    }
    // A name alone is meant as a node, and a node is not meant as a program or a list that holds nothing else.
    const auto is_leaf = [](const auto& each) {
      return each.first.kind != Kind::application && each.first.kind != Kind::list && each.first.kind != Kind::tuple;
    };
    if (!std::ranges::all_of(readings, is_leaf)) std::erase_if(readings, is_leaf);
    std::vector<std::pair<syntax::Node, sdf::SymbolId>> innermost;
    for (const auto& reading : readings) {
      if (std::ranges::none_of(readings, [&](const auto& other) { return has_part(reading.first, other.first); }) &&
          std::ranges::none_of(innermost,
                               [&](const auto& other) { return is_same_term(reading.first, other.first); })) {
        innermost.push_back(reading);
      }
    }
    if (innermost.size() > 1) throw Error(several_sorts(innermost));
    for (const auto& [term, why] : faulty_readings_) {
      if (is_same_term(term, innermost[0].first)) throw Error(why);
    }
    return std::move(innermost[0].first);
  }

  [[nodiscard]] Diagnostic several_sorts(const std::vector<std::pair<syntax::Node, sdf::SymbolId>>& readings) const {
    std::vector<std::string> sorts;
    sorts.reserve(readings.size());
    for (const auto& [term, symbol] : readings) sorts.push_back(formatted("`{}`", grammar_.name_of(symbol)));
    return error(Code::ambiguous, quotation_, "this quotation is ambiguous: it has a different term as each of {}",
                 joined(sorts))
        .help(formatted("start it with the sort that you mean, as in `|[{}| ... ]|`",
                        grammar_.name_of(readings[0].second)));
  }

  syntax::Node hole_at(const Forest& forest, NodeId mark, sdf::SymbolId symbol) {
    syntax::Node variable = holes_.at(forest.extent(mark).begin);
    variable.number = index_of(symbol) + 1;
    return variable;
  }

  syntax::Node term_of(const sdf::Tree& tree, NodeId node, std::size_t depth) {
    const Forest& forest = tree.forest;
    if (depth > syntax::max_nesting)
      throw Error(error(Code::too_large, quotation_, "this is nested more than {} deep", syntax::max_nesting));
    if (forest.kind(node) == Forest::Kind::ambiguity) return smallest_reading(tree, node, depth);
    if (forest.kind(node) == Forest::Kind::token) return leaf_of(tree, node);
    const sdf::Production& production = grammar_[forest.production(node)];
    if (sdf::is_list_node(grammar_, forest, node)) return list_of(tree, node, depth);
    if (production.is_hole) return hole_at(forest, forest.child(node, 0), production.result);
    const sdf::Symbol& result = grammar_[production.result];
    if (!fault_ && production.arity == 0 && !forest.extent(node).is_empty() &&
        (result.form == sdf::Form::optional || result.form == sdf::Form::alternative)) {
      fault_ = error(Code::unsupported, forest.extent(node).in(source_),
                     "a quotation cannot match or build this, since `{}` has one term for all its texts",
                     grammar_.name_of(production.result))
                   .help("in the grammar, give each of those texts a production with a constructor");
    }
    std::vector<syntax::Node> parts;
    for (std::size_t i = 0; i < production.children.size(); ++i) {
      if (grammar_[production.children[i]].has_term()) parts.push_back(term_of(tree, forest.child(node, i), depth + 1));
    }
    if (production.is_injection()) return std::move(parts[0]);
    return production.constructor.empty()
               ? make_.of(Kind::tuple, std::move(parts))
               : make_.named(Kind::application, '@' + production.constructor, std::move(parts));
  }

  /// A variable stands for as much as it can, so the reading with the fewest nodes is meant.
  syntax::Node smallest_reading(const sdf::Tree& tree, NodeId node, std::size_t depth) {
    std::vector<std::pair<syntax::Node, NodeId>> readings;
    for (const NodeId each : tree.forest.children(node)) readings.emplace_back(term_of(tree, each, depth + 1), each);
    std::ranges::stable_sort(readings, {}, [](const auto& each) { return node_count(each.first); });
    const sdf::Extent extent = tree.forest.extent(node);
    const bool has_variables = holes_.lower_bound(extent.begin) != holes_.lower_bound(extent.end);
    for (const auto& [term, other] : readings) {
      if (!fault_ && !is_same_term(term, readings[0].first) &&
          (!has_variables || node_count(term) == node_count(readings[0].first))) {
        fault_ = sdf::ambiguity_error(tree, grammar_, readings[0].second, other);
      }
    }
    return std::move(readings[0].first);
  }

  syntax::Node list_of(const sdf::Tree& tree, NodeId node, std::size_t depth) {
    const Forest& forest = tree.forest;
    std::vector<syntax::Node> elements;
    sdf::visit_list_backwards(grammar_, forest, node, [&](NodeId item) {
      const sdf::Symbol* token = forest.kind(item) == Forest::Kind::token ? &grammar_[forest.symbol(item)] : nullptr;
      if (token == nullptr || token->has_term()) {
        elements.push_back(term_of(tree, item, depth + 1));
      } else if (token->text == sdf::sequence_hole) {
        elements.push_back(make_.of(Kind::splice, syntax::nodes(holes_.at(forest.extent(item).begin))));
      }
    });
    std::ranges::reverse(elements);
    return make_.list(std::move(elements));
  }

  /// A variable within a token, as in `"hello $name"`, stands for a part of its text.
  syntax::Node leaf_of(const sdf::Tree& tree, NodeId node) {
    const std::string_view text = tree.source->text;
    sdf::Extent rest = tree.forest.extent(node);
    if (grammar_[tree.forest.symbol(node)].yield == sdf::Yield::character)
      return make_.integer(sdf::character_at(text, rest.begin).code);
    std::vector<syntax::Node> parts;
    const auto add_text = [&](std::uint32_t end) {
      parts.push_back(make_.named(Kind::string, std::string(text.substr(rest.begin, end - rest.begin))));
    };
    for (auto hole = holes_.lower_bound(rest.begin); hole != holes_.end() && hole->first < rest.end; ++hole) {
      add_text(hole->first);
      parts.push_back(make_.of(Kind::splice, syntax::nodes(hole->second)));
      rest.begin = hole->first + static_cast<std::uint32_t>(sdf::single_hole.size());
    }
    add_text(rest.end);
    return parts.size() == 1 ? std::move(parts[0]) : make_.of(Kind::quotation, std::move(parts));
  }

  QuotationReader& reader_;
  const sdf::Grammar& grammar_;
  Span quotation_;
  dynamic::Maker make_;
  Source source_;
  std::vector<std::uint32_t> offsets_;  // For each byte of the marked text, and its end: the offset in the module.
  std::map<std::uint32_t, syntax::Node> holes_;  // By their offsets in the marked text.
  std::optional<Diagnostic> fault_;              // The first within the current reading.
  std::vector<std::pair<syntax::Node, Diagnostic>> faulty_readings_;
};

QuotationReader::QuotationReader(const sdf::Language& language) : grammar_(with_holes(language)) {}

syntax::Node QuotationReader::read(const Span& quotation) { return Reading(*this, quotation).run(); }

/// The sort of expressions is taken to be the one with the most brackets and infix operators.
std::vector<sdf::ProductionId> QuotationReader::expression_starts() const {
  std::pair<std::size_t, sdf::ProductionId> best;
  const auto is_typical = [&](sdf::ProductionId id) {
    const sdf::Production& each = grammar_[id];
    return each.is_bracket || (each.left_recursive != sdf::Production::no_child &&
                               each.right_recursive != sdf::Production::no_child && each.children.size() == 3);
  };
  for (const sdf::ProductionId start : grammar_[grammar_.start].productions) {
    const sdf::Symbol& sort = grammar_[grammar_[start].children[0]];
    const auto score = static_cast<std::size_t>(std::ranges::count_if(sort.productions, is_typical));
    if (sort.form == sdf::Form::sort && score > best.first) best = {score, start};
  }
  return best.first == 0 ? std::vector<sdf::ProductionId>() : std::vector{best.second};
}

bool QuotationReader::is_text(std::int64_t number) {
  if (number == 0) return false;
  const sdf::Symbol& symbol = grammar_[static_cast<sdf::SymbolId>(number - 1)];
  return std::ranges::all_of(symbol.productions, [&](sdf::ProductionId id) {
    const sdf::Production& each = grammar_[id];
    return each.is_hole || each.is_reject ||
           (each.is_injection() && grammar_[each.children[0]].yield == sdf::Yield::text);
  });
}

bool QuotationReader::narrow(syntax::Node& variable, std::int64_t text) {
  constexpr std::size_t max_constructors = 4;
  const auto wanted = static_cast<sdf::SymbolId>(text - 1);
  const dynamic::Maker make{variable.span};
  using Chain = std::pair<sdf::SymbolId, std::vector<std::string>>;  // A symbol, and the constructors above it.
  std::vector<Chain> level{{static_cast<sdf::SymbolId>(variable.number - 1), {}}};
  for (std::size_t length = 0; length <= max_constructors; ++length) {
    const auto arrives = [&](const Chain& each) { return routes_.injects(each.first, wanted); };
    if (const auto found = std::ranges::find_if(level, arrives); found != level.end()) {
      if (std::ranges::any_of(level, [&](const Chain& each) { return arrives(each) && each.second != found->second; }))
        return false;
      for (std::size_t i = length; i > 0; --i)
        variable =
            make.named(syntax::Kind::application, '@' + found->second[i - 1], syntax::nodes(std::move(variable)));
      return true;
    }
    std::vector<Chain> next;
    for (const auto& [symbol, constructors] : level) {
      for (const sdf::Production& each : grammar_.productions) {
        if (each.role != sdf::Production::Role::plain || each.children.size() != 1 || each.arity != 1 ||
            each.constructor.empty() || !routes_.injects(symbol, each.result))
          continue;
        next.emplace_back(each.children[0], constructors).second.push_back(each.constructor);
      }
    }
    level = std::move(next);
  }
  return false;
}

}  // namespace pleach::internal::stratego::grammars
