// A class hierarchy whose nodes own their children, as many compilers have.
#pragma once

#include <memory>
#include <pleach/strategy.hpp>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace owned {

struct Ast {
  virtual ~Ast() = default;
};
using Ptr = std::unique_ptr<Ast>;

class Number : public Ast {
 public:
  explicit Number(int value) : value_(value) {}
  [[nodiscard]] int value() const { return value_; }

 private:
  int value_;
};

struct Plus : Ast {
  Plus(Ptr left, Ptr right) : l(std::move(left)), r(std::move(right)) {}
  [[nodiscard]] auto fields() const { return std::tie(l, r); }
  Ptr l, r;
};

struct Invoke : Ast {
  Invoke(std::string name, std::vector<Ptr> arguments) : callee(std::move(name)), args(std::move(arguments)) {}
  [[nodiscard]] auto fields() const { return std::tie(callee, args); }
  std::string callee;
  std::vector<Ptr> args;
};

inline Ptr number(int value) { return std::make_unique<Number>(value); }
inline Ptr plus(Ptr l, Ptr r) { return std::make_unique<Plus>(std::move(l), std::move(r)); }

}  // namespace owned

template <>
struct pleach::Rewritable<owned::Ast> {
  using subclasses = Types<owned::Number, owned::Plus, owned::Invoke>;
};

template <>
struct pleach::Rewritable<owned::Number> {
  static auto fields(const owned::Number& number) { return std::tuple(number.value()); }
};
