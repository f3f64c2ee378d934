#include "cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace pleach::cli;
  Console console;
  return console.run(
      [&] { std::visit([&](const auto& command) { run(command, console); }, parse_command_line(argc, argv)); });
}
