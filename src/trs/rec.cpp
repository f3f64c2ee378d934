#include "trs/rec.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "trs/resolver.hpp"

namespace pleach::internal::trs {
namespace {

class RecImporter {
 public:
  RecImporter(const SourceReader& read, Recovery& recovery) : read_(read), recovery_(recovery) {}

  RecFiles run(const Source& main) && {
    gather(main);
    return std::move(result_);
  }

 private:
  void gather(const Source& source) {
    result_.sources.push_back(source);
    seen_.insert(rec_file_name(source));
    importing_.push_back(rec_file_name(source));
    RecFile file = parse_rec(source, recovery_);
    for (const Span& name : file.imports) import_file(name);
    importing_.pop_back();
    result_.files.push_back(std::move(file));
  }

  void import_file(const Span& name) {
    const std::string wanted = imported_file_name(name.text());
    if (auto link = std::ranges::find(importing_, wanted); link != importing_.end()) {
      std::string cycle;
      for (; link != importing_.end(); ++link) cycle += *link + " -> ";
      return recovery_.add(error(Code::cyclic_import, name, "`{}` imports itself", name.text()).note(cycle + wanted));
    }
    if (seen_.contains(wanted)) return;
    if (importing_.size() > max_import_depth) {
      recovery_.skip_file();
      return recovery_.add(error(Code::too_large, name, "imports nest more than {} deep", max_import_depth));
    }
    try {
      gather(read_(std::filesystem::path(name.file->path).replace_filename(wanted)));
    } catch (const Error& failure) {
      recovery_.skip_file();
      recovery_.add(error(Code::missing_import, name, "cannot import `{}`", name.text()).note(failure.what()));
    }
  }

