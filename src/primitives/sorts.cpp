#include "primitives/sorts.hpp"

#include <array>

#include "formats/abbreviator.hpp"
#include "formats/aterm.hpp"
#include "primitives/host.hpp"

namespace pleach::internal::primitives {
namespace {

constexpr std::size_t max_sort_text = 1000;

Error bad_sort(std::string_view text) {
  return Error(error(Code::usage, {}, "`{}` is not a sort", text.substr(0, max_sort_text))
                   .help("write one as `Exp`, `List(Exp)` or `(String,Int)`"));
}

/// Parses the sort at the front of `rest`, which has no spaces, and removes it. `whole` is the full text, for errors.
Sort take_sort(std::string_view& rest, std::string_view whole, const Signature& signature) {
  Sort sort{std::string(rest.substr(0, rest.find_first_of("(),")))};
  rest.remove_prefix(sort.name.size());
  const bool has_arguments = rest.starts_with('(');
  for (char separator = '('; has_arguments && rest.starts_with(separator); separator = ',') {
    rest.remove_prefix(1);
    if (!rest.starts_with(')')) sort.arguments.push_back(take_sort(rest, whole, signature));
  }
  if (has_arguments ? !rest.starts_with(')') : sort.name.empty()) throw bad_sort(whole);
  if (has_arguments) rest.remove_prefix(1);
  if (signature.knows(sort)) return sort;
  std::vector<std::string_view> names;
  for (const Signature::Constructor& each : signature.constructors) names.emplace_back(each.result.name);
  throw Error(error(Code::undeclared, {}, "no constructor has the sort `{}`", sort.name).suggest(sort.name, names));
}

/// Returns `path` as text such as `Add.2 > [3] > Num.1`, counting children from 1. `terms` are the terms along it.
std::string path_text(const std::vector<Word>& terms, Abbreviator::Path path, const SymbolTable& symbols) {
  constexpr std::size_t shown_at_each_end = 8;
  std::string text;
  for (std::size_t level = 0; level < path.size(); ++level) {
    if (level == shown_at_each_end && path.size() > 2 * shown_at_each_end + 1) {
      text += formatted(" > ({} more)", path.size() - 2 * shown_at_each_end);
      level = path.size() - shown_at_each_end;
    }
    const std::optional<Application> root = as_application(terms[level]);
    const std::string_view name = root ? symbols[root->symbol].name : std::string_view();
    text += level == 0 ? "" : " > ";
    text += root ? formatted("{}.{}", name.empty() ? "()" : name, path[level] + 1) : formatted("[{}]", path[level] + 1);
  }
  return text;
}

Sort sort_named(Host& host, Word text) {
  return parse_sort(as_string(text).value_or(shortened_aterm(text, host.symbols(), max_sort_text)),
                    host.context().program());
}

Word has_sort(Host& host, Word term, Word sort) {
  const Signature& signature = *host.context().program().signature;
  return find_sort_mismatch(term, sort_named(host, sort), signature, host.symbols()) ? detail::no_term
                                                                                     : detail::retain(term);
}

Word check_sort(Host& host, Word term, Word sort) {
  require_sort(term, sort_named(host, sort), host.context(), Code::failed, "the term");
  return detail::retain(term);
}

constexpr std::array sort_listing = {
    primitive<has_sort>("has_sort", Effects::errors),
    primitive<check_sort>("check_sort", Effects::errors),
};

}  // namespace

Sort parse_sort(std::string_view text, const Program& program) {
  std::string compact(text);
  std::erase(compact, ' ');
  if (compact.size() > max_sort_text) throw bad_sort(text);
  std::string_view rest = compact;
  Sort sort = take_sort(rest, text, *program.signature);
  if (!rest.empty()) throw bad_sort(text);
  return sort;
}

void require_sort(Word term, const Sort& sort, Context& context, Code code, std::string_view subject) {
  const std::optional<SortMismatch> mismatch =
      find_sort_mismatch(term, sort, *context.program().signature, context.symbols());
  if (!mismatch) return;
  const std::vector<Word> terms = terms_along(term, mismatch->path);
  std::uint32_t origin = 0;
  for (auto each = terms.rbegin(); each != terms.rend() && origin == 0; ++each) origin = decoration_of(*each).origin;
  const Abbreviator abbreviator(context.symbols(), Abbreviator::Notation::aterm);
  Diagnostic report =
      error(code, context.heap().origins().span_of(origin), "{} is not of sort {}", subject, sort.text());
  report.notes.push_back(formatted("expected {}, found {}", mismatch->wanted.text(), abbreviator.brief(terms.back())));
  if (!mismatch->path.empty()) report.notes.push_back("at " + path_text(terms, mismatch->path, context.symbols()));
  throw Error(std::move(report));
}

std::span<const Primitive> sort_primitives() { return sort_listing; }

}  // namespace pleach::internal::primitives
