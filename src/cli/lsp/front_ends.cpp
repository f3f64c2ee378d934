#include "cli/lsp/front_ends.hpp"

#include <algorithm>

#include "ag/names.hpp"
#include "ag/parser.hpp"
#include "cli/lsp/paths.hpp"
#include "sdf/names.hpp"
#include "sdf/syntax/parser.hpp"
#include "stratego/compile.hpp"
#include "stratego/syntax/cursor.hpp"
#include "trs/names.hpp"
#include "trs/rec_parser.hpp"

#ifdef PLEACH_CODE
#include "codemod/languages/languages.hpp"
#include "codemod/rules/rules.hpp"
#endif

namespace pleach::internal::lsp {
namespace {

/// An editor has room for many more than a terminal, and those of other files must not crowd out the open file's.
constexpr std::size_t max_diagnostics = 1000;

/// The SDF3 module or folder from which an import such as `signatures/Exp-sig` is generated.
std::optional<std::string> generating_grammar(const stratego::syntax::Import& import) {
  std::string_view name = import.path;
  if (name.starts_with("src-gen/")) name.remove_prefix(name.find('/') + 1);
  const std::string_view kind = name.substr(0, name.find('/'));
  if (kind != "signatures" && kind != "pp") return std::nullopt;
  name.remove_prefix(std::min(kind.size() + 1, name.size()));
  if (!import.is_wildcard && !name.ends_with("-sig") && !name.ends_with("-pp")) return std::nullopt;
  return std::string(import.is_wildcard ? name : name.substr(0, name.rfind('-')));
}

/// Returns the start of a module, up to the section after its last `imports` or `language`. Parsing all of a large
/// module would add a tenth to the time for each edit.
Source stratego_preamble(const Source& source, bool& defines_main) {
  using stratego::syntax::Keyword;
  using stratego::syntax::TokenType;
  const stratego::syntax::Cursor tokens(source);
  std::size_t end = std::string::npos;
  for (std::uint32_t at = 0; !tokens.is(at, TokenType::end); ++at) {
    if (tokens.is(at, Keyword::imports) || tokens.is(at, Keyword::language)) {
      end = std::string::npos;
    } else if (end == std::string::npos && tokens.token(at).starts_line && tokens.starts_section(at)) {
      end = tokens.token(at).offset;
    }
    defines_main |=
        tokens.text(at) == "main" && (tokens.is(at + 1, TokenType::equals) || tokens.is(at + 1, TokenType::colon));
  }
  return make_source(source->path, source->text.substr(0, end));
}

Header stratego_header(const Source& source, const Settings& /*unused*/) {
  std::vector<std::string> extensions = {".str", ".str2"};
  if (has_extension(source->path, ".str2")) std::ranges::reverse(extensions);
  Header header;
  stratego::on_large_stack([&] {
    Diagnostics ignored = Diagnostics::ignoring();
    const stratego::syntax::Module module =
        stratego::parse_file(stratego_preamble(source, header.defines_main), ignored);
    header.module = module.name;
    for (const stratego::syntax::Import& each : module.imports) {
      const Span span{source, each.span.offset, each.span.length};
      header.imports.push_back({each.path, extensions, each.is_wildcard, span});
      if (const std::optional<std::string> grammar = generating_grammar(each))
        header.imports.push_back({*grammar, {".sdf3"}, each.is_wildcard, span});
    }
    for (const Span& each : module.languages) header.source_languages.emplace_back(each.text());
  });
  return header;
}

stratego::Location stratego_location(const Input& input) {
  stratego::Location location{.path = input.main->path,
                              .include_folders = input.options.include_folders,
                              .main = input.main,
                              .unsaved = input.unsaved};
  if (input.source_languages.empty()) {
    location.grammar = input.options.grammar;
    location.start_sort = input.options.start_sort;
  }
  return location;
}

void check_stratego(const Input& input, Diagnostics& diagnostics) {
#ifdef PLEACH_CODE
  if (!input.source_languages.empty()) {
    for (const codemod::Table* each : codemod::declared_languages(input.main))
      codemod::check_rules(stratego_location(input), codemod::language_of(*each), diagnostics);
    return;
  }
#endif
  stratego::check(stratego_location(input), diagnostics);
}

NameIndex index_stratego(const Input& input) { return stratego::index_names(stratego_location(input)); }

Header sdf_header(const Source& source, const Settings& /*unused*/) {
  Recovery ignored;
  const sdf::syntax::Module module = sdf::syntax::parse_module(source, ignored);
  Header header{module.name};
  for (const sdf::syntax::Import& each : module.imports)
    header.imports.push_back({each.name, {".sdf3"}, false, each.span});
  return header;
}

void check_sdf(const Input& input, Diagnostics& diagnostics) {
  sdf::check_text(input.main, input.options.include_folders, input.unsaved, diagnostics);
}

NameIndex index_sdf(const Input& input) {
  return sdf::index_names(input.main, input.options.include_folders, input.unsaved);
}

Header ag_header(const Source& source, const Settings& settings) {
  Recovery ignored;
  Header header;
  for (const ag::Name& each : ag::parse_file(source, settings.dialect, ignored).includes)
    header.imports.push_back({each.text, {"", ".ag"}, false, each.span});
  return header;
}

void check_ag(const Input& input, Diagnostics& diagnostics) {
  ag::check_text(input.main, input.options.include_folders, input.unsaved, diagnostics, input.dialect);
}

NameIndex index_ag(const Input& input) {
  return ag::index_names(input.main, input.options.include_folders, input.unsaved, input.dialect);
}

Header rec_header(const Source& source, const Settings& /*unused*/) {
  Recovery ignored;
  Header header;
  for (const Span& each : trs::parse_rec(source, ignored).imports)
    header.imports.push_back({lower_case(each.text()), {".rec"}, false, each});
  return header;
}

Header no_header(const Source& /*unused*/, const Settings& /*unused*/) { return {}; }

void check_trs(const Input& input, Diagnostics& diagnostics) { trs::check(input.main, input.unsaved, diagnostics); }

NameIndex index_trs(const Input& input) { return trs::index_names(input.main, input.unsaved); }

}  // namespace

std::span<const FrontEnd> front_ends() {
  static const std::vector<FrontEnd> all = {
      {{"stratego"},
       {".str", ".str2"},
       "//",
       "_-'",
       "all case cast constructors else end extend external fail id if import-term imports in internal is language let "
       "module not one otherwise overlays override prim proceed rec rules signature some sorts strategies switch test "
       "then using where with",
       stratego_header,
       check_stratego,
       index_stratego},
      {{"sdf3"},
       {".sdf3"},
       "//",
       "_-",
       "LAYOUT assoc avoid bracket case-insensitive context-free imports keyword layout left lexical longest-match "
       "module non-assoc non-nested options prefer priorities reject restrictions right sorts start-symbols syntax "
       "template tokenize",
       sdf_header,
       check_sdf,
       index_sdf},
      {{"ag", "uuag"},
       {".ag", ".lag"},
       "--",
       "_'",
       "ATTR CHN DATA EITHER INCLUDE INCREMENTAL INH MAP MAYBE MODULE SELF SEM SET SYN TYPE UNIQUEREF UPDATE USE "
       "WRAPPER imports inst lhs loc",
       ag_header,
       check_ag,
       index_ag},
      {{"rec"},
       {".rec"},
       "#",
       "_'\"",
       "CONS END-SPEC EVAL OPNS REC-SPEC RULES SORTS VARS and-if if",
       rec_header,
       check_trs,
       index_trs},
      {{"tram"}, {".trm"}, "!", ".@$*&", "", no_header, check_trs, index_trs},
      {{"ari"}, {".ari"}, ";", "~!@$%^&*_-+=<>.?/'", "format fun rule", no_header, check_trs, index_trs},
  };
  return all;
}

const FrontEnd* front_end_for(std::string_view path) {
  const std::string extension = lower_case(path.substr(std::min(path.rfind('.'), path.size())));
  for (const FrontEnd& each : front_ends()) {
    if (std::ranges::count(each.extensions, extension) > 0) return &each;
  }
  return nullptr;
}

std::string_view extension_for(std::string_view language_id) {
  if (language_id == "stratego2") return ".str2";
  for (const FrontEnd& each : front_ends()) {
    if (std::ranges::count(each.language_ids, language_id) > 0) return each.extensions[0];
  }
  return {};
}

std::vector<std::string> search_path(const Header::Import& import, const std::string& importer, const std::string& main,
                                     const Header& main_header, const api::ProgramOptions& options) {
  const std::string& extension = import.extensions.back();
  if (extension == ".rec") return {folder_of(importer)};
  std::vector<std::string> folders = {folder_of(extension == ".ag" ? importer : main)};
  std::string root = folder_of(main);
  for (auto levels = std::ranges::count(main_header.module, '/'); levels > 0; --levels) root = folder_of(root);
  const bool is_sdf_program = has_extension(main, ".sdf3");
  if (is_sdf_program) folders.push_back(root);
  folders.insert(folders.end(), options.include_folders.begin(), options.include_folders.end());
  if (!is_sdf_program) folders.push_back(root);
  if (extension != ".sdf3" || is_sdf_program) return folders;

  // A Stratego program looks for its grammars in further places.
  const std::vector<std::string> own = folders;
  if (!options.grammar.empty()) folders.insert(folders.begin(), folder_of(options.grammar));
  for (const char* const relative : {"syntax", "../syntax"}) {
    for (const std::string& each : own) folders.push_back(path_within(each, relative));
  }
  return folders;
}

std::vector<Diagnostic> diagnostics_of(const std::function<void(Diagnostics&)>& work) {
  std::vector<Diagnostic> found;
  Diagnostics diagnostics([&](const Diagnostic& each) { found.push_back(each); }, max_diagnostics);
  try {
    work(diagnostics);
  } catch (const Error& failure) {
    found.push_back(failure.diagnostic());
  } catch (const Rejected&) {
    // Its reasons have been reported.
  } catch (const std::bad_alloc&) {
    found.push_back(error(Code::memory_limit, {}, "the system has no more memory"));
  } catch (const std::system_error& failure) {
    found.push_back(error(Code::io, {}, "{}", failure.what()));
  }
  return found;
}

}  // namespace pleach::internal::lsp
