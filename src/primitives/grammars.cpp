// Parsing and printing by the SDF3 grammars of a program.
#include "primitives/grammars.hpp"

#include "platform/file.hpp"
#include "primitives/host.hpp"
#include "primitives/system_calls.hpp"
#include "sdf/language.hpp"
#include "sdf/print/format.hpp"

namespace pleach::internal::primitives {
namespace {

const sdf::Language& own_language(const Context& context) {
  const Grammars& grammars = context.program().grammars;
  if (!grammars.has_own) throw Error(error(Code::usage, {}, "this program has no grammar").help("--grammar names one"));
  return *grammars.all[0];
}

sdf::Limits limits_of(Context& context) {
  return {context.budget(), [&context] { context.poll_if_overdue(); }};
}

/// An empty name means the sort of the program's input.
std::string_view sort_named(Host& host, std::string_view name) {
  return name.empty() ? host.context().program().grammars.start_sort : name;
}

Source text_source(Word text) {
  return as_string(text) ? make_source("<string>", std::string(*as_string(text))) : nullptr;
}
Source file_source(Word path) { return as_c_string(path) ? read_source(*as_c_string(path)) : nullptr; }

template <Source (*read)(Word)>
Word parse_source(Host& host, Word subject, Word sort) {
  const sdf::Language& language = own_language(host.context());
  const Source source = as_string(sort) ? read(subject) : nullptr;
  if (!source) return detail::no_term;
  return language
      .parse(source, {sort_named(host, *as_string(sort))}, host.heap(), host.symbols(), limits_of(host.context()))
      .release();
}

Word try_parse_text(Host& host, Word text, Word sort) {
  try {
    return parse_source<text_source>(host, text, sort);
  } catch (const Error& failure) {
    const Code code = failure.diagnostic().code;
    if (code != Code::syntax && code != Code::layout) throw;
    return detail::no_term;
  }
}

template <Source (*read)(Word)>
Word format_source(Host& host, Word subject, Word sort) {
  const sdf::Language& language = own_language(host.context());
  const Source source = as_string(sort) ? read(subject) : nullptr;
  return source ? host.string(language.format(source, sort_named(host, *as_string(sort)), limits_of(host.context())))
                : detail::no_term;
}

Word print_text(Host& host, Word term, Word sort) {
  const sdf::Language& language = own_language(host.context());
  if (!as_string(sort)) return detail::no_term;
  return host.string(
      language.print({term, host.heap(), host.symbols()}, *as_string(sort), limits_of(host.context()), false));
}

/// Calls `work` with the language number `index`. As upstream's generated strategies do, fails on a term that does not
/// fit, and on a sort that the language lacks.
template <typename Work>
Word with_language(Host& host, Word index, const Work& work) {
  const auto& languages = host.context().program().grammars.all;
  const auto number = static_cast<std::size_t>(as_integer(index).value_or(-1));
  try {
    return number < languages.size() ? work(*languages[number]) : detail::no_term;
  } catch (const Error& failure) {
    if (failure.diagnostic().code != Code::unprintable && failure.diagnostic().code != Code::undeclared) throw;
    return detail::no_term;
  }
}

/// Returns a list of one box, which has the lines of the term's text.
Word grammar_boxes(Host& host, Word index, Word sort, Word term) {
  if (!as_string(sort)) return detail::no_term;
  return with_language(host, index, [&](const sdf::Language& language) {
    const sdf::Grammar& grammar = language.grammar();
    const std::string_view name = *as_string(sort);
    const auto starts = name == "start-symbols" ? grammar.declared_starts
                        : name.empty()          ? std::vector<sdf::ProductionId>()
                                                : grammar.starts_for(name);
    const std::shared_ptr<sdf::Language::Tables> tables = language.borrow_tables();
    const std::string text = print_term({term, host.heap(), host.symbols(), true}, tables->parser,
                                        tables->for_printing(), starts, limits_of(host.context()), false);
    ListBuilder lines(host.heap());
    for (std::size_t begin = 0, end = 0; end != std::string::npos; begin = end + 1) {
      end = text.find('\n', begin);
      lines.add(host.application("S", {host.string(std::string_view(text).substr(begin, end - begin))}));
    }
    ListBuilder boxes(host.heap());
    boxes.add(host.application("V", {empty_list, lines.finish()}));
    return boxes.finish();
  });
}

Word grammar_parenthesize(Host& host, Word index, Word /*sort*/, Word term) {
  const Word result = with_language(host, index, [&](const sdf::Language& language) {
    const std::shared_ptr<sdf::Language::Tables> tables = language.borrow_tables();
    const sdf::Limits limits = limits_of(host.context());
    sdf::Unparser unparser({term, host.heap(), host.symbols(), true}, tables->parser, tables->for_printing(), limits);
    sdf::Tree tree{nullptr, sdf::Forest(), sdf::NodeId::none};
    unparser.build(start_for(unparser, language.grammar(), {}), tree);
    std::vector<sdf::NodeId> bracketed =
        place_brackets(tree, language.grammar(), tables->for_printing().routes, {sdf::Bracketing::undecided});
    return unparser.with_parentheticals(std::move(bracketed), host.symbols()).release();
  });
  return result != detail::no_term ? result : detail::retain(term);
}

constexpr std::array grammar_listing = {
    primitive<parse_source<text_source>>("parse_text", Effects::state),
    primitive<parse_source<file_source>>("parse_file", Effects::files),
    primitive<try_parse_text>("try_parse_text", Effects::state),
    primitive<format_source<text_source>>("format_text", Effects::errors),
    primitive<format_source<file_source>>("format_file", Effects::files),
    primitive<print_text>("print_text", Effects::errors),
    primitive<grammar_boxes>("grammar_boxes", Effects::errors),
    primitive<grammar_parenthesize>("grammar_parenthesize", Effects::errors),
};

}  // namespace

Term read_program_input(std::optional<Format> format, const Source& source, Context& context, WithOrigins origins) {
  const Grammars& grammars = context.program().grammars;
  if (!format) format = grammars.has_own ? Format::source : format_of(source->path);
  if (format != Format::source) return read_term(*format, source, context.heap(), context.symbols(), origins);
  return own_language(context).parse(source, {grammars.start_sort, origins == WithOrigins::yes}, context.heap(),
                                     context.symbols(), limits_of(context));
}

void write_program_output(Format format, Word term, Context& context, Output& output,
                          const std::function<void()>& poll) {
  if (format != Format::source) return write_term(format, term, context.symbols(), output);
  output.put(
      own_language(context).print({term, context.heap(), context.symbols()}, {}, {context.budget(), poll}, true));
}

std::span<const Primitive> grammar_primitives() { return grammar_listing; }

}  // namespace pleach::internal::primitives
