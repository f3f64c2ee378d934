#include "formats/picture/drawing.hpp"

#include <algorithm>
#include <cmath>

#include "formats/annotations.hpp"
#include "formats/picture/label.hpp"
#include "formats/picture/tidy_tree.hpp"
#include "support/diagnostic.hpp"
#include "support/utf8.hpp"

namespace pleach::internal {
namespace picture {
namespace {

struct DrawnNode {
  Word term;
  std::uint32_t parent;
  bool is_annotations;
  Label label = {};
};

/// Lists the nodes in breadth-first order. Throws Error if there are too many.
std::vector<DrawnNode> nodes_to_draw(Word root, const SymbolTable& symbols) {
  std::vector<DrawnNode> nodes{{root, 0, false}};
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    const auto add = [&](Word child, bool is_annotations) {
      if (nodes.size() == max_drawn_nodes) {
        throw Error(error(Code::too_large, {}, "a drawing has at most {} nodes, and this term has more", nodes.size())
                        .help("draw a part of it, or write it with --to pretty"));
      }
      nodes.push_back({child, i, is_annotations});
    };
    const Word term = nodes[i].term;
    nodes[i].label = nodes[i].is_annotations ? annotations_label() : label_of(term, symbols);
    for (Children rest = children_in(term); !rest.empty();) add(rest.take(), false);
    if (is_annotated(term) && !nodes[i].is_annotations) add(annotation_list(term), true);
  }
  return nodes;
}

struct Colours {
  std::string_view fill;
  std::string_view border;
  std::string_view text;
};

constexpr std::string_view edge_colour = "#8b95a5";

Colours colours_of(Kind kind) {
  switch (kind) {
    case Kind::constructor: return {"#eef2ff", "#8f9fe0", "#1e2a63"};
    case Kind::string: return {"#e9f8ee", "#7fbf96", "#14532d"};
    case Kind::number: return {"#fff4e0", "#dcab5c", "#713f12"};
    case Kind::annotations: return {"#faf0fb", "#c79ad0", "#652472"};
    case Kind::tuple:
    case Kind::list: break;
  }
  return {"#f3f4f6", "#a5adba", "#374151"};
}

/// Escapes a label for XML. Graphviz reads the same entities, and also needs `"` and `\` escaped.
std::string with_entities(std::string_view text, bool is_for_dot) {
  std::string result;
  for (const char c : text) {
    if (is_for_dot && (c == '"' || c == '\\')) result += '\\';
    result += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string_view(&c, 1);
  }
  return result;
}

/// The width of the text in a monospaced font, where East Asian characters and emoji take two columns.
std::size_t columns_of(std::string_view text) {
  std::size_t columns = 0;
  while (const auto character = utf8::first_of(text)) {
    const char32_t code = character->code;
    columns += code >= 0x2e80 || (code >= 0x1100 && code < 0x1160) || (code >= 0x2600 && code < 0x27c0) ? 2 : 1;
    text.remove_prefix(character->size);
  }
  return columns;
}

// Sizes in the SVG drawing, in pixels.
constexpr double column_width = 8.5;
constexpr double box_padding = 18;
constexpr double box_height = 26;
constexpr double box_gap = 12;
constexpr double baseline = 18;
constexpr double min_level_gap = 28;
constexpr double max_level_gap = 120;
constexpr double margin = 12;

struct Rectangle {
  double centre;
  double top;
  double width;
};

std::vector<Rectangle> lay_out(const std::vector<DrawnNode>& nodes) {
  std::vector<Box> boxes;
  std::vector<std::size_t> levels;
  for (const DrawnNode& node : nodes) {
    const bool is_root = boxes.empty();
    boxes.push_back({static_cast<double>(columns_of(node.label.text)) * column_width + box_padding, 0});
    levels.push_back(is_root ? 0 : levels[node.parent] + 1);
    if (!is_root) ++boxes[node.parent].children;
  }
  const std::vector<double> centres = tidy_centres(boxes, box_gap);

  // Leave a larger gap above a level whose edges reach far sideways, so that the edges can be told apart.
  std::vector<double> tops(levels.back() + 1, min_level_gap);
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    const double reach = std::abs(centres[i] - centres[nodes[i].parent]);
    tops[levels[i]] = std::clamp(std::floor(reach / 6), tops[levels[i]], max_level_gap);
  }
  tops[0] = margin;
  for (std::size_t level = 1; level < tops.size(); ++level) tops[level] += tops[level - 1] + box_height;

  std::vector<Rectangle> rectangles(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) rectangles[i] = {centres[i] + margin, tops[levels[i]], boxes[i].width};
  return rectangles;
}

}  // namespace
}  // namespace picture

void write_dot(Word term, const SymbolTable& symbols, Output& output) {
  using namespace picture;
  const std::vector<DrawnNode> nodes = nodes_to_draw(term, symbols);
  output.put(formatted(R"(digraph term {{
  graph [ordering=out, nodesep=0.15, ranksep=0.35];
  node [shape=box, style="rounded,filled", fontname="monospace", fontsize=12, width=0.3, height=0.3];
  edge [arrowhead=none, color="{}"];
)",
                       edge_colour));
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Colours colours = colours_of(nodes[i].label.kind);
    output.put(formatted("  n{} [label=\"{}\", fillcolor=\"{}\", color=\"{}\", fontcolor=\"{}\"];\n", i,
                         with_entities(nodes[i].label.text, true), colours.fill, colours.border, colours.text));
    if (i == 0) continue;
    output.put(formatted("  n{} -> n{}{};\n", nodes[i].parent, i, nodes[i].is_annotations ? " [style=dashed]" : ""));
  }
  output.put('}');
}

void write_svg(Word term, const SymbolTable& symbols, Output& output) {
  using namespace picture;
  const std::vector<DrawnNode> nodes = nodes_to_draw(term, symbols);
  const std::vector<Rectangle> boxes = lay_out(nodes);
  double width = 0;
  for (const Rectangle& box : boxes) width = std::max(width, std::ceil(box.centre + box.width / 2 + margin));
  output.put(formatted(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
                       R"(viewBox="0 0 {0:.0f} {1:.0f}">
<g fill="none" stroke="{2}" stroke-width="1.25">
)",
                       width, boxes.back().top + box_height + margin, edge_colour));
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    const Rectangle& parent = boxes[nodes[i].parent];
    output.put(formatted("<path d=\"M{:.1f} {:.0f}L{:.1f} {:.0f}\"{}/>\n", parent.centre, parent.top + box_height,
                         boxes[i].centre, boxes[i].top, nodes[i].is_annotations ? R"( stroke-dasharray="4 3")" : ""));
  }
  output.put(R"(</g>
<g font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" text-anchor="middle">
)");
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Rectangle& box = boxes[i];
    const Colours colours = colours_of(nodes[i].label.kind);
    output.put(formatted(R"(<rect x="{:.1f}" y="{:.0f}" width="{:.1f}" height="{:.0f}" rx="7" fill="{}" stroke="{}"/>)",
                         box.centre - box.width / 2, box.top, box.width, box_height, colours.fill, colours.border));
    const std::string& text = nodes[i].label.text;
    output.put(formatted("\n<text x=\"{:.1f}\" y=\"{:.0f}\" fill=\"{}\"{}>{}</text>\n", box.centre, box.top + baseline,
                         colours.text, text.find(' ') == std::string::npos ? "" : R"( xml:space="preserve")",
                         with_entities(text, false)));
  }
  output.put("</g>\n</svg>");
}

}  // namespace pleach::internal