  const SourceReader& read_;
  Recovery& recovery_;
  RecFiles result_;
  std::set<std::string> seen_;
  std::vector<std::string> importing_;
};

class RecLoader {
 public:
  explicit RecLoader(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  Spec run(const Source& main, const SourceReader& read) && {
    RecFiles parsed = parse_rec_files(main, read, recovery_);
    recovery_.report(diagnostics_);
    spec_.sources = std::move(parsed.sources);
    files_ = std::move(parsed.files);
    for (const RecFile& file : files_) {
      for (const Span& sort : file.sorts) constructors_.try_emplace(sort.text());
    }
    for (const RecFile& file : files_) {
      for (const RecFile::Operation& operation : file.operations) declare(operation);
      for (const SyntaxRule& rule : file.rules) has_rules_[name_of(rule.left[0], *file.source)] = true;
    }
    for (const RecFile& file : files_) resolve_rules(file);
    Resolver resolver(spec_, main, spec_.system.symbols, diagnostics_);
    resolver.set_recovery(recovery_);
    for (const SyntaxTerm& term : files_.back().terms) spec_.own_terms.push_back(resolver.subject(term));
    diagnostics_.stop_on_errors();
    spec_.system.declared_numerals = numerals();
    spec_.system.typings = typings();
    return std::move(spec_);
  }

 private:
  Sort sort(const Span& name) {
    // Every use of a sort gets the same string_view, so that sorts can be compared by address.
    if (const auto found = constructors_.find(name.text()); found != constructors_.end()) return found->first;
    if (recovery_.may_define(name.text())) return {};
    diagnostics_.report(error(Code::undeclared, name, "the sort `{}` is not declared", name.text())
                            .suggest(name.text(), names_in(constructors_)));
    return {};
  }

  void declare(const RecFile::Operation& operation) {
    const std::string_view name = operation.name.text();
    const auto arity = static_cast<std::uint32_t>(operation.arguments.size());
    Declaration declaration{spec_.system.symbols.intern(name, arity), {}, {}, operation.name, operation.is_constructor};
    for (const Span& argument : operation.arguments) declaration.arguments.push_back(sort(argument));
    declaration.result = sort(operation.result);

    const auto [entry, is_new] = spec_.declarations.try_emplace(name, declaration);
    const Declaration& first = entry->second;
    if (is_new && operation.is_constructor && !first.result.empty()) constructors_[first.result].push_back(name);
    if (first.arguments != declaration.arguments || first.result != declaration.result) {
      diagnostics_.report(error(Code::redeclared, operation.name, "`{}` is declared again, with other sorts", name)
                              .see(first.span, "it is first declared here"));
    }
  }

  [[nodiscard]] bool is_constructor(std::string_view name) const {
    const auto declared = spec_.declarations.find(name);
    return declared != spec_.declarations.end() && declared->second.is_constructor;
  }

  void resolve_rules(const RecFile& file) {
    NameMap<Sort> variables;
    for (const auto& [name, sort_name, line] : file.variables) {
      const Sort declared = sort(sort_name);
      if (variables.try_emplace(name.text(), declared).first->second == declared) continue;
      diagnostics_.report(
          error(Code::redeclared, name, "`{}` is declared again, with another sort", name.text())
              .see(span_of_key(variables.find(name.text())->first, name.file), "it is first declared here"));
    }
    const auto is_function = [&](std::string_view name) {
      return has_rules_.contains(name) && !is_constructor(name) && !variables.contains(name);
    };
    Resolver resolver(spec_, file.source, spec_.system.symbols, diagnostics_);
    resolver.declare_variables(variables);
    resolver.set_recovery(recovery_);
    for (const SyntaxRule& rule : file.rules) {
      spec_.system.rules.push_back(resolver.rule(rule));
      warn_of_defined_symbols(SyntaxView(rule.left).subspan(1), file.source, is_function, diagnostics_);
      if (const std::string_view head = name_of(rule.left[0], *file.source); is_constructor(head)) {
        diagnostics_.report(warning(Code::left_side, span_of(rule.left[0], file.source),
                                    "`{}` is declared under CONS, but has a rule", head)
                                .see(spec_.declarations.at(head).span, "it is declared here"));
      }
    }
  }

  /// Returns the zero and the successor of each sort that has exactly those two constructors, in the order in which the
  /// zeros are declared.
  std::vector<Numeral> numerals() {
    std::vector<Numeral> result;
    for (const auto& [name, constructors] : constructors_) {
      if (constructors.size() != 2) continue;
      const Declaration* zero = &spec_.declarations.at(constructors[0]);
      const Declaration* successor = &spec_.declarations.at(constructors[1]);
      if (!zero->arguments.empty()) std::swap(zero, successor);
      if (zero->arguments.empty() && successor->arguments == std::vector{name}) {
        result.push_back({zero->symbol, successor->symbol});
      }
    }
    std::ranges::sort(result, {}, &Numeral::zero);
    return result;
  }

  std::vector<Typing> typings() const {
    std::vector<const Declaration*> by_symbol(spec_.system.symbols.size());
    for (const auto& [name, declaration] : spec_.declarations) by_symbol[declaration.symbol] = &declaration;
    NameMap<SortId> ids;
    const auto id_of = [&](Sort name) { return ids.try_emplace(name, static_cast<SortId>(ids.size())).first->second; };
    std::vector<Typing> result;
    for (const Declaration* declaration : by_symbol) {
      Typing& typing = result.emplace_back();
      if (declaration == nullptr) continue;
      for (const Sort argument : declaration->arguments) typing.arguments.push_back(id_of(argument));
      typing.result = id_of(declaration->result);
      typing.is_constructor = declaration->is_constructor;
    }
    return result;
  }

  Diagnostics& diagnostics_;
  Recovery recovery_;
  Spec spec_{Language::rec};
  std::vector<RecFile> files_;
  NameMap<std::vector<std::string_view>> constructors_;  // The names of each sort's constructors.
  NameMap<bool> has_rules_;
};

}  // namespace

std::string rec_file_name(const Source& source) { return std::filesystem::path(source->path).filename(); }

std::string imported_file_name(std::string_view name) { return lower_case(name) + ".rec"; }

RecFiles parse_rec_files(const Source& main, const SourceReader& read, Recovery& recovery) {
  return RecImporter(read, recovery).run(main);
}

Spec load_rec(const Source& source, const SourceReader& read, Diagnostics& diagnostics) {
  return RecLoader(diagnostics).run(source, read);
}

}  // namespace pleach::internal::trs
