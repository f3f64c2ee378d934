// An index of one tree, which gives each node's parent, siblings and position.
//
// Nodes have no parent pointers, so a subterm can be in many trees. A Tree is built once, owns its nodes and is
// immutable, so any thread may read it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "../shape/identity.hpp"
#include "../shape/show.hpp"
#include "../strategy/clone.hpp"
#include "../strategy/rewrite.hpp"
#include "cases.hpp"
#include "relation.hpp"

namespace pleach {

/// How a Tree treats a node that occurs more than once.
enum class TreeShape {
  leave_alone,  // Allow the repeats. The node's parent and index are those of its first occurrence.
  check_tree,   // Throw NotATree.
  ensure_tree,  // Clone the later occurrences.
};

/// Thrown by TreeShape::check_tree when a node occurs more than once.
class NotATree : public std::invalid_argument {
 public:
  using invalid_argument::invalid_argument;
};

/// Thrown when a Tree is asked about a node that it does not contain.
class NodeNotInTree : public std::invalid_argument {
 public:
  using invalid_argument::invalid_argument;
};

/// The parent, child and sibling relations of a tree. Its nodes are the root and every value below the root that has
/// one of the types `Sorts`, such as shared_ptr<const Exp>. Unlike the strategy `all`, a Tree looks through containers,
/// and ignores values of other types. Except for `contains`, each member that takes a node throws NodeNotInTree if the
/// node is not in the tree. Those that return a std::optional return nullopt if there is no such relative.
template <class... Sorts>
class Tree {
  static_assert((detail::Handle<Sorts> && ...),
                "pleach: a Tree's nodes are shared handles; for unique_ptr<T>, use shared_ptr<const T> and share().");

 public:
  using Node = std::conditional_t<sizeof...(Sorts) == 1, detail::Nth<0, Types<Sorts...>>, std::variant<Sorts...>>;

  explicit Tree(const Node& root, TreeShape shape = TreeShape::leave_alone) {
    auto index = std::make_shared<Index>();
    index->build(shape == TreeShape::ensure_tree ? pleach::lazyclone(root) : root, shape);
    index_ = std::move(index);
  }

  [[nodiscard]] const Node& root() const { return index_->nodes.front(); }
  /// Returns all nodes, in preorder.
  [[nodiscard]] std::span<const Node> nodes() const { return index_->nodes; }
  [[nodiscard]] bool contains(const Node& node) const { return index_->numbers.contains(detail::identity_of(node)); }

  /// Returns the tree's Node for a child that its parent holds in the unique_ptr `owned`.
  template <class U>
  [[nodiscard]] const Node& node(const std::unique_ptr<U>& owned) const {
    return index_->nodes[number({reinterpret_cast<std::uintptr_t>(owned.get()), nullptr}, owned)];
  }

  /// Returns `function()` if `node` is in the tree, and throws NodeNotInTree otherwise.
  template <class F>
  decltype(auto) when_contains(const Node& node, F function) const {
    static_cast<void>(place(node));
    return function();
  }

  [[nodiscard]] std::span<const Node> children(const Node& node) const { return children_at(place(node)); }
  [[nodiscard]] std::optional<Node> first_child(const Node& node) const { return nth(children(node), 0); }
  [[nodiscard]] std::optional<Node> last_child(const Node& node) const {
    const std::span<const Node> below = children(node);
    return nth(below, below.size() - 1);
  }

  [[nodiscard]] std::optional<Node> parent(const Node& node) const { return nth(nodes(), place(node).parent); }

  /// Returns the children of the node's parent, including `node` itself. The root is its own only sibling.
  [[nodiscard]] std::span<const Node> siblings(const Node& node) const {
    const std::size_t above = place(node).parent;
    return above == none ? nodes().first(1) : children_at(index_->places[above]);
  }
  [[nodiscard]] std::optional<Node> next(const Node& node) const { return nth(siblings(node), index(node) + 1); }
  [[nodiscard]] std::optional<Node> prev(const Node& node) const { return nth(siblings(node), index(node) - 1); }

  /// Returns the node's position among its siblings, from 0.
  [[nodiscard]] std::size_t index(const Node& node) const { return place(node).index; }
  [[nodiscard]] std::size_t index_from_end(const Node& node) const { return siblings(node).size() - 1 - index(node); }
  [[nodiscard]] bool is_first(const Node& node) const { return index(node) == 0; }
  [[nodiscard]] bool is_last(const Node& node) const { return index_from_end(node) == 0; }
  [[nodiscard]] bool is_root(const Node& node) const { return place(node).parent == none; }
  [[nodiscard]] bool is_leaf(const Node& node) const { return children(node).empty(); }

