// The strategies of `pp/M-pp` and `pp/L-parenthesize`. Each calls a primitive that prints by the grammar.
#include <filesystem>
#include <map>

#include "sdf/syntax/parser.hpp"
#include "stratego/dynamic/nodes.hpp"
#include "stratego/grammars/imports.hpp"

namespace pleach::internal::stratego::grammars {
namespace {

class PrinterDefiner {
 public:
  PrinterDefiner(Modules& modules, ProgramFiles& files, Diagnostics& diagnostics)
      : modules_(modules), files_(files), diagnostics_(diagnostics) {
    for (const Source& module : modules.printers.modules) names_.push_back(stem_of(module));
    names_.insert(names_.end(), modules.printers.language_names.begin(), modules.printers.language_names.end());
    // Spoofax defines `prettyprint-example` and `prettyprint-SDF-start-symbols` for every language.
    names_.insert(names_.end(), {"example", "SDF"});
    std::ranges::stable_sort(names_, std::greater(), &std::string::size);
  }

  void run() {
    for (const syntax::Module& module : modules_.own) {
      for (const syntax::Node& definition : module.definitions) find_mentions(definition);
    }
    syntax::Module generated{.source = modules_.own[0].source, .name = "pp"};
    for (const auto& [name, span] : mentioned_) define(name, span, generated.definitions);
    modules_.own.push_back(std::move(generated));
  }

 private:
  using Kind = syntax::Kind;
  static constexpr std::string_view print_prefix = "prettyprint-";
  static constexpr std::string_view parenthesize_prefix = "parenthesize-";

  static std::string stem_of(const Source& file) { return std::filesystem::path(file->path).stem(); }

  void find_mentions(const syntax::Node& node) {
    const bool names_strategy =
        node.kind == Kind::reference || node.kind == Kind::call || node.kind == Kind::definition;
    if (names_strategy && (node.text.starts_with(print_prefix) || node.text.starts_with(parenthesize_prefix)))
      mentioned_.try_emplace(node.text, node.span);
    for (const syntax::Node& child : node.children) find_mentions(child);
  }

  void define(const std::string& name, const Span& span, std::vector<syntax::Node>& definitions) {
    const dynamic::Maker make{span};
    const std::string_view rest = std::string_view(name).substr(name.find('-') + 1);
    const std::string lower = lower_case(rest) + '-';
    for (const std::string& language_name : names_) {
      if (!lower.starts_with(lower_case(language_name) + '-')) continue;
      const std::size_t language = language_for(language_name);
      const std::string sort(rest.substr(std::min(language_name.size() + 1, rest.size())));
      const auto define_as = [&](const char* primitive, std::vector<syntax::Node> parameters, syntax::Node sort_term) {
        syntax::Node body = make.primitive(primitive, syntax::nodes(make.integer(language), std::move(sort_term),
                                                                    make.of(Kind::wrapped, {make.of(Kind::id)})));
        definitions.push_back(make.definition(name, {}, std::move(parameters), std::move(body)));
      };
      const auto is_sort = [&](const sdf::Symbol& each) {
        return each.form == sdf::Form::sort && each.text == sort && !each.productions.empty();
      };
      if (name.starts_with(parenthesize_prefix)) {
        if (!sort.empty()) continue;
        return define_as("grammar_parenthesize", {}, make.named(Kind::string, ""));
      }
      if (sort.empty()) define_as("grammar_boxes", {make.variable("sort")}, make.variable("sort"));
      if (sort.empty() || sort == "start-symbols" ||
          std::ranges::any_of(modules_.grammars.all[language]->grammar().symbols, is_sort))
        return define_as("grammar_boxes", {}, make.named(Kind::string, sort));
    }
  }

  /// The index of the grammar for the language `name`: that of the module of this name, or else the program's own if it
  /// has all the modules whose printers are imported, or else those modules together.
  std::size_t language_for(const std::string& name) {
    const std::vector<Source>& imported = modules_.printers.modules;
    const auto named = std::ranges::find_if(
        imported, [&](const Source& each) { return lower_case(stem_of(each)) == lower_case(name); });
    const std::vector<Source> needed = named != imported.end() ? std::vector{*named} : imported;
    std::vector<sdf::Language::Ptr>& all = modules_.grammars.all;
    const auto has_needed = [&](const sdf::Language::Ptr& language) {
      return std::ranges::all_of(needed, [&](const Source& module) {
        return std::ranges::any_of(language->grammar().modules,
                                   [&](const sdf::Grammar::Module& each) { return each.source->text == module->text; });
      });
    };
    if (const auto known = std::ranges::find_if(all, has_needed); known != all.end())
      return static_cast<std::size_t>(known - all.begin());
    all.push_back(std::make_shared<const sdf::Language>(needed.size() == 1 ? needed[0] : module_importing(needed),
                                                        grammar_folders(files_), diagnostics_, files_.finder()));
    return all.size() - 1;
  }

  static Source module_importing(const std::vector<Source>& modules) {
    std::string text = "module printers imports";
    for (const Source& module : modules) text += ' ' + sdf::syntax::parse_module(module).name;
    return make_source(std::filesystem::path(modules[0]->path).replace_filename("<printers>"), text);
  }

  Modules& modules_;
  ProgramFiles& files_;
  Diagnostics& diagnostics_;
  std::vector<std::string> names_;  // What a language may be called, the longest first.
  std::map<std::string, Span> mentioned_;
};

}  // namespace

void define_printers(Modules& modules, ProgramFiles& files, Diagnostics& diagnostics) {
  const bool has_grammar =
      !modules.printers.modules.empty() || (modules.grammars.has_own && !modules.printers.language_names.empty());
  if (has_grammar) PrinterDefiner(modules, files, diagnostics).run();
}

}  // namespace pleach::internal::stratego::grammars
