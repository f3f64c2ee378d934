#include "stratego/grammars/imports.hpp"

#include <filesystem>

#include "stratego/grammars/signature.hpp"

namespace pleach::internal::stratego::grammars {
namespace {

/// `signatures/a/b-sig` has the kind `signatures` and the module `a/b`. For a wildcard, the module is a folder.
struct GeneratedName {
  std::string_view kind;
  std::string module;
  bool is_parenthesize = false;
};

std::optional<GeneratedName> generated_name(const syntax::Import& import) {
  std::string_view path = import.path;
  if (path.starts_with("src-gen/")) path.remove_prefix(path.find('/') + 1);
  const std::string_view kind = path.substr(0, path.find('/'));
  path.remove_prefix(std::min(kind.size() + 1, path.size()));
  for (const auto& [folder, suffix] : {std::pair<std::string_view, std::string_view>{"signatures", "-sig"},
                                       {"pp", "-pp"},
                                       {"pp", "-parenthesize"},
                                       {"completion", "-cp"}}) {
    if (kind != folder) continue;
    if (import.is_wildcard) return GeneratedName{kind, std::string(path)};
    if (path.ends_with(suffix))
      return GeneratedName{kind, std::string(path.substr(0, path.size() - suffix.size())), suffix == "-parenthesize"};
  }
  return path == "completion" && kind == "completion" ? std::optional(GeneratedName{kind, {}}) : std::nullopt;
}

}  // namespace

std::vector<std::string> grammar_folders(const ProgramFiles& files) {
  namespace fs = std::filesystem;
  std::vector<std::string> folders;
  const auto add = [&](const fs::path& folder) {
    if (std::ranges::count(folders, folder.lexically_normal().string()) == 0)
      folders.push_back(folder.lexically_normal());
  };
  if (!files.location().grammar.empty()) add(fs::path(files.location().grammar).parent_path());
  for (const char* const subfolder : {"", "syntax", "../syntax"}) {
    for (const std::string& folder : files.folders())
      add(*subfolder == '\0' ? fs::path(folder) : fs::path(folder) / subfolder);
  }
  return folders;
}

Imports::Imports(ProgramFiles& files, Modules& modules, Diagnostics& diagnostics)
    : files_(files), modules_(modules), diagnostics_(diagnostics) {
  const Location& location = files.location();
  if (location.grammar.empty()) return;
  const auto language = std::make_shared<const sdf::Language>(files.read(location.grammar), location.include_folders,
                                                              diagnostics, files.finder());
  if (!location.start_sort.empty()) static_cast<void>(language->grammar().starts_for(location.start_sort));
  modules.grammars = {{language}, true, location.start_sort};
  add_signatures(language->modules());
}

bool Imports::is_generated(const syntax::Import& import) { return generated_name(import).has_value(); }

Source Imports::find(const std::string& module) {
  for (const std::string& folder : grammar_folders(files_)) {
    if (Source source = files_.finder()((std::filesystem::path(folder) / (module + ".sdf3")).lexically_normal()))
      return source;
  }
  return nullptr;
}

bool Imports::add(const syntax::Import& import) {
  const GeneratedName name = *generated_name(import);
  if (name.kind == "completion") return true;  // It is for editors, and defines nothing that a program calls.
  if (name.is_parenthesize) modules_.printers.language_names.push_back(name.module);
  const std::vector<std::string> wanted =
      import.is_wildcard ? files_.grammars_in(name.module, grammar_folders(files_)) : std::vector{name.module};
  bool is_found = name.is_parenthesize;
  for (const std::string& module : wanted) {
    const Source source = find(module);
    if (!source) continue;
    is_found = true;
    if (name.kind == "pp") modules_.printers.modules.push_back(source);
    // A folder may hold modules that the program has no use for, and that import those of another project.
    const auto missing = import.is_wildcard ? sdf::MissingModules::skip : sdf::MissingModules::report;
    if (!declared_.contains(source->text))
      add_signatures(sdf::load_modules(source, grammar_folders(files_), diagnostics_, files_.finder(), missing));
  }
  return is_found;
}

void Imports::add_signatures(const sdf::Modules& grammar) {
  for (const sdf::syntax::Module& module : grammar.all) {
    if (declared_.insert(module.source->text).second) modules_.own.push_back(signature_of(module));
  }
}

Diagnostic Imports::missing(const syntax::Import& import) const {
  const std::string module = generated_name(import)->module;
  std::vector<std::string> folders;
  for (const std::string& folder : grammar_folders(files_))
    folders.push_back(formatted("`{}`", folder.empty() ? "." : folder));
  return error(Code::missing_import, import.span, "cannot find the SDF3 {}, from which `{}` is made",
               import.is_wildcard ? formatted("modules `{}*.sdf3`", module.empty() ? "" : module + '/')
                                  : formatted("module `{}.sdf3`", module),
               import.span.text())
      .note("looked in " + joined(folders))
      .help("-I DIR adds a folder");
}

}  // namespace pleach::internal::stratego::grammars
