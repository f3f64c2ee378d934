#include "engines/native/emit.hpp"

#include <algorithm>
#include <pleach/detail/module.hpp>

#include "engines/native/base_cases.hpp"
#include "engines/native/emit_function.hpp"
#include "engines/native/parts.hpp"
#include "ir/analysis.hpp"
#include "ir/archive.hpp"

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

Module code_to_emit(const Selection& code) {
  if (!code.is_whole()) return selected_code(code);
  Module module = code.module();
  if (module.relies_on_sorts()) split_off_base_cases(module);
  return module;
}

class ModuleEmitter {
 public:
  ModuleEmitter(const Selection& code, bool quote_rules)
      : selection_(code),
        is_whole_(code.is_whole()),
        module_(code_to_emit(code)),
        quote_rules_(quote_rules),
        names_(module_) {}

  /// Returns the text of each C++ file, without its include of the prelude. The first defines the Module named
  /// `symbol`.
  std::vector<std::string> run(std::string_view symbol, std::uint64_t fingerprint, std::size_t max_parts) {
    const IdVector<FunctionId, bool> is_exported = choose_exports();
    const Parts parts = divide(module_, is_exported, max_parts);
    std::vector<std::string> texts;
    for (std::size_t part = 0; part < parts.count; ++part) {
      for (const FunctionId id : module_.functions.ids()) {
        const Function& function = module_.functions[id];
        if (function.blocks.empty() || (parts.of[id] != part && !parts.is_shared[id])) continue;
        // The functions from split_off_base_cases() come after all others.
        const bool is_start = !selection_.module().functions.contains(id);
        const bool is_inlined = (is_start || function.is_gate) && !parts.is_shared[id];
        out_.line("{}{} {};",
                  is_inlined             ? "[[gnu::always_inline]] inline "
                  : function.serves_memo ? "[[gnu::cold]] "
                                         : "",
                  parts.is_shared[id] ? "PLEACH_HIDDEN" : "static", signature(function));
      }
      for (const Loop& loop : module_.loops) {
        if (!loop.members.empty() && parts.of[loop.members[0]] == part) emit_loop(loop);
      }
      if (part == 0) emit_exports(is_exported);
      texts.push_back(std::exchange(out_, {}).text());
    }

    names_.declare(out_);
    const std::string_view space = module_.relies_on_sorts() ? "sorted" : "general";
    for (std::string& text : texts) {
      text = formatted("namespace {0} {{\n\n{1}\n{2}\n}}  // namespace {0}\n", space, out_.text(), text);
    }
    texts[0] += formatted("\nextern \"C\" PLEACH_EXPORTED const Module {} = {{{:#x}, {}::exports, {}, {}}};\n", symbol,
                          fingerprint, space, selection_.size(), is_whole_);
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

  /// Marks the functions that the VM may call. Where all code is compiled, the VM runs only until that is ready. It
  /// then needs a way in only at each cycle, and the other functions need not exist once they have been inlined.
  [[nodiscard]] IdVector<FunctionId, bool> choose_exports() const {
    const CallGraph uses = use_graph(module_);
    const CallComponents cycles(uses);
    IdVector<FunctionId, bool> is_exported(uses.size());
    for (const FunctionId id : selection_.module().functions.ids()) {
      const auto is_in_cycle = [&](FunctionId used) { return cycles.together(id, used); };
      is_exported[id] =
          is_whole_ ? module_.functions[id].symbol || std::ranges::any_of(uses[id], is_in_cycle) : selection_.has(id);
    }
    return is_exported;
  }

  void emit_exports(const IdVector<FunctionId, bool>& is_exported) {
    out_.put("");
    out_.put("static const Export exports[] = {");
    for (const FunctionId id : is_exported.ids()) {
      if (!is_exported[id]) continue;
      const Function& function = module_.functions[id];
      std::string code = names_.function(function);
      if (function.arity() > detail::max_direct_arity) {
        code = formatted("+[](Machine& m, const Word* arguments) {{ return {}(m{}); }}", code,
                         numbered(", arguments[{}]", function.arity()));
      }
      std::string blocks;
      for (const BlockId block : selection_.module().functions[id].blocks.ids())
        blocks += selection_.has(id, block) ? '1' : '0';
      out_.line("{{{}, reinterpret_cast<Word>({}), {}}},", index_of(id), code,
                is_whole_ ? "nullptr" : string_literal(blocks));
    }
    out_.put("{},");
    out_.put("};");
  }

  const Selection& selection_;
  bool is_whole_;
  const Module module_;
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
    if (!provenance.grammar.empty())
      more += formatted(", nullptr, {}, {}", string_literal(provenance.grammar), string_literal(provenance.start_sort));
  }
  out.line("const Standalone program{{&{}, files, {}, {}, {}{}}};", module_symbol, provenance.sources.size(),
           provenance.passes.disabled, provenance.by_specificity, more);
  out.put("return pleach_standalone_main(argc, argv, &program);");
  out.put("}");
  return out.text();
}

}  // namespace

std::vector<std::string> emit_loadable(const Selection& code, std::uint64_t fingerprint, bool is_one_file) {
  std::vector<std::string> parts =
      ModuleEmitter(code, false).run(module_symbol, fingerprint, is_one_file ? 1 : most_parts);
  for (std::string& part : parts) part.insert(0, preamble(code.module()));
  return parts;
}

std::vector<std::string> emit_standalone(const Selection& general, const Selection* sorted,
                                         const Provenance& provenance, bool is_one_file) {
  const Module& module = general.module();
  const auto files_of = [&](const Selection& code, std::string_view symbol) {
    return ModuleEmitter(code, true).run(symbol, fingerprint_of(code.module()), is_one_file ? 1 : most_parts);
  };
  std::vector<std::string> parts = files_of(general, module_symbol);
  if (sorted != nullptr) std::ranges::move(files_of(*sorted, sorted_module_symbol), std::back_inserter(parts));
  if (is_one_file && sorted != nullptr) parts = {parts[0] + '\n' + parts[1]};
  parts[0] += '\n' + main_function(module, provenance, sorted != nullptr);
  const std::string head = formatted("// Made by pleach from {}\n", comment_text(provenance.sources[0]->path));
  for (std::string& part : parts) part.insert(0, head + preamble(module));
  return parts;
}

}  // namespace pleach::internal::native
