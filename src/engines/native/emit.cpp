#include "engines/native/emit.hpp"

#include <algorithm>

#include "engines/native/cold_functions.hpp"
#include "engines/native/emit_function.hpp"
#include "engines/native/parts.hpp"

namespace pleach::internal::native {
namespace {

using namespace ir;

constexpr std::size_t most_parts = 16;
constexpr const char* sorted_module_symbol = "pleach_sorted_module";

/// Repeats a pattern with the numbers below `count`: ", x0, x1" for the pattern ", x{}" and a count of 2.
std::string numbered(fmt::format_string<const std::uint32_t&> pattern, std::uint32_t count) {
  std::string text;
  for (std::uint32_t i = 0; i < count; ++i) text += formatted(pattern, i);
  return text;
}

class ModuleEmitter {
 public:
  ModuleEmitter(const Module& module, bool quote_rules) : module_(module), quote_rules_(quote_rules), names_(module) {}

  /// Returns the text of each C++ file, without its include of the prelude. The first defines the Module named
  /// `symbol`.
  std::vector<std::string> run(std::string_view symbol, std::size_t max_parts) {
    const IdVector<FunctionId, bool> is_cold = find_cold_functions(module_);
    const Parts parts = divide(module_, is_cold, max_parts);
    std::vector<std::string> texts;
    for (std::size_t part = 0; part < parts.count; ++part) {
      for (const FunctionId id : is_cold.ids()) {
        if (parts.of[id] != part && !parts.is_shared[id]) continue;
        out_.line("{}{} {};",
                  is_cold[id]                         ? "PLEACH_UNOPTIMISED "
                  : module_.functions[id].serves_memo ? "[[gnu::cold]] "
                                                      : "",
                  parts.is_shared[id] ? "PLEACH_HIDDEN" : "static", signature(module_.functions[id]));
      }
      for (const Loop& loop : module_.loops) {
        if (parts.of[loop.members[0]] == part) emit_loop(loop);
      }
      if (part == 0) emit_apply();
      texts.push_back(std::exchange(out_, {}).text());
    }

    names_.declare(out_);
    const std::string_view space = module_.relies_on_sorts() ? "sorted" : "general";
    for (std::string& text : texts) {
      text = formatted("namespace {0} {{\n\n{1}\n{2}\n}}  // namespace {0}\n", space, out_.text(), text);
    }
    texts[0] += formatted("\nextern \"C\" PLEACH_EXPORTED const Module {} = {{{:#x}, {}::apply}};\n", symbol,
                          module_.program->fingerprint(), space);
    return texts;
  }

 private:
  std::string signature(const Function& function) const {
    return formatted("Word {}(Machine& m{})", names_.function(function), numbered(", Word x{}", function.arity()));
  }

  void emit_loop_state(const Loop& loop) {
    if (loop.extends) out_.put("Word result;");
    if (loop.extends) out_.put("Word* hole = &result;");
    if (loop.deferred_family) out_.put("Word deferred = 0;");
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

  /// Writes functions that tail-call each other as one C++ function with a label for each, since C++ does not guarantee
  /// tail calls.
  void emit_shared_frame(const Loop& loop) {
    const std::string name = "loop_" + names_.stem(module_.functions[loop.members[0]]);
    std::uint32_t arity = 0;
    for (const FunctionId member : loop.members) arity = std::max(arity, module_.functions[member].arity());
    out_.line("static Word {}(Machine& m, Half entry{}) {{", name, numbered(", Word x{}", arity));
    emit_loop_state(loop);
    for (const FunctionId member : std::span(loop.members).subspan(1)) {
      out_.line("if (entry == {}) goto {};", index_of(member), jump_label(module_.functions[member], names_));
    }
    for (const FunctionId member : loop.members) emit_member(module_.functions[member]);
    out_.put("}");
    for (const FunctionId member : loop.members) {
      const Function& function = module_.functions[member];
      out_.line("{} {{ return {}(m, {}{}{}); }}", signature(function), name, index_of(member),
                numbered(", x{}", function.arity()), numbered(", pending", arity - function.arity()));
    }
  }

  void emit_apply() {
    out_.put("");
    out_.put("static Word apply(Machine& m, Half symbol, const Word* arguments) {");
    out_.put("Word result = no_term;");
    out_.put("switch (symbol) {");
    for (const Function& function : module_.functions) {
      if (!function.symbol) continue;
      out_.line("case {}: {{", names_.symbol(*function.symbol));
      out_.line("result = {}(m{});", names_.function(function), numbered(", arguments[{}]", function.arity()));
      for (const Var parameter : function.parameters()) {
        if (!function.owns[parameter]) out_.line("drop(m, arguments[{}]);", index_of(parameter));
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

std::string preamble(const Module& module) {
  return formatted(
      "#include <pleach/detail/module.hpp>\n#include <pleach/detail/{}.hpp>\n\nusing namespace pleach::detail;\n\n",
      module.program->has_strategies ? "strategies" : "prelude");
}

std::string main_function(const Module& module, const Provenance& provenance, bool has_sorted) {
  CppWriter out;
  if (has_sorted) out.line("extern \"C\" const Module {};\n", sorted_module_symbol);
  out.put("// The rules as written: for checking input terms, and for messages.");
  out.put("static const EmbeddedFile files[] = {");
  for (const Source& source : provenance.sources) emit_file(*source, out);
  out.put("};\n");
  out.put("int main(int argc, char** argv) {");
  std::string more = has_sorted ? formatted(", nullptr, nullptr, &{}", sorted_module_symbol) : "";
  if (module.program->has_strategies) {
    std::string folders;
    for (const std::string& folder : provenance.include_folders) folders += string_literal(folder) + ", ";
    out.line("const char* const include_folders[] = {{{}nullptr}};", folders);
    more = formatted(", {}, include_folders", string_literal(provenance.main_strategy));
  }
  out.line("const Standalone program{{&{}, files, {}, {}, {}{}}};", module_symbol, provenance.sources.size(),
           provenance.passes.disabled, provenance.by_specificity, more);
  out.put("return pleach_standalone_main(argc, argv, &program);");
  out.put("}");
  return out.text();
}

}  // namespace

std::vector<std::string> emit_loadable(const Module& module) {
  std::vector<std::string> parts = ModuleEmitter(module, false).run(module_symbol, most_parts);
  for (std::string& part : parts) part.insert(0, preamble(module));
  return parts;
}

std::vector<std::string> emit_standalone(const Module& module, const Module* sorted, const Provenance& provenance,
                                         bool is_one_file) {
  const std::size_t max_parts = is_one_file ? 1 : most_parts;
  std::vector<std::string> parts = ModuleEmitter(module, true).run(module_symbol, max_parts);
  if (sorted != nullptr) {
    std::ranges::move(ModuleEmitter(*sorted, true).run(sorted_module_symbol, max_parts), std::back_inserter(parts));
  }
  if (is_one_file && sorted != nullptr) parts = {parts[0] + '\n' + parts[1]};
  parts[0] += '\n' + main_function(module, provenance, sorted != nullptr);
  const std::string head = formatted("// Made by pleach from {}\n", comment_text(provenance.sources[0]->path));
  for (std::string& part : parts) part.insert(0, head + preamble(module));
  return parts;
}

}  // namespace pleach::internal::native