  /// Returns the relation from each node to its children. Its inverse gives all the parents of a shared node.
  [[nodiscard]] Relation<Node, Node> child_relation() const {
    Relation<Node, Node> relation;
    for (const Node& each : nodes()) {
      const std::span<const Node> below = children(each);
      relation.put_all(each, {below.begin(), below.end()});
    }
    return relation;
  }

 private:
  static constexpr std::size_t none = ~std::size_t{0};

  struct Place {
    std::size_t parent = none;
    std::size_t index = 0;
    std::size_t first_child = 0;
    std::size_t child_count = 0;
  };

  struct ChildFinder {
    const Node& parent;
    std::vector<Node>& found;

    template <class T>
    void operator()([[maybe_unused]] const T& field) const {
      using Alias = std::shared_ptr<const detail::Target<T>>;
      if constexpr ((std::is_same_v<T, Sorts> || ...)) {
        if (!detail::Pointer<T> || detail::identity_of(field).address != 0) found.emplace_back(field);
      } else if constexpr (detail::UniquePointer<T> && (std::is_same_v<Alias, Sorts> || ...)) {
        if (field != nullptr) found.emplace_back(Alias(owner(), field.get()));
      } else if constexpr (detail::Wrapper<T>) {
        detail::look_through(field, *this);
      } else if constexpr (!detail::Leaf<T>) {
        detail::deep([&] { pleach::for_each_child(field, *this); });
      }
    }

    [[nodiscard]] std::shared_ptr<const void> owner() const { return detail::watch(parent).life.lock(); }
  };

  struct Index {
    std::vector<Node> nodes;
    std::vector<Place> places;
    std::vector<Node> children;  // The children of each node are contiguous.
    std::unordered_map<detail::NodeId, std::size_t, detail::NodeIdHash> numbers;

    Index() = default;
    Index(const Index&) = delete;
    Index& operator=(const Index&) = delete;
    ~Index() {
      children.clear();
      const Result<std::vector<Node>> disposed = std::move(nodes);
    }

    void build(const Node& root, TreeShape shape) {
      std::vector<std::pair<Node, Place>> pending{{root, {}}};
      while (!pending.empty()) {
        auto [node, place] = std::move(pending.back());
        pending.pop_back();
        const auto [entry, is_new] = numbers.try_emplace(detail::identity_of(node), nodes.size());
        if (!is_new && shape == TreeShape::check_tree) {
          throw NotATree(pleach::show(node, detail::shown_bytes) + " is both " + where(places[entry->second]) +
                         " and " + where(place));
        }
        if (!is_new) continue;
        place.first_child = children.size();
        pleach::for_each_child(node, ChildFinder{node, children});
        place.child_count = children.size() - place.first_child;
        for (std::size_t i = place.child_count; i-- > 0;) {
          pending.emplace_back(children[place.first_child + i], Place{nodes.size(), i});
        }
        nodes.push_back(std::move(node));
        places.push_back(place);
      }
    }

    [[nodiscard]] std::string where(const Place& place) const {
      if (place.parent == none) return "the root";
      return "child " + std::to_string(place.index) + " of " + pleach::show(nodes[place.parent], detail::shown_bytes);
    }
  };

  template <class T>
  [[nodiscard]] std::size_t number(detail::NodeId node, const T& shown) const {
    const auto found = index_->numbers.find(node);
    if (found != index_->numbers.end()) return found->second;
    throw NodeNotInTree(pleach::show(shown, detail::shown_bytes) + " is not in this tree");
  }

  [[nodiscard]] const Place& place(const Node& node) const {
    return index_->places[number(detail::identity_of(node), node)];
  }

  [[nodiscard]] std::span<const Node> children_at(const Place& above) const {
    return std::span(index_->children).subspan(above.first_child, above.child_count);
  }

  /// Returns `row[n]`, or nullopt if `n` is out of range. That includes an `n` of 0 - 1, which wraps around.
  static std::optional<Node> nth(std::span<const Node> row, std::size_t n) {
    return n < row.size() ? std::optional<Node>(row[n]) : std::nullopt;
  }

  std::shared_ptr<const Index> index_;
};

/// Applies `s` to the root, and returns the Tree of the result. If `s` fails, returns `tree` itself.
template <IsStrategy S, class... Sorts>
[[nodiscard]] Tree<Sorts...> rewrite_tree(const S& s, const Tree<Sorts...>& tree,
                                          TreeShape shape = TreeShape::ensure_tree) {
  using Node = typename Tree<Sorts...>::Node;
  static_assert(detail::rules_fit<S, Node>);
  const auto from_root = [&](const auto& root) {
    const auto result = s(root);
    return result ? Tree<Sorts...>(result.value_or(root), shape) : tree;
  };
  if constexpr (sizeof...(Sorts) == 1) {
    return from_root(tree.root());
  } else {
    return std::visit(from_root, tree.root());
  }
}

}  // namespace pleach
