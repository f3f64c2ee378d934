// The resolver of Java: the element that javac gives each name. names_resolve.py describes the output.
//
// All files are attributed together, against CLASSPATH, and errors other than those of syntax are ignored.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import com.sun.tools.javac.tree.JCTree;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.*;
import javax.lang.model.element.*;
import javax.lang.model.type.TypeKind;
import javax.lang.model.util.Elements;
import javax.tools.*;

public class JavaNames {
  private record Occurrence(TreePath path, String name, int at) {}

  private final Trees trees;
  private final Elements elements;
  private final CompilationUnitTree unit;
  private final String text;
  private final int[] byteOffsets;
  private final List<Occurrence> occurrences = new ArrayList<>();
  private final List<Occurrence> imports = new ArrayList<>();
  private final Map<Element, Occurrence> declarations = new HashMap<>();

  /** Lists the names of a file. This must precede attribution, which adds trees that are not in the text. */
  private JavaNames(JavacTask task, CompilationUnitTree unit) throws IOException {
    this.unit = unit;
    trees = Trees.instance(task);
    elements = task.getElements();
    text = unit.getSourceFile().getCharContent(true).toString();
    byteOffsets = new int[text.length() + 1];
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      byteOffsets[i + 1] = byteOffsets[i] + (c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate(c) ? 2 : 3);
    }
    new Collector().scan(unit, null);
  }

  private class Collector extends TreePathScanner<Void, Void> {
    // The parser makes up some names, such as the type of an enum's constant, and copies a record's components.
    private final Set<Integer> seen = new HashSet<>();

    private void add(List<Occurrence> list, Name name, int at) {
      int end = at + name.length();
      if (name.length() > 0 && text.startsWith(name.toString(), at) && !Character.isJavaIdentifierPart(text.charAt(end)) && seen.add(at))
        list.add(new Occurrence(getCurrentPath(), name.toString(), at));
    }

    private int end(Tree tree) {
      return (int) trees.getSourcePositions().getEndPosition(unit, tree);
    }

    @Override
    public Void visitImport(ImportTree tree, Void unused) {
      Name name = ((MemberSelectTree) tree.getQualifiedIdentifier()).getIdentifier();
      if (!name.contentEquals("*")) add(imports, name, end(tree.getQualifiedIdentifier()) - name.length());
      return null;
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Void unused) {
      if (!tree.getName().contentEquals("this")) add(occurrences, tree.getName(), ((JCTree) tree).pos);
      return null;
    }

    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
      // A receiver parameter, `A this`, declares no name.
      if (tree.getNameExpression() == null) add(occurrences, tree.getName(), ((JCTree) tree).pos);
      return super.visitVariable(tree, unused);
    }

    @Override
    public Void visitTypeParameter(TypeParameterTree tree, Void unused) {
      int from = tree.getAnnotations().stream().mapToInt(this::end).max().orElse(((JCTree) tree).pos);
      add(occurrences, tree.getName(), text.indexOf(tree.getName().toString(), from));
      return super.visitTypeParameter(tree, unused);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
      if (tree.getReturnType() == null)
        add(occurrences, ((ClassTree) getCurrentPath().getParentPath().getLeaf()).getSimpleName(), ((JCTree) tree).pos);
      return super.visitMethod(tree, unused);
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
      Matcher keyword = Pattern.compile("(class|interface|enum|record)\\s+").matcher(text);
      if (keyword.find(Math.max(((JCTree) tree).pos, end(tree.getModifiers())))) add(occurrences, tree.getSimpleName(), keyword.end());
      return super.visitClass(tree, unused);
    }
  }

  /** Returns null if javac has no answer. The name of a constructor stands for its class. */
  private Element elementAt(TreePath path) {
    Element element = trees.getElement(path.getLeaf() instanceof MethodTree ? path.getParentPath() : path);
    return element == null || (element instanceof TypeElement && element.asType().getKind() == TypeKind.ERROR) ? null : element;
  }

  private static MemberSelectTree imported(Occurrence occurrence) {
    return (MemberSelectTree) ((ImportTree) occurrence.path.getLeaf()).getQualifiedIdentifier();
  }

  private boolean supplies(Occurrence anImport, Element element) {
    if (!((ImportTree) anImport.path.getLeaf()).isStatic())
      return element instanceof TypeElement type && type.getQualifiedName().contentEquals(imported(anImport).toString());
    Element owner = elementAt(new TreePath(anImport.path, imported(anImport).getExpression()));
    return owner instanceof TypeElement type && elements.getAllMembers(type).contains(element);
  }

  private boolean isInClass(TreePath path, Element wanted) {
    for (; path != null; path = path.getParentPath())
      if (path.getLeaf() instanceof ClassTree && Objects.equals(trees.getElement(path), wanted)) return true;
    return false;
  }

  private String answer(Occurrence occurrence, String kind, Occurrence declaration, String fullName, String remark) {
    return String.format("[%d,\"%s\",%d,\"%s\",\"%s\"]", byteOffsets[occurrence.at], kind,
        declaration == null ? -1 : byteOffsets[declaration.at], fullName, remark);
  }

  /** Static imports of one name from several classes are one variable to pleach, which then has no full name. */
  private String answerImport(Occurrence occurrence) {
    List<Occurrence> all = imports.stream().filter(each -> each.name.equals(occurrence.name)).toList();
    List<String> fullNames = all.stream().map(each -> imported(each).toString()).distinct().toList();
    return answer(occurrence, "import", all.get(0), fullNames.size() == 1 ? fullNames.get(0) : "", "");
  }

  private String answer(Occurrence occurrence) {
    Element element = elementAt(occurrence.path);
    // javac takes an imported class that it cannot find for a package.
    boolean isMissing = element instanceof PackageElement && imports.stream().anyMatch(each -> each.name.equals(occurrence.name));
    if (element == null || isMissing) return answer(occurrence, "other", null, "", "unresolved");
    Occurrence declaration = declarations.get(element);
    String kind = switch (element.getKind()) {
      case PARAMETER -> "parameter";
      case LOCAL_VARIABLE, EXCEPTION_PARAMETER, RESOURCE_VARIABLE, BINDING_VARIABLE -> "local";
      case TYPE_PARAMETER -> element.getEnclosingElement() instanceof TypeElement ? "type parameter" : "local";
      default -> element instanceof TypeElement type && type.getNestingKind() == NestingKind.LOCAL ? "local" : "other";
    };
    if (!kind.equals("other"))
      return answer(occurrence, kind, declaration, "", kind.equals("parameter") && declaration == null ? "component" : "");
    boolean isMember = element.getEnclosingElement() instanceof TypeElement;
    if (isMember && isInClass(occurrence.path, element.getEnclosingElement())) return answer(occurrence, kind, declaration, "", "");
    if (imports.stream().anyMatch(each -> each.name.equals(occurrence.name) && supplies(each, element))) return answerImport(occurrence);
    return answer(occurrence, kind, declaration, "", isInherited(occurrence.path, element) ? "inherited" : "");
  }

  private boolean isInherited(TreePath path, Element member) {
    for (; path != null; path = path.getParentPath()) {
      if (path.getLeaf() instanceof ClassTree && trees.getElement(path) instanceof TypeElement type
          && elements.getAllMembers(type).contains(member)) return true;
    }
    return false;
  }

  private String answers() {
    for (Occurrence each : occurrences)
      if (!(each.path.getLeaf() instanceof IdentifierTree)) declarations.putIfAbsent(elementAt(each.path), each);
    StringJoiner all = new StringJoiner(",", "{\"error\":\"\",\"names\":[", "]}");
    for (Occurrence each : imports) all.add(answerImport(each));
    for (Occurrence each : occurrences) all.add(answer(each));
    return all.toString();
  }

  public static void main(String[] arguments) throws IOException {
    List<String> paths = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().toList();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    DiagnosticCollector<JavaFileObject> errors = new DiagnosticCollector<>();
    List<String> options = List.of("-proc:none", "-Xmaxerrs", "1000000", "-XDshould-stop.ifError=FLOW", "-classpath",
        System.getenv().getOrDefault("CLASSPATH", ""));
    // A module's declaration would hide the libraries on the class path from all the other files.
    List<String> sources = paths.stream().filter(path -> !path.endsWith("/module-info.java")).toList();
    JavacTask task = (JavacTask) compiler.getTask(null, files, errors, options, null, files.getJavaFileObjectsFromStrings(sources));
    Map<String, JavaNames> parsed = new HashMap<>();
    for (CompilationUnitTree unit : task.parse()) parsed.put(unit.getSourceFile().getName(), new JavaNames(task, unit));
    for (Diagnostic<? extends JavaFileObject> each : errors.getDiagnostics())
      if (each.getKind() == Diagnostic.Kind.ERROR) parsed.remove(each.getSource().getName());
    task.analyze();
    PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    for (String path : paths) {
      String reason = sources.contains(path) ? "javac refuses its syntax" : "it declares a module";
      out.println(parsed.containsKey(path) ? parsed.get(path).answers() : "{\"error\":\"" + reason + "\",\"names\":[]}");
    }
    out.flush();
  }
}
