// The types of terms. Each is made once, by a TypeTable, so equal types are equal pointers.
//
// A type is *certain* or *likely*. A certain type follows from declarations, literals and checks at run time. A likely
// one assumes that untyped terms follow the signature: in `Add(a, b) -> ...`, `a` is likely an expression. Only certain
// types cause errors, or spare a check at run time. Likely ones cause warnings.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace pleach::internal::stratego::types {

struct Type;
using TypeRef = const Type*;
using TypeList = std::vector<TypeRef>;

struct Type {
  enum class Kind : std::uint8_t {
    never,   // No term: the result of a strategy that fails, or the elements of `[]`.
    sort,    // `name` and `parts`. `string`, `int`, `real` and `List(a)` are sorts too.
    tuple,   // `parts`
    one_of,  // Any of `parts`.

    // The dynamic types, which all print as `?`.
    unknown,     // The checker does not know. It fits any type, and is checked at run time where that is possible.
    dynamic,     // `?`, or the result of untyped code. No check could show that it fits a type variable.
    rebuilt,     // Like `dynamic`: a traversal or a congruence has given the term children of other types.
    ill_formed,  // A term that was built against its signature. It fits no type but `?`.
    diverging,   // The result of a call that is not expected to return, such as `exit`. It adds nothing to a join.

    // The variables. A match can narrow one down for the rest of its branch; see bindings.hpp.
    variable,  // A variable in a declaration, such as `a`. The definition must work for any type in its place.
    input,     // The term that an untyped definition is applied to.
    subterm,   // Whichever term a traversal, or a strategy with no type, applies its argument to.
  };

  Kind kind;
  bool is_likely = false;    // This holds for the parts too.
  std::uint32_t number = 0;  // Tells variables apart.
  std::string_view name = {};
  TypeList parts = {};

  // These follow from the fields above.
  std::uint32_t size = 1;
  bool has_variables = false;
  bool has_likely_parts = false;

  [[nodiscard]] bool is_dynamic() const { return kind >= Kind::unknown && kind < Kind::variable; }
  [[nodiscard]] bool is_variable() const { return kind >= Kind::variable; }
  [[nodiscard]] bool is_opaque() const { return kind >= Kind::unknown; }  // It says nothing of a term's form.
  [[nodiscard]] bool is_never() const { return kind == Kind::never; }
  [[nodiscard]] bool is_list() const { return kind == Kind::sort && name == "List"; }

  /// Whether the two are the same sort, or tuples of the same length, whatever their parts are.
  [[nodiscard]] bool has_head_of(const Type& other) const {
    return kind == other.kind && kind != Kind::one_of && name == other.name && parts.size() == other.parts.size();
  }
};

class TypeTable {
 public:
  /// A larger type keeps its head and gets unknown parts. So `x := (y, y); z := (x, x); ...` takes linear time.
  static constexpr std::uint32_t max_size = 96;

  TypeTable() = default;
  TypeTable(const TypeTable&) = delete;

  /// The names in `type` must outlive the table.
  [[nodiscard]] TypeRef make(Type type);

  [[nodiscard]] TypeRef sort(std::string_view name, TypeList parts = {}) {
    return make({.kind = Type::Kind::sort, .name = name, .parts = std::move(parts)});
  }
  [[nodiscard]] TypeRef list(TypeRef element) { return sort("List", {element}); }
  [[nodiscard]] TypeRef tuple(TypeList parts) { return make({.kind = Type::Kind::tuple, .parts = std::move(parts)}); }

  /// Returns the one variable of a declaration that has this name.
  [[nodiscard]] TypeRef variable(std::string_view name);
  [[nodiscard]] TypeRef fresh(Type::Kind kind, std::string_view name = {}) {
    return make({kind, false, ++variables_, name});
  }

  [[nodiscard]] TypeRef likely(TypeRef type, bool is_likely = true);
  [[nodiscard]] TypeRef part(TypeRef whole, std::size_t index) { return likely(whole->parts[index], whole->is_likely); }

  /// Returns what is certain of `type`: each likely part becomes unknown.
  [[nodiscard]] TypeRef certain(TypeRef type);

  /// Returns `type` as if it were certain.
  [[nodiscard]] TypeRef assumed(TypeRef type);

  /// Replaces each variable for which `replacement` returns a type. That is given the variable as a certain type.
  [[nodiscard]] TypeRef substituted(TypeRef type, const std::function<TypeRef(TypeRef)>& replacement);

 private:
  struct Hash {
    std::size_t operator()(TypeRef type) const;
  };
  struct Equal {
    bool operator()(TypeRef a, TypeRef b) const;
  };

  [[nodiscard]] TypeRef with_parts(TypeRef type, const std::function<TypeRef(TypeRef)>& change);

  std::deque<Type> types_;
  boost::unordered_flat_map<TypeRef, TypeRef, Hash, Equal> known_;
  boost::unordered_flat_map<std::string_view, TypeRef, std::hash<std::string_view>> named_variables_;
  std::uint32_t variables_ = 0;

 public:
  const TypeRef never = make({Type::Kind::never});
  const TypeRef unknown = make({Type::Kind::unknown});
  const TypeRef dynamic = make({Type::Kind::dynamic});
  const TypeRef rebuilt = make({Type::Kind::rebuilt});
  const TypeRef ill_formed = make({Type::Kind::ill_formed});
  const TypeRef diverging = make({.kind = Type::Kind::diverging, .name = "never"});
  const TypeRef string = sort("string");
  const TypeRef integer = sort("int");
  const TypeRef real = sort("real");
  const TypeRef any_list = list(unknown);
};

/// Returns a type as a declaration would write it. Alternatives are separated by ` | `.
[[nodiscard]] std::string text_of(TypeRef type);

/// The types that the variables of a polymorphic declaration stand for, in one use of it.
class Instance {
 public:
  Instance(TypeTable& types, std::span<const TypeRef> variables)
      : types_(&types), variables_(variables), values_(variables.size()) {}

  /// Returns where the value of `variable` is kept, or null if it is none of this declaration's. An unset value is
  /// null.
  [[nodiscard]] TypeRef* value_of(TypeRef variable);

  /// Returns `type` with the variables' values in their places, and `unknown` for those that have none.
  [[nodiscard]] TypeRef applied_to(TypeRef type);

  /// Returns `type` with `unknown` for each of the variables.
  [[nodiscard]] TypeRef erased(TypeRef type) const { return Instance(*types_, variables_).applied_to(type); }

 private:
  TypeTable* types_;
  std::span<const TypeRef> variables_;
  TypeList values_;
};

}  // namespace pleach::internal::stratego::types
