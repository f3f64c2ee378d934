// Puts the checks that the type checker asks for into a program, and takes the other types out.
#pragma once

#include "stratego/types/findings.hpp"

namespace pleach::internal::stratego::types {

class Casts {
 public:
  /// Adds a check, unless no term could fail it.
  void add(const RunTimeCheck& check);

  /// Makes a strategy check its own input and term arguments, for calls that the type checker cannot see. `clause` is
  /// its first one.
  void add_guard(const Node& clause, const Scheme& scheme);

  /// Makes the checks accept any term as one of this sort.
  void open(std::string_view sort) { open_sorts_.emplace_back(sort); }

  /// `modules` must be those that the checks point into.
  void insert_into(std::span<syntax::Module> modules) &&;

 private:
  struct Cast {
    RunTimeCheck::Place place;
    Node check;  // A `cast`, as the resolver takes it.
  };

  void insert_in(Node& node, bool is_fixed, bool is_element = false) const;

  std::multimap<const Node*, Cast> casts_;
  std::vector<Node> guards_;
  std::vector<std::string> open_sorts_;
};

}  // namespace pleach::internal::stratego::types
