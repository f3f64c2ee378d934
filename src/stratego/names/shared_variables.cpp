#include "stratego/names/shared_variables.hpp"

#include "stratego/names/parameters.hpp"

namespace pleach::internal::stratego::names {
namespace {

class SharedVariables {
 public:
  SharedVariables(Names& names, std::vector<Diagnostic>& warnings)
      : names_(names), warnings_(warnings), uses_seen_(names.variables.size()) {}

  void walk(const Node& node, bool is_in_rule) {
    if (node.kind == Kind::name || node.kind == Kind::alias) note_use(node, is_in_rule);
    if (node.kind == Kind::all || node.kind == Kind::some) return walk_repeated(node[0], node);
    if (node.kind == Kind::dynamic_rules) return;
    const bool is_scope = node.kind == Kind::lambda || node.kind == Kind::scope || node.kind == Kind::fresh ||
                          node.kind == Kind::definition;
    if (is_scope && !open_.empty()) open_.back().scopes.insert(&node);
    Strategy* callee = node.kind == Kind::call ? names_[node].strategy : nullptr;
    if (callee == nullptr) {
      for (const Node& part : node.children) walk(part, is_in_rule || node.kind == Kind::rule);
      return;
    }
    walk(node[1], is_in_rule);
    for (std::size_t i = 0; i < node[0].children.size(); ++i) {
      const Node& argument = node[0][i];
      if (!argument.children.empty() && parameters_.is_repeated(*callee, i)) {
        walk_repeated(argument, node);
      } else {
        walk(argument, is_in_rule);
      }
    }
  }

 private:
  /// A strategy argument that its callee may call several times.
  struct Repeated {
    std::set<const Node*> scopes = {};
    std::vector<const Node*> first_uses = {};  // Of the variables that belong to none of those scopes.
  };

  void note_use(const Node& name, bool is_in_rule) {
    const Variable* variable = names_[name].variable;
    if (variable == nullptr || uses_seen_[variable->index]++ > 0 || open_.empty()) return;
    // A variable that stands alone, as in `map(?x)`, says that all elements are equal.
    const bool is_test = !is_in_rule && variable->uses.size() == 1;
    if (!is_test && !is_generated(name.text) && !open_.back().scopes.contains(variable->scope))
      open_.back().first_uses.push_back(&name);
  }

  void walk_repeated(const Node& argument, const Node& call) {
    open_.emplace_back();
    walk(argument, false);
    const std::string_view callee = call.kind == Kind::all    ? "all"
                                    : call.kind == Kind::some ? "some"
                                                              : std::string_view(call.text);
    for (const Node* name : open_.back().first_uses) {
      const Variable& variable = *names_[*name].variable;
      if (uses_seen_[variable.index] < variable.uses.size()) continue;
      warnings_.push_back(
          warning(Code::shared_variable, name->span, "`{}` keeps its value from one call of this strategy to the next",
                  name->text)
              .see(call.span, formatted("`{}` can call it several times, and a call with another value fails", callee))
              .help(formatted("give each call its own variable, with `{{{}: ...}}` around the strategy", name->text)));
    }
    open_.pop_back();
  }

  Names& names_;
  std::vector<Diagnostic>& warnings_;
  Parameters parameters_{names_};
  std::vector<std::size_t> uses_seen_;  // For each variable.
  std::vector<Repeated> open_;          // Those around the current node.
};

}  // namespace

void warn_of_shared_variables(Names& names, std::vector<Diagnostic>& warnings) {
  SharedVariables search(names, warnings);
  for (const syntax::Module* module : names.subjects()) {
    for (const Node& definition : module->definitions) search.walk(definition, false);
  }
}

}  // namespace pleach::internal::stratego::names
