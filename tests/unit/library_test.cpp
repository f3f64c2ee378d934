// The library is read by its layout (stratego/library_outline.hpp), which must give what the parser would.
#include <gtest/gtest.h>

#include <map>

#include "../support.hpp"
#include "stratego/compile.hpp"
#include "stratego/library_outline.hpp"
#include "stratego/modules.hpp"
#include "support/render.hpp"

namespace pleach::internal::stratego {
namespace {

std::string dump(const Span& span) {
  return span.file ? formatted("{}:{}+{}", span.file->path, span.offset, span.length) : "";
}

std::string dump(const syntax::Node& node) {
  std::string text = formatted("({} {} {} {}", static_cast<int>(node.kind), dump(node.span), node.text, node.number);
  for (const syntax::Node& child : node.children) text += dump(child);
  return text + ")";
}

std::string dump(const syntax::Module& module) {
  std::string text = formatted("{} with {} overlays\n", module.name, module.overlays.size());
  for (const syntax::Import& each : module.imports)
    text += formatted("{} {} {}\n", each.path, dump(each.span), each.is_wildcard);
  for (const auto* declared : {&module.constructors, &module.injections}) {
    for (const syntax::Constructor& each : *declared) {
      text += formatted("{} {} {} {}", each.name, dump(each.span), each.is_internal, dump(each.result_type));
      for (const syntax::Node& type : each.argument_types) text += dump(type);
      text += '\n';
    }
  }
  for (const syntax::Node& each : module.sorts) text += dump(each) + '\n';
  for (const syntax::Node& each : module.definitions) text += dump(each) + '\n';
  return text;
}

TEST(LibraryOutline, GivesWhatTheParserDoes) {
  Diagnostics diagnostics = test::throwing_on_errors();
  std::map<std::string, std::string> homes;
  for (const LibraryFile& file : library_files()) {
    if (!file.path.ends_with(".str")) continue;
    syntax::Module module = outline_of(file);
    for (syntax::Node& stub : module.definitions) {
      syntax::Node parsed = parse_stub(stub);
      EXPECT_EQ(stub.text, parsed.text);
      EXPECT_EQ(stub.number, parsed.number & syntax::is_internal) << stub.text;
      // Suggestions rely on this: a public clause never joins a strategy that is internal or in another module.
      const std::string home = formatted("{} {}", module.name, stub.number);
      const std::string key = formatted("{}({}|{})", parsed.text, parsed[0].children.size(), parsed[1].children.size());
      const std::string& first_home = homes.emplace(key, home).first->second;
      EXPECT_TRUE(stub.number == syntax::is_internal || first_home == home) << key << " is in " << first_home;
      stub = std::move(parsed);
    }
    for (const syntax::Node& each : parse_file(module.source, diagnostics).declarations) {
      const std::vector<syntax::Node> found = parse_declarations(module, each.text);
      EXPECT_EQ(std::ranges::count(found, dump(each), [](const syntax::Node& other) { return dump(other); }), 1)
          << each.text;
    }
    EXPECT_EQ(dump(module), dump(parse_file(module.source, diagnostics)));
  }
}

TEST(Library, GetsNoWarning) {
  for (const LibraryFile& file : library_files()) {
    Diagnostics diagnostics([](const Diagnostic& each) { ADD_FAILURE() << render(each); });
    if (file.path.ends_with(".str"))
      check({.path = "copy.str", .main = make_source("copy.str", file.text)}, diagnostics);
  }
}

}  // namespace
}  // namespace pleach::internal::stratego
