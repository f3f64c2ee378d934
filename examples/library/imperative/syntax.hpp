// A small imperative language. Its nodes are plain structs, and their lines are kept in a table beside them.
#pragma once

#include <cstdint>
#include <memory>
#include <pleach/attribute.hpp>
#include <pleach/strategy.hpp>
#include <string>
#include <variant>
#include <vector>

namespace imperative {

enum class Type { unknown, integer, boolean };

struct Expression;
using E = std::shared_ptr<const Expression>;
struct Literal {
  Type type;
  std::int64_t value;
};
struct Use {
  std::string name;
};
struct Binary {
  char op;
  E left, right;
};
struct Expression : std::variant<Literal, Use, Binary> {
  using variant::variant;
};

struct Statement;
using S = std::shared_ptr<const Statement>;
struct Declare {
  std::string name;
  Type type;
};  // Until it is assigned, a variable's value is an unknown input.
struct Assign {
  std::string name;
  E value;
};
struct Print {
  E value;
};
struct If {
  E condition;
  S then, otherwise;
};
struct While {
  E condition;
  S body;
};
struct Block {
  std::vector<S> statements;
};
struct Statement : std::variant<Declare, Assign, Print, If, While, Block> {
  using variant::variant;
};

using Program = pleach::Tree<S, E>;
using Node = Program::Node;
using Lines = pleach::Positions<int>;

inline std::string name_of(Type type) { return type == Type::integer ? "int" : "bool"; }

}  // namespace imperative
