// Checks a program, optimises it, and lists each remaining statement with its source line.
#include <fstream>
#include <iomanip>
#include <iostream>

#include "analysis.hpp"
#include "optimiser.hpp"
#include "parser.hpp"

namespace imperative {
namespace {

std::string text(const E& e, bool nested = false) {
  return pleach::match(
      e, [](const Use& use) { return use.name; },
      [](const Literal& literal) {
        return literal.type == Type::integer ? std::to_string(literal.value) : literal.value != 0 ? "true" : "false";
      },
      [&](const Binary& binary) {
        const std::string inside = text(binary.left, true) + " " + binary.op + " " + text(binary.right, true);
        return nested ? "(" + inside + ")" : inside;
      });
}

void list(const S& s, const Lines& lines, const std::string& indent) {
  const auto line = [&](const std::string& words) {
    std::cout << std::setw(3) << lines.get(s).value() << "  " << indent << words << '\n';
  };
  const auto under = [&](const std::string& heading, const S& body) {
    line(heading), list(body, lines, indent + "  ");
  };
  pleach::match(
      s, [&](const Declare& declare) { line(name_of(declare.type) + " " + declare.name); },
      [&](const Assign& assign) { line(assign.name + " = " + text(assign.value)); },
      [&](const Print& print) { line("print " + text(print.value)); },
      [&](const While& loop) { under("while " + text(loop.condition), loop.body); },
      [&](const If& branch) { under("if " + text(branch.condition), branch.then), under("else", branch.otherwise); },
      [&](const Block& block) {
        for (const S& each : block.statements) list(each, lines, as<Block>(each) != nullptr ? indent + "  " : indent);
      });
}

int run(const std::string& path) {
  std::ifstream in(path);
  if (!in) throw std::runtime_error(" error: cannot be read");
  Lines lines;
  const Analysis analysis(Program(Parser(in, lines).program()));
  int status = 0;
  for (const Node& node : analysis.program.nodes()) {
    if (const auto error = analysis.error_at(node)) {
      std::cerr << path << ':' << lines.get(node).value() << ": error: " << *error << '\n';
      status = 1;
    }
  }
  if (status == 0) list(std::get<S>(optimise(analysis.program, lines).root()), lines, "");
  return status;
}

}  // namespace
}  // namespace imperative

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: imperative FILE\n";
    return 2;
  }
  try {
    return imperative::run(argv[1]);
  } catch (const std::exception& error) {
    std::cerr << argv[1] << ':' << error.what() << '\n';
    return 1;
  }
}
