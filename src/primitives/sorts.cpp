#include "primitives/sorts.hpp"

#include <array>
#include <map>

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
Sort take_sort(std::string_view& rest, std::string_view whole) {
  Sort sort{std::string(rest.substr(0, rest.find_first_of("(),")))};
  rest.remove_prefix(sort.name.size());
  const bool has_arguments = rest.starts_with('(');
  for (char separator = '('; has_arguments && rest.starts_with(separator); separator = ',') {
    rest.remove_prefix(1);
    if (!rest.starts_with(')')) sort.arguments.push_back(take_sort(rest, whole));
  }
  if (has_arguments ? !rest.starts_with(')') : sort.name.empty()) throw bad_sort(whole);
  if (has_arguments) rest.remove_prefix(1);
  return sort;
}

Sort read_sort(std::string_view text) {
  std::string compact(text);
  std::erase(compact, ' ');
  if (compact.size() > max_sort_text) throw bad_sort(text);
  std::string_view rest = compact;
  Sort sort = take_sort(rest, text);
  if (!rest.empty()) throw bad_sort(text);
  return sort;
}

void require_known(const Sort& sort, const Signature& signature) {
  for (const Sort& argument : sort.arguments) require_known(argument, signature);
  if (signature.knows(sort)) return;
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

class SortTests final : public State {
 public:
  static constexpr Part part = Part::sorts;

  explicit SortTests(Host& host)
      : signature_(*host.context().program().signature), tester_(signature_, host.symbols(), host.heap()) {}

  /// A sort that the user gives as a string must be known. The compiler has checked the others, in which a name that is
  /// not known is a type variable.
  SortTester::SortId sort_named(std::string_view text, bool must_be_known) {
    auto& ids = must_be_known ? known_ids_ : ids_;
    if (const auto found = ids.find(text); found != ids.end()) return found->second;
    const Sort sort = read_sort(text);
    if (must_be_known) require_known(sort, signature_);
    return ids.emplace(text, tester_.add(sort)).first->second;
  }

  SortTester* operator->() { return &tester_; }

 private:
  const Signature& signature_;
  SortTester tester_;
  std::map<std::string, SortTester::SortId, std::less<>> ids_;
  std::map<std::string, SortTester::SortId, std::less<>> known_ids_;
};

bool fits(Host& host, Word term, Word sort, bool must_be_known) {
  const std::optional<std::string_view> text = as_string(sort);
  if (!text) throw bad_sort(shortened_aterm(sort, host.symbols(), max_sort_text));
  auto& tests = host.state<SortTests>();
  return tests->fits(term, tests.sort_named(*text, must_be_known));
}

Word has_sort(Host& host, Word term, Word sort) {
  return fits(host, term, sort, true) ? detail::retain(term) : detail::no_term;
}

Word check_sort(Host& host, Word term, Word sort) {
  if (!fits(host, term, sort, true))
    require_sort(term, read_sort(*as_string(sort)), host.context(), Code::failed, "the term");
  return detail::retain(term);
}

Word is_sort(Host& host, Word term, Word sort) {
  return fits(host, term, sort, false) ? detail::retain(term) : detail::no_term;
}

/// Ends the program unless `term` has the sort. `subject` is what the message calls the term.
Word cast(Host& host, Word term, Word sort, Word subject) {
  if (!fits(host, term, sort, false))
    require_sort(term, read_sort(*as_string(sort)), host.context(), Code::failed, *as_string(subject));
  return detail::retain(term);
}

/// Like cast(), but fails on a term of some other sort. A malformed term of this sort still ends the program.
Word select_sort(Host& host, Word term, Word sort, Word subject) {
  auto& tests = host.state<SortTests>();
  const SortTester::SortId id = tests.sort_named(*as_string(sort), false);
  if (tests->fits(term, id)) return detail::retain(term);
  return tests->is_meant_as(term, id) ? cast(host, term, sort, subject) : detail::no_term;
}

constexpr std::array sort_listing = {
    primitive<has_sort>("has_sort", Effects::errors),
    primitive<check_sort>("check_sort", Effects::errors),
    primitive<is_sort>("is_sort", Effects::errors, Role::compiler_only),
    primitive<cast>("cast", Effects::errors, Role::compiler_only),
    primitive<select_sort>("select_sort", Effects::errors, Role::compiler_only),
};

}  // namespace

Sort parse_sort(std::string_view text, const Program& program) {
  Sort sort = read_sort(text);
  require_known(sort, *program.signature);
  return sort;
}

void require_sort(Word term, const Sort& sort, Context& context, Code code, std::string_view subject) {
  const std::optional<SortMismatch> mismatch =
      find_sort_mismatch(term, sort, *context.program().signature, context.symbols(), context.heap());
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
