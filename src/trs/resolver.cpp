#include "trs/resolver.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <charconv>

#include "platform/file.hpp"

namespace pleach::internal::trs {
namespace {

/// Returns the span from the condition's first name to its last, extended over the closing parentheses that balance it.
Span extent_of(const SyntaxCondition& condition, const Source& source) {
  const std::uint32_t start = std::min(condition.left[0].offset, condition.right[0].offset);
  const SyntaxNode& last = (start == condition.left[0].offset ? condition.right : condition.left).back();
  Span span{source, start, last.offset + last.length - start};
  auto open = std::ranges::count(span.text(), '(') - std::ranges::count(span.text(), ')');
  for (; open > 0 && source->text[start + span.length] == ')'; --open) ++span.length;
  return span;
}

}  // namespace

Resolver::Resolver(const Spec& spec, Source source, SymbolTable& symbols, Diagnostics& diagnostics)
    : spec_(spec), source_(std::move(source)), symbols_(symbols), diagnostics_(diagnostics) {}

FlatTerm Resolver::subject(SyntaxView term) { return resolve(term, Role::subject, {}); }

ir::Rule Resolver::rule(const SyntaxRule& rule, Severity unbound) {
  bound_.clear();
  variable_count_ = 0;
  unbound_severity_ = purpose_ == Purpose::running ? unbound : Severity::warning;
  ir::Rule result{resolve(rule.left, Role::pattern, {}), {}, {}, 0, rule.span};
  if (result.left[0].kind != FlatNode::Kind::symbol) {
    diagnostics_.report(error(Code::left_side, span_of(rule.left[0], source_),
                              "a left side must start with a symbol, not a {}",
                              result.left[0].kind == FlatNode::Kind::variable ? "variable" : "datum"));
  }
  for (const SyntaxCondition& condition : rule.conditions) {
    FlatTerm left = resolve(condition.left, Role::built, {});
    const Role role = condition.kind == ir::Condition::Kind::match ? Role::pattern : Role::built;
    result.conditions.push_back(
        {condition.kind, std::move(left), resolve(condition.right, role, sort_of(condition.left[0]))});
    result.condition_spans.push_back(extent_of(condition, source_));
  }
  for (const SyntaxNode& node : rule.left) result.left_names.emplace_back(node.offset, node.length);
  result.right = resolve(rule.right, Role::built, sort_of(rule.left[0]));
  result.variable_count = variable_count_;
  if (purpose_ == Purpose::running) check_size(result);
  return result;
}

FlatTerm Resolver::resolve(SyntaxView term, Role role, Sort expected) {
  const bool has_sorts = spec_.language == Language::rec;
  FlatTerm result;
  result.reserve(term.size());
  // A stack of the sorts expected of the remaining arguments, with the next one on top.
  boost::container::small_vector<Sort, 32> expectations{expected};
  for (const SyntaxNode& node : term) {
    if (node.kind != Token::Kind::name) {
      append_datum(node, result);
      continue;
    }
    const std::string_view name = name_of(node, *source_);
    const Declaration* declared = nullptr;
    if (is_variable(name, node)) {
      result.push_back(variable(node, role));
    } else {
      declared = declaration(node);
      result.push_back(symbol_node(declared != nullptr ? declared->symbol : symbols_.intern(name, node.arity)));
    }
    if (!has_sorts) continue;
    if (declared == nullptr || declared->result.data() != expectations.back().data())
      check_sort(node, expectations.back());
    expectations.pop_back();
    for (std::size_t i = node.arity; i-- > 0;)
      expectations.push_back(declared != nullptr ? declared->arguments[i] : Sort());
  }
  measure(result, symbols_);
  return result;
}

bool Resolver::is_variable(std::string_view name, const SyntaxNode& node) const {
  if (node.arity > 0) return false;
  if (spec_.language == Language::rec) return variable_sorts_.contains(name);
  if (spec_.language == Language::ari) return !spec_.declarations.contains(name) && !may_be_declared(name);
  return is_tram_variable(name);
}

FlatNode Resolver::variable(const SyntaxNode& node, Role role) {
  const std::string_view name = name_of(node, *source_);
  if (role == Role::subject) return symbol_node(symbols_.intern(name, 0));
  const bool is_wildcard = spec_.language == Language::tram && name == "*";
  if (role == Role::pattern && (is_wildcard || !bound_.contains(name))) bound_[name] = variable_count_++;
  if (const auto found = bound_.find(name); found != bound_.end()) {
    return {.kind = FlatNode::Kind::variable, .value = found->second};
  }
  Diagnostic unbound = error(Code::unbound_variable, span_of(node, source_), "`{}` is built but never matched", name);
  unbound.severity = unbound_severity_;
  if (spec_.language == Language::ari) unbound.notes.emplace_back("a name that no `fun` declares is a variable");
  diagnostics_.report(std::move(unbound).suggest(name, names_in(spec_.declarations, names_in(bound_))));
  if (purpose_ == Purpose::running) return {.kind = FlatNode::Kind::unbound};
  return {.kind = FlatNode::Kind::variable, .value = bound_[name] = variable_count_++};
}

/// Returns the declaration of the node's symbol. Returns null in Tram, which has no declarations, and after an error.
const Declaration* Resolver::declaration(const SyntaxNode& node) {
  const std::string_view name = name_of(node, *source_);
  const auto found = spec_.declarations.find(name);
  if (found != spec_.declarations.end()) {
    const Declaration& declared = found->second;
    if (declared.arguments.size() == node.arity) return &declared;
    diagnostics_.report(error(Code::wrong_arity, span_of(node, source_), "`{}` takes {}, but is given {}", name,
                              counted(declared.arguments.size(), "argument"), node.arity)
                            .see(declared.span, "it is declared here"));
  } else if (spec_.language == Language::tram ? is_tram_variable(name) : variable_sorts_.contains(name)) {
    diagnostics_.report(
        error(Code::wrong_arity, span_of(node, source_), "`{}` is a variable, and takes no arguments", name));
  } else if (spec_.language != Language::tram && !may_be_declared(name)) {
    diagnostics_.report(error(Code::undeclared, span_of(node, source_), "`{}` is not declared", name)
                            .suggest(name, names_in(spec_.declarations, names_in(variable_sorts_))));
  }
  return nullptr;
}

void Resolver::append_datum(const SyntaxNode& node, FlatTerm& term) {
  const Span span = span_of(node, source_);
  try {
    if (node.kind == Token::Kind::datum)
      return term.push_back({.kind = FlatNode::Kind::integer, .value = datum_value(span)});
    if (kept_ == nullptr) {
      throw Error(error(Code::syntax, span, "`{}` may stand only in a file for `pleach tram -M` or `-m`", span.text()));
    }
    std::size_t number = 0;
    std::from_chars(span.text().data() + 1, span.text().data() + span.length, number);
    if (number == 0 || number > kept_->size()) {
      throw Error(error(Code::undeclared, span, "there is no `{}`: {} kept so far", span.text(),
                        counted(kept_->size(), "term")));
    }
    const FlatTerm& kept = (*kept_)[number - 1];
    if (term.size() + kept.size() > max_file_size)
      throw Error(error(Code::too_large, span, "this term grows too large"));
    term.insert(term.end(), kept.begin(), kept.end());
  } catch (const Error& mistake) {
    diagnostics_.report(mistake.diagnostic());
    term.push_back({.kind = FlatNode::Kind::integer});
  }
}

Sort Resolver::sort_of(const SyntaxNode& node) const {
  const std::string_view name = name_of(node, *source_);
  if (const auto found = variable_sorts_.find(name); node.arity == 0 && found != variable_sorts_.end())
    return found->second;
  const auto found = spec_.declarations.find(name);
  return found == spec_.declarations.end() ? Sort() : found->second.result;
}

/// Returns where the variable or the symbol of a node that has a sort is declared.
Span Resolver::declaration_place(const SyntaxNode& node) const {
  const std::string_view name = name_of(node, *source_);
  const auto variable = variable_sorts_.find(name);
  if (node.arity == 0 && variable != variable_sorts_.end()) return span_of_key(variable->first, source_);
  return spec_.declarations.at(name).span;
}

void Resolver::check_sort(const SyntaxNode& node, Sort expected) {
  if (const Sort sort = sort_of(node); !sort.empty() && !expected.empty() && sort != expected) {
    diagnostics_.report(error(Code::wrong_sort, span_of(node, source_), "`{}` has sort `{}`, but `{}` is needed here",
                              name_of(node, *source_), sort, expected)
                            .see(declaration_place(node), "it is declared here"));
  }
}

void Resolver::check_size(const ir::Rule& rule) {
  std::size_t matched = 0;
  std::size_t built = rule.conditions.size();
  std::size_t widest = 0;
  ir::for_each_term(rule, [&](const FlatTerm& term, bool is_pattern) {
    for (const FlatNode& node : term) widest = std::max<std::size_t>(widest, arity_of(node, symbols_));
    if (is_pattern) matched += term.size();
    if (!is_pattern) built += static_cast<std::size_t>(std::ranges::count(ir::closed_subterms(term), false));
  });
  const auto check = [&](std::size_t amount, std::size_t limit, std::string_view what) {
    if (amount > limit)
      diagnostics_.report(
          error(Code::too_large, rule.span, "this rule has {} {}; the limit is {}", amount, what, limit));
  };
  check(widest, ir::max_rule_arity, "arguments to one symbol");
  check(matched, ir::max_pattern_symbols, "symbols in its patterns");
  check(built, ir::max_built_symbols, "symbols to build around its variables");
}

void warn_of_defined_symbols(SyntaxView pattern, const Source& source,
                             const std::function<bool(std::string_view)>& is_defined, Diagnostics& diagnostics) {
  for (const SyntaxNode& node : pattern) {
    if (const std::string_view name = name_of(node, *source); is_defined(name)) {
      diagnostics.report(warning(Code::reducible_pattern, span_of(node, source),
                                 "`{}` has rules, so this pattern matches only where none of them applied", name));
    }
  }
}

}  // namespace pleach::internal::trs
