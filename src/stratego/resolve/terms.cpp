// Patterns and built terms. The strategies in a term become steps before its build, or after its match.
#include <algorithm>
#include <bit>
#include <charconv>

#include "formats/aterm.hpp"
#include "ir/rules.hpp"
#include "runtime/context.hpp"
#include "stratego/resolve/resolver.hpp"
#include "term/values.hpp"

namespace pleach::internal::stratego::resolve {
namespace {

Term cons_term(Term head, Term tail) {
  return {Term::Kind::application, builtin::cons, terms(std::move(head), std::move(tail))};
}

bool is_empty_list(const Term& term) { return term.kind == Term::Kind::word && term.value == empty_list; }

/// Converts a term that `import-term` has read into syntax, as if it had been written at `span`.
Node as_syntax(Word term, const SymbolTable& symbols, const Span& span) {
  const auto with_children = [&](Node node, const auto& children) {
    for (const Word child : children) node.children.push_back(as_syntax(child, symbols, span));
    if (node.kind == Kind::list) node.children.emplace_back();
    return node;
  };
  Node plain;
  if (const auto number = as_integer(term)) {
    plain = {Kind::integer, span, {}, *number};
  } else if (const auto real = as_real(term)) {
    plain = {Kind::real, span, real_text(*real)};
  } else if (const auto text = as_string(term)) {
    plain = {Kind::string, span, std::string(*text)};
  } else if (const auto root = as_application(term)) {
    plain = with_children({Kind::application, span, "@" + symbols[root->symbol].name}, root->arguments);
  } else {
    plain = with_children({Kind::list, span}, Elements(term));
  }
  if (!is_decorated(term)) return plain;
  Node annotated{Kind::annotated, span};
  annotated.children.push_back(std::move(plain));
  annotated.children.push_back(as_syntax(decoration_of(term).annotations, symbols, span));
  return annotated;
}

}  // namespace

bool Resolver::is_constant(const Node& node) const {
  return node.kind == Kind::name && globals_.is_term_name(node.text, 0, in_library());
}

const syntax::Overlay* Resolver::overlay_at(const Node& node) const {
  if (node.kind != Kind::name && node.kind != Kind::application) return nullptr;
  return globals_.overlay(node.text, node.children.size(), in_library());
}

SymbolId Resolver::symbol(std::string_view name, std::size_t arity, const Span& span) {
  if (arity > ir::max_rule_arity) {
    throw Error(
        error(Code::too_large, span, "a constructor or a tuple may have {} arguments at most", ir::max_rule_arity));
  }
  if (name == "Nil" && arity == 0) return builtin::nil;
  if (name == "Cons" && arity == 2) return builtin::cons;
  return unit_.symbols.intern(name.substr(name.starts_with('@') ? 1 : 0), static_cast<std::uint32_t>(arity));
}

Term Resolver::application(const Node& node, std::vector<Term> arguments) {
  const SymbolId id = symbol(node.text, arguments.size(), node.span);
  const bool needs_declaration = !node.text.empty() && !node.text.starts_with('@') && id >= builtin::count;
  if (needs_declaration && !globals_.has_constructor(node.text, arguments.size(), in_library())) {
    report_unknown(node.text, [&] { return globals_.unknown_constructor(node, arguments.size()); });
  }
  return arguments.empty() ? word_term(detail::constant(id)) : Term{Term::Kind::application, id, std::move(arguments)};
}

Term Resolver::constant_term(Literal value) {
  const auto next = static_cast<std::uint32_t>(unit_.literals.size());
  // Reals are compared by their bits: 0.0 and -0.0 are equal as numbers, but not as terms.
  const double* real = std::get_if<double>(&value);
  const std::uint32_t index = real != nullptr ? reals_.emplace(std::bit_cast<std::uint64_t>(*real), next).first->second
                                              : literals_.emplace(value, next).first->second;
  if (index == next) unit_.literals.push_back(std::move(value));
  return {Term::Kind::literal, index};
}

Term Resolver::literal(const Node& node) {
  if (node.kind == Kind::string) return constant_term(node.text);
  if (node.kind == Kind::code) {
    throw Error(error(Code::misplaced, node.span, "a quotation of source code needs a language")
                    .help("for `rewrite`, `lint` and their tests, add a line such as `language python`; or name an "
                          "SDF3 grammar with --grammar"));
  }
  if (node.kind == Kind::integer) {
    const Word word = detail::integer(node.number);
    return integer_value(word) == node.number ? word_term(word) : constant_term(node.number);
  }
  double value = 0;
  const char* digits = node.text.c_str() + (node.text.starts_with('+') ? 1 : 0);
  if (std::from_chars(digits, node.text.c_str() + node.text.size(), value).ec != std::errc()) {
    diagnostics_.report(error(Code::too_large, node.span, "this number does not fit in a real of 64 bits"));
  }
  return constant_term(value);
}

/// Adds to `steps` a strategy that runs `strategy` and binds its result to a fresh variable, keeping the current term.
/// Returns the variable.
Term Resolver::computed(Strategy strategy, Steps& steps) {
  const Span span = strategy.span;
  const At at{span};
  Term result = variable_term(temporary());
  steps.push_back(at.where(at.then(std::move(strategy), at.match(result))));
  return result;
}

// Matching.

Strategy Resolver::match(const Node& node) {
  const At at{node.span};
  AfterMatch after;
  Strategy test = at.match(pattern(node, after));
  after.tests.insert(after.tests.begin(), std::move(test));
  if (after.projection) after.tests.push_back(std::move(*after.projection));
  return at.sequence(std::move(after.tests));
}

Term Resolver::pattern(const Node& node, AfterMatch& after) {
  Term result = bare_pattern(node, after);
  const bool is_written = result.kind != Term::Kind::variable || node.kind == Kind::name || node.kind == Kind::alias;
  if (is_written && watches(trace::Role::left_side)) result.span = node.span;
  return result;
}

Term Resolver::bare_pattern(const Node& node, AfterMatch& after) {
  if (const syntax::Overlay* overlay = overlay_at(node)) {
    return pattern(expanded(*overlay, node, node.children), after);
  }
  const At at{node.span};
  switch (node.kind) {
    case Kind::wildcard: return {Term::Kind::wildcard};
    case Kind::name: return is_constant(node) ? application(node, {}) : variable(node, true);
    case Kind::alias: {
      Term result = variable(node, true);
      result.parts.push_back(pattern(node[0], after));
      return result;
    }
    case Kind::application:
    case Kind::tuple: {
      std::vector<Term> arguments;
      for (const Node& argument : node.children) arguments.push_back(pattern(argument, after));
      return application(node, std::move(arguments));
    }
    case Kind::list: return list_pattern(node, after);
    case Kind::unparsed: bind_names_in(node); return {Term::Kind::wildcard};
    case Kind::ascribed: {
      Term whole = variable_term(temporary());
      after.tests.push_back(at.where(sort_check(node, whole)));
      whole.parts.push_back(pattern(node[0], after));
      return whole;
    }
    case Kind::annotated:
    case Kind::exploded: return primitive_pattern(node, after);
    case Kind::applied:
    case Kind::wrapped: {
      Term subterm = variable_term(temporary());
      Strategy projection = at.then(at.build(subterm), build(node));
      if (after.projection) {
        after.tests.push_back(at.where(std::move(projection)));
      } else {
        after.projection = std::move(projection);
      }
      return subterm;
    }
    case Kind::quotation: {
      Term subterm = variable_term(temporary());
      after.tests.push_back(at.where(at.then(build(node), at.match(subterm))));
      return subterm;
    }
    default: return literal(node);
  }
}

Term Resolver::list_pattern(const Node& node, AfterMatch& after) {
  std::span<const Node> elements = std::span(node.children).first(node.children.size() - 1);
  const Node* tail = &node.children.back();
  if (!tail->is_present() && !elements.empty() && is_list_variable(elements.back())) {
    tail = &elements.back();
    elements = elements.first(elements.size() - 1);
  }
  std::vector<Term> heads;
  for (const Node& element : elements) {
    if (is_list_variable(element)) {
      diagnostics_.report(error(Code::misplaced, element.span, "in a pattern, `{}` must end its list", element.text));
    }
    heads.push_back(pattern(element, after));
  }
  Term list = tail->is_present() ? pattern(*tail, after) : word_term(empty_list);
  for (; !heads.empty(); heads.pop_back()) list = cons_term(std::move(heads.back()), std::move(list));
  return list;
}

/// Resolves the patterns `t{annotations}` and `c#(ts)`, whose parts are extracted by primitives after the match.
Term Resolver::primitive_pattern(const Node& node, AfterMatch& after) {
  const At at{node.span};
  Term whole = variable_term(temporary());
  const auto test = [&, value = whole](std::string_view name, const Node& part) {
    if (part.kind == Kind::wildcard) return;
    // Reserve this test's position first: the tests of nested patterns use variables that it binds, so they must follow
    // it.
    const std::size_t place = after.tests.size();
    after.tests.emplace_back();
    Strategy fits = at.match(pattern(part, after));
    after.tests[place] = at.where(at.then(primitive(name, node.span, terms(value)), std::move(fits)));
  };
  if (node.kind == Kind::exploded) {
    test("constructor_of", node[0]);
    test("children_of", node[1]);
    return whole;
  }
  whole.parts.push_back(pattern(node[0], after));
  test("annotations_of", node[1]);
  return whole;
}

// Building.

Strategy Resolver::build(const Node& node) {
  if (node.kind == Kind::wrapped) return strategy(node[0]);
  Steps steps;
  Strategy last = node.kind == Kind::applied ? build(node[1]) : At{node.span}.build(built(node, steps));
  steps.push_back(std::move(last));
  if (node.kind == Kind::applied) steps.push_back(strategy(node[0]));
  return At{node.span}.sequence(std::move(steps));
}

Term Resolver::built(const Node& node, Steps& steps) {
  if (const syntax::Overlay* overlay = overlay_at(node)) return built(expanded(*overlay, node, node.children), steps);
  const auto parts = [&] {
    std::vector<Term> result;
    for (const Node& part : node.children) result.push_back(built(part, steps));
    return result;
  };
  switch (node.kind) {
    case Kind::wildcard:
      if (node[0].is_present()) return built(node[0], steps);
      diagnostics_.report(error(Code::misplaced, node.span, "`_` matches anything, so it cannot be built"));
      return word_term(empty_list);
    case Kind::alias:
      diagnostics_.report(
          error(Code::misplaced, node.span, "`{}@` names a part of a match, so it cannot be built", node.text));
      return word_term(empty_list);
    case Kind::name: return is_constant(node) ? application(node, {}) : variable(node, false);
    case Kind::application:
      if (node.text == "Conc" && node.children.size() == 2) {
        const At at{node.span};
        const std::vector<Term> lists = parts();
        return computed(at.guarded(primitive("append", node.span, lists), at.id(), at.build(application(node, lists))),
                        steps);
      }
      [[fallthrough]];
    case Kind::tuple: return application(node, parts());
    case Kind::list: return built_list(node, steps);
    case Kind::unparsed: bind_names_in(node); return word_term(empty_list);
    case Kind::ascribed: return computed(sort_check(node, built(node[0], steps)), steps);
    case Kind::annotated: return computed(primitive("annotate", node.span, parts()), steps);
    case Kind::exploded: return computed(primitive("implode", node.span, parts()), steps);
    case Kind::applied:
    case Kind::wrapped: return computed(watched(trace::Role::side_term, node.span, build(node)), steps);
    case Kind::quotation: return quotation(node, steps);
    default: return literal(node);
  }
}

Term Resolver::built_list(const Node& node, Steps& steps) {
  std::vector<Term> parts;
  for (const Node& part : node.children)
    parts.push_back(part.is_present() ? built(part, steps) : word_term(empty_list));
  Term list = std::move(parts.back());
  for (std::size_t i = parts.size() - 1; i-- > 0;) {
    if (!is_list_variable(node[i])) {
      list = cons_term(std::move(parts[i]), std::move(list));
    } else if (is_empty_list(list)) {
      list = std::move(parts[i]);
    } else {
      list = computed(primitive("append", node[i].span, terms(std::move(parts[i]), std::move(list))), steps);
    }
  }
  return list;
}

Term Resolver::quotation(const Node& node, Steps& steps) {
  const auto joined = [&](Term list) {
    return computed(primitive("SSL_concat_strings", node.span, terms(std::move(list))), steps);
  };
  const auto text_of = [&](std::span<const Node> written) {
    std::vector<Term> pieces;
    for (const Node& piece : written) {
      if (piece.kind != Kind::splice) {
        pieces.push_back(literal(piece));
        continue;
      }
      Term spliced = built(piece[0], steps);
      Strategy text = primitive("splice", piece.span, terms(std::move(spliced), constant_term(piece.text)));
      pieces.push_back(computed(std::move(text), steps));
    }
    Term list = word_term(empty_list);
    for (; !pieces.empty(); pieces.pop_back()) list = cons_term(std::move(pieces.back()), std::move(list));
    return joined(std::move(list));
  };

  // If a splice fails, its code releases all the earlier pieces of the string, which would make the code quadratic in
  // size. So a long `$[..]` is joined in chunks.
  constexpr std::size_t max_pieces = 32;
  std::span<const Node> rest = node.children;
  if (rest.size() <= max_pieces) return text_of(rest);
  Term last_first = word_term(empty_list);
  while (!rest.empty()) {
    const std::size_t count = std::min(rest.size(), max_pieces);
    // Add the chunk with a primitive. A plain build would be delayed until the end, and keep each chunk live until
    // then.
    Term part = cons_term(text_of(rest.first(count)), word_term(empty_list));
    last_first = computed(primitive("append", node.span, terms(std::move(part), std::move(last_first))), steps);
    rest = rest.subspan(count);
  }
  return joined(computed(primitive("reverse", node.span, terms(std::move(last_first))), steps));
}

Strategy Resolver::import_term(const Node& node) {
  try {
    const Source source = files_.find_beside(node.span.file, node.text);
    if (!source) throw Error(error(Code::missing_import, node.span, "cannot find the file `{}`", node.text));
    if (source->path.ends_with(".tbl")) {
      throw Error(error(Code::unsupported, node.span, "`{}` is an SDF parse table, and pleach reads none", node.text));
    }
    if (source->text.size() > max_module_size) {
      throw Error(error(Code::too_large, node.span, "`{}` is larger than {}", node.text, byte_size(max_module_size))
                      .help("read it when the program runs, with `ReadFromFile`"));
    }
    Budget budget(max_memory_cap);
    detail::Cells cells{};
    Heap heap(cells, budget);
    SymbolTable symbols;
    return build(as_syntax(read_aterm(source, heap, symbols).word(), symbols, node.span));
  } catch (const Error& failure) {
    diagnostics_.report(failure.diagnostic());
    return At{node.span}.fail();
  }
}

}  // namespace pleach::internal::stratego::resolve
