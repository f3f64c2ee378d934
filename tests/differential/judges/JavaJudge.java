// The judge of Java: javac's tree of each file whose path is on a line of standard input, as a line of JSON.
//
// Files are only parsed. A label is the node's kind and its own tokens, with `_` for each child, as in `PLUS _ + _`.
// The statements of a list have no `_`.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import com.sun.tools.javac.api.BasicJavacTask;
import com.sun.tools.javac.parser.ParserFactory;
import com.sun.tools.javac.util.Log;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import javax.tools.*;

public class JavaJudge {
  // Space, comments and commas are skipped, and the group is a token.
  private static final Pattern TOKEN =
      Pattern.compile("[\\s,]++|//.*+|/\\*(?s:.*?)\\*/|([\\p{javaJavaIdentifierPart}]++|(?:[-+*%&|^!=~:]|/(?![/*]))++|[<>]++=?|(?s:.))");

  private final String text;
  private final int[] byteOffsets;
  private final CompilationUnitTree unit;
  private final SourcePositions positions;
  private final Matcher tokens;
  private final Tree[] owners;
  private final StringBuilder out = new StringBuilder();

  private JavaJudge(String text, int firstByte, CompilationUnitTree unit, SourcePositions positions) {
    this.text = text;
    this.unit = unit;
    this.positions = positions;
    tokens = TOKEN.matcher(text);
    owners = new Tree[text.length()];
    byteOffsets = new int[text.length() + 1];
    byteOffsets[0] = firstByte;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      byteOffsets[i + 1] = byteOffsets[i] + (c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3);
    }
  }

  private int clamp(long position) {
    return (int) Math.max(0, Math.min(position, text.length()));
  }

  private int begin(Tree tree) {
    return tree == unit ? 0 : clamp(positions.getStartPosition(unit, tree));
  }

  private int end(Tree tree) {
    return tree == unit ? text.length() : clamp(positions.getEndPosition(unit, tree));
  }

  // Returns the children in source order. A node that javac synthesised has no text, and is replaced by its children.
  private List<Tree> children(Tree parent) {
    List<Tree> children = new ArrayList<>();
    parent.accept(new TreeScanner<Void, Void>() {
      @Override
      public Void scan(Tree tree, Void unused) {
        if (tree == null) return null;
        if (begin(tree) >= end(tree)) return tree.accept(this, null);
        children.add(tree);
        return null;
      }
    }, null);
    children.sort(Comparator.comparingInt(this::begin));
    return children;
  }

  // Nodes may overlap, as the declarations in `int a = 1, b` do, so a character belongs to the smallest node around it.
  private void findOwners(Tree tree, int[] sizes) {
    int begin = begin(tree);
    int end = end(tree);
    for (int i = begin; i < end; i++) {
      if (owners[i] == null || end - begin <= sizes[i]) {
        owners[i] = tree;
        sizes[i] = end - begin;
      }
    }
    for (Tree child : children(tree)) findOwners(child, sizes);
  }

  private static boolean isType(Tree parent, Tree child) {
    if (parent instanceof VariableTree p) return child == p.getType();
    if (parent instanceof MethodTree p) return child == p.getReturnType() || p.getThrows().contains(child);
    if (parent instanceof TypeCastTree p) return child == p.getType();
    if (parent instanceof InstanceOfTree p) return child == p.getType() || child == p.getPattern();
    if (parent instanceof NewArrayTree p) return child == p.getType();
    if (parent instanceof NewClassTree p) return child == p.getIdentifier() || p.getTypeArguments().contains(child);
    if (parent instanceof MethodInvocationTree p) return p.getTypeArguments().contains(child);
    if (parent instanceof MemberReferenceTree p) return child != p.getQualifierExpression();
    if (parent instanceof MemberSelectTree p) return p.getIdentifier().toString().matches("class|this|super");
    if (parent instanceof AnnotationTree p) return child == p.getAnnotationType();
    return parent instanceof ClassTree || parent instanceof TypeParameterTree;
  }

  private static String role(Tree parent, String parentRole, Tree tree) {
    if (tree instanceof MethodInvocationTree) return "call";
    if (tree instanceof VariableTree || tree instanceof ClassTree) {
      return parent instanceof BlockTree || parent instanceof CaseTree ? "statement" : "";
    }
    if (tree instanceof StatementTree) return "statement";
    if (tree instanceof PrimitiveTypeTree || tree instanceof ArrayTypeTree || tree instanceof ParameterizedTypeTree) return "type";
    if (!(tree instanceof ExpressionTree) || tree instanceof AnnotationTree) return "";
    if (parent instanceof AnnotationTree && tree instanceof AssignmentTree) return "";
    if (parent instanceof MethodInvocationTree call && tree == call.getMethodSelect()) return "method";
    if (parent instanceof PackageTree || parent instanceof ImportTree || parentRole.equals("name")) return "name";
    if (parentRole.equals("type")) return parent instanceof MemberSelectTree ? "name" : "type";
    return isType(parent, tree) ? "type" : "expression";
  }

  private static boolean isList(Tree parent, Tree child) {
    return parent instanceof BlockTree || parent instanceof CaseTree && child instanceof StatementTree;
  }

  private void ownTokens(Tree tree, int from, int to, StringBuilder label) {
    if (from >= to) return;
    for (tokens.region(from, to); tokens.find(); ) {
      if (owners[tokens.start()] != tree) continue;
      String token = tokens.group(1);
      boolean optional = token == null || tree instanceof LambdaExpressionTree && (token.equals("(") || token.equals(")"));
      if (!optional) label.append(' ').append(token);
    }
  }

  private void open(CharSequence label, int begin, int end, String role) {
    out.append('[');
    quote(label);
    out.append(',').append(byteOffsets[begin]).append(',').append(byteOffsets[end]).append(",\"").append(role).append("\",[");
  }

  private void printLiteral(Tree tree) {
    int begin = begin(tree);
    int end = end(tree);
    // javac reads `-1` as one literal and `-(1)` as an operator, though they are the same.
    boolean negative = text.charAt(begin) == '-';
    if (negative) {
      open("UNARY_MINUS - _", begin, end, "expression");
      for (begin = end; Character.isJavaIdentifierPart(text.charAt(begin - 1)); ) begin--;
    }
    // The indentation of a text block is not part of its value.
    Object value = text.startsWith("\"\"\"", begin) ? ((LiteralTree) tree).getValue() : text.substring(begin, end);
    open(tree.getKind() + " " + value, begin, end, "expression");
    out.append(negative ? "]]]]" : "]]");
  }

  private void print(Tree parent, String parentRole, Tree tree) {
    while (tree instanceof ParenthesizedTree parens) tree = parens.getExpression();
    if (tree instanceof LiteralTree) {
      printLiteral(tree);
      return;
    }
    List<Tree> children = children(tree);
    StringBuilder label = new StringBuilder(tree.getKind().name());
    int at = begin(tree);
    for (Tree child : children) {
      ownTokens(tree, at, begin(child), label);
      if (!isList(tree, child)) label.append(" _");
      at = Math.max(at, end(child));
    }
    ownTokens(tree, at, end(tree), label);

    String role = role(parent, parentRole, tree);
    open(label, begin(tree), end(tree), role.equals("name") || role.equals("method") ? "" : role);
    for (int i = 0; i < children.size(); i++) {
      if (i > 0) out.append(',');
      print(tree, role, children.get(i));
    }
    out.append("]]");
  }

  private void quote(CharSequence string) {
    out.append('"');
    for (int i = 0; i < string.length(); i++) {
      char c = string.charAt(i);
      if (c == '"' || c == '\\' || c < ' ' || c > '~') {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        out.append(c);
      }
    }
    out.append('"');
  }

  private void error(long position, String message) {
    out.append(out.charAt(out.length() - 1) == '[' ? "[" : ",[").append(byteOffsets[clamp(position)]).append(',');
    quote(message);
    out.append(']');
  }

  // Rules of the specification that javac enforces only after parsing.
  private class GrammarCheck extends TreeScanner<Void, Void> {
    @Override
    public Void scan(Tree tree, Void unused) {
      if (tree instanceof AssignmentTree t) checkTarget(t.getVariable());
      if (tree instanceof CompoundAssignmentTree t) checkTarget(t.getVariable());
      if (tree instanceof BinaryTree t) checkOperand(t.getLeftOperand());
      if (tree instanceof BinaryTree t) checkOperand(t.getRightOperand());
      if (tree instanceof UnaryTree t) checkOperand(t.getExpression());
      if (tree instanceof UnaryTree t && t.getKind().name().endsWith("CREMENT")) checkTarget(t.getExpression());
      if (tree instanceof MemberSelectTree t) checkOperand(t.getExpression());
      if (tree instanceof MemberReferenceTree t) checkOperand(t.getQualifierExpression());
      if (tree instanceof ArrayAccessTree t) checkOperand(t.getExpression());
      if (tree instanceof InstanceOfTree t) checkOperand(t.getExpression());
      if (tree instanceof ConditionalExpressionTree t) checkOperand(t.getCondition());
      if (tree instanceof TypeCastTree t && t.getType() instanceof PrimitiveTypeTree) checkOperand(t.getExpression());
      if (tree instanceof ArrayAccessTree t && t.getExpression() instanceof NewArrayTree array && array.getInitializers() == null) {
        error(begin(tree), "a new array is indexed");
      }
      return super.scan(tree, null);
    }

    private void checkTarget(Tree target) {
      while (target instanceof ParenthesizedTree parens) target = parens.getExpression();
      if (!(target instanceof IdentifierTree || target instanceof MemberSelectTree || target instanceof ArrayAccessTree)) {
        error(begin(target), "the target of an assignment is no variable");
      }
    }

    private void checkOperand(Tree operand) {
      if (operand instanceof LambdaExpressionTree) error(begin(operand), "a lambda is an operand");
    }
  }

  private String verdict(List<Diagnostic<? extends JavaFileObject>> diagnostics) {
    out.append("{\"errors\":[");
    for (Diagnostic<?> diagnostic : diagnostics) {
      if (diagnostic.getKind() == Diagnostic.Kind.ERROR) error(diagnostic.getPosition(), diagnostic.getMessage(Locale.ROOT));
    }
    new GrammarCheck().scan(unit, null);
    out.append("],\"tree\":");
    findOwners(unit, new int[text.length()]);
    print(null, "", unit);
    return out.append('}').toString();
  }

  // A task for each file would take far longer than parsing it, so javac's parser is called directly.
  public static void main(String[] arguments) throws IOException {
    List<Diagnostic<? extends JavaFileObject>> diagnostics = new ArrayList<>();
    List<String> options = List.of("-proc:none", "-Xmaxerrs", "" + Integer.MAX_VALUE, "-XDallowStringFolding=false");
    BasicJavacTask task = (BasicJavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, diagnostics::add, options, null, null);
    SourcePositions positions = Trees.instance(task).getSourcePositions();
    ParserFactory parsers = ParserFactory.instance(task.getContext());
    BufferedReader paths = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String path; (path = paths.readLine()) != null; ) {
      String whole = new String(Files.readAllBytes(Path.of(path)), StandardCharsets.UTF_8);
      boolean marked = whole.startsWith("\uFEFF");
      String text = marked ? whole.substring(1) : whole;
      Log.instance(task.getContext()).useSource(new SimpleJavaFileObject(Path.of(path).toUri(), JavaFileObject.Kind.SOURCE) {
        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
          return text;
        }
      });
      diagnostics.clear();
      CompilationUnitTree unit = parsers.newParser(text, false, true, false, path.endsWith("module-info.java")).parseCompilationUnit();
      System.out.println(new JavaJudge(text, marked ? 3 : 0, unit, positions).verdict(diagnostics));
    }
  }
}
