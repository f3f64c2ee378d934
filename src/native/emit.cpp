#include "native/emit.hpp"

#include <algorithm>

#include "native/emit_function.hpp"
#include "native/heat.hpp"

namespace pleach::native {
namespace {

using namespace ir;

/// ", x0, x1" for the pattern ", x{}".
std::string numbered(fmt::format_string<const Var&> pattern, Var count) {
  std::string text;
  for (Var i = 0; i < count; ++i) text += formatted(pattern, i);
  return text;
}

class ModuleEmitter {
 public:
  ModuleEmitter(const Module& module, bool quote_rules) : module_(module), quote_rules_(quote_rules), names_(module) {}

  std::string run() {
    const std::vector<bool> is_cold = find_cold_functions(module_);
    for (FunctionId id = 0; id < is_cold.size(); ++id) {
      out_.line("{}{};", is_cold[id] ? "PLEACH_OUTSIDE_LOOPS " : "", signature(module_.functions[id]));
    }
    for (const Loop& loop : module_.loops) emit_loop(loop);
    emit_apply();

    CppWriter head;
    head.line("#include <pleach/detail/{}.hpp>\n", module_.program->has_strategies ? "strategies" : "prelude");
    head.put("using namespace pleach::detail;\n\nnamespace {\n");
    names_.declare(head);
    return formatted("{}\n{}\n}}  // namespace\n\nextern \"C\" const Module {} = {{{:#x}, apply}};\n", head.text(),
                     out_.text(), module_symbol, module_.program->fingerprint());
  }

 private:
  std::string signature(const Function& function) const {
    return formatted("Word {}(Machine& m{})", names_.function(function), numbered(", Word x{}", function.arity()));
  }

  void emit_loop_state(const Loop& loop) {
    if (loop.extends) out_.put("Word result;");
    if (loop.extends) out_.put("Word* hole = &result;");
    if (loop.owes) out_.put("Word owed = 0;");
  }

  void emit_member(const Function& function) {
    out_.line("{}: {{", jump_label(function, names_));
    emit_body(module_, function, quote_rules_, names_, out_);
    out_.put("}");
  }

  void emit_loop(const Loop& loop) {
    out_.put("");
    if (loop.members.size() > 1) return emit_shared_frame(loop);
    const Function& function = module_.functions[loop.members[0]];
    out_.line("{} {{", signature(function));
    emit_loop_state(loop);
    if (std::ranges::any_of(function.blocks, [](const Block& block) { return block.exit.kind == Exit::Kind::jump; })) {
      emit_member(function);
    } else {
      emit_body(module_, function, quote_rules_, names_, out_);
    }
    out_.put("}");
  }

  /// C++ does not promise tail calls, so functions that jump to each other become one.
  void emit_shared_frame(const Loop& loop) {
    const std::string name = "loop_" + names_.stem(module_.functions[loop.members[0]]);
    Var arity = 0;
    for (const FunctionId member : loop.members) arity = std::max(arity, module_.functions[member].arity());
    out_.line("Word {}(Machine& m, Half entry{}) {{", name, numbered(", Word x{}", arity));
    emit_loop_state(loop);
    for (const FunctionId member : std::span(loop.members).subspan(1)) {
      out_.line("if (entry == {}) goto {};", member, jump_label(module_.functions[member], names_));
    }
    for (const FunctionId member : loop.members) emit_member(module_.functions[member]);
    out_.put("}");
    for (const FunctionId member : loop.members) {
      const Function& function = module_.functions[member];
      out_.line("{} {{ return {}(m, {}{}{}); }}", signature(function), name, member,
                numbered(", x{}", function.arity()), numbered(", pending", arity - function.arity()));
    }
  }

  void emit_apply() {
    out_.put("");
    out_.put("Word apply(Machine& m, Half symbol, const Word* arguments) {");
    out_.put("Word result = no_term;");
    out_.put("switch (symbol) {");
    for (const Function& function : module_.functions) {
      if (!function.symbol) continue;
      out_.line("case {}: {{", names_.symbol(*function.symbol));
      out_.line("result = {}(m{});", names_.function(function), numbered(", arguments[{}]", function.arity()));
      for (Var i = 0; i < function.arity(); ++i) {
        if (!function.owns[i]) out_.line("drop(m, arguments[{}]);", i);
      }
      out_.put("break;");
      out_.put("}");
    }
    out_.put("}");
    out_.put("return result;");
    out_.put("}");
  }

  const Module& module_;
  bool quote_rules_;
  Names names_;
  CppWriter out_;
};

void emit_file(const SourceFile& file, CppWriter& out) {
  out.put("{");
  out.line("{},", string_literal(file.path));
  std::string_view rest = file.text;
  do {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), std::size_t{200}) + 1);
    rest.remove_prefix(line.size());
    out.line("{}{}", string_literal(line), rest.empty() ? "," : "");
  } while (!rest.empty());
  out.line("{},", file.text.size());
  out.put("},");
}

}  // namespace

std::string emit_loadable(const Module& module) { return ModuleEmitter(module, false).run(); }

std::string emit_standalone(const Module& module, const Provenance& provenance) {
  CppWriter out;
  out.line("// Made by pleach from {}", comment_text(provenance.sources[0]->path));
  out.put(ModuleEmitter(module, true).run());
  out.put("// The rules as written: for checking input terms, and for messages.");
  out.put("static const EmbeddedFile files[] = {");
  for (const Source& source : provenance.sources) emit_file(*source, out);
  out.put("};\n");
  out.put("int main(int argc, char** argv) {");
  std::string for_stratego;
  if (module.program->has_strategies) {
    std::string folders;
    for (const std::string& folder : provenance.include_folders) folders += string_literal(folder) + ", ";
    out.line("const char* const include_folders[] = {{{}nullptr}};", folders);
    for_stratego = formatted(", {}, include_folders", string_literal(provenance.main_strategy));
  }
  out.line("const Standalone program{{&{}, files, {}, {}, {}{}}};", module_symbol, provenance.sources.size(),
           provenance.passes.disabled, provenance.by_specificity, for_stratego);
  out.put("return pleach_standalone_main(argc, argv, &program);");
  out.put("}");
  return out.text();
}

}  // namespace pleach::native
