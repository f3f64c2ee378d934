// The resolver of Go: the object that go/types gives each name. names_resolve.py describes the output.
//
// A package is checked with all its listed files. It imports the standard library and the other listed packages, and
// any other package is empty. Type errors are ignored.
package main

import (
	"bufio"
	"encoding/json"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"strings"
)

var (
	moduleLine  = regexp.MustCompile(`(?m)^module\s+(\S+)`)
	packageName = regexp.MustCompile(`(\w+)(?:[./]v\d+)?$`)
)

type resolver struct {
	positions *token.FileSet
	standard  types.Importer
	files     map[string][]*ast.File // By the path of their package.
	packages  map[string]*types.Package
	info      types.Info
}

// importPath returns the path by which the package in a folder is imported, or the folder if it is in no module.
func importPath(folder string) string {
	text, _ := os.ReadFile(path.Join(folder, "go.mod"))
	if match := moduleLine.FindSubmatch(text); match != nil {
		return string(match[1])
	}
	if folder == path.Dir(folder) {
		return folder
	}
	return path.Join(importPath(path.Dir(folder)), path.Base(folder))
}

func (r *resolver) Import(name string) (*types.Package, error) {
	if known := r.packages[name]; known != nil {
		return known, nil
	}
	if files := r.files[name]; files != nil {
		r.packages[name] = types.NewPackage(name, files[0].Name.Name)
		config := types.Config{Importer: r, Error: func(error) {}}
		_ = types.NewChecker(&config, r.positions, r.packages[name], &r.info).Files(files)
	} else if found, err := r.standard.Import(name); err == nil {
		r.packages[name] = found
	} else {
		r.packages[name] = types.NewPackage(name, packageName.FindStringSubmatch(name)[1])
		r.packages[name].MarkComplete()
	}
	return r.packages[name], nil
}

// roles finds what the objects do not show: which declarations are parameters, and which names are keys or members.
func roles(file *ast.File) map[token.Pos]string {
	found := map[token.Pos]string{}
	mark := func(role string, lists ...*ast.FieldList) {
		for _, list := range lists {
			for i := 0; list != nil && i < len(list.List); i++ {
				for _, name := range list.List[i].Names {
					found[name.Pos()] = role
				}
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			mark("parameter", node.Recv)
		case *ast.FuncType:
			mark("parameter", node.Params, node.Results)
		case *ast.TypeSpec:
			mark("type parameter", node.TypeParams)
		case *ast.SelectorExpr:
			found[node.Sel.Pos()] = "member"
		case *ast.TypeSwitchStmt:
			if assignment, ok := node.Assign.(*ast.AssignStmt); ok {
				found[assignment.Lhs[0].Pos()] = "alias"
			}
		case *ast.CompositeLit:
			switch node.Type.(type) {
			case *ast.MapType, *ast.ArrayType:
				return true
			}
			for _, element := range node.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					if key, ok := pair.Key.(*ast.Ident); ok {
						found[key.Pos()] = "key"
					}
				}
			}
		}
		return true
	})
	return found
}

func (r *resolver) names(file *ast.File) [][]any {
	answers, role := [][]any{}, roles(file)
	offset := r.positions.File(file.Pos()).Offset
	uncheckedUntil := token.NoPos // The checker skips the clauses of a type switch on a value whose type it lacks.
	add := func(at token.Pos, object types.Object) {
		if object == nil || object.Parent() == nil || object.Pkg() == nil || object.Parent() == object.Pkg().Scope() {
			return
		}
		kind, fullName, remark := "local", "", ""
		if imported, ok := object.(*types.PkgName); ok {
			kind, fullName = "import", imported.Imported().Path()
		} else if declared := role[object.Pos()]; strings.HasSuffix(declared, "parameter") {
			kind = declared
		}
		if role[at] == "key" {
			remark = "key"
		}
		answers = append(answers, []any{offset(at), kind, offset(object.Pos()), fullName, remark})
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if spec, ok := node.(*ast.ImportSpec); ok {
			add(spec.Path.Pos(), r.info.Implicits[spec])
		}
		if clause, ok := node.(*ast.CaseClause); ok && r.info.Scopes[clause] == nil && clause.End() > uncheckedUntil {
			uncheckedUntil = clause.End()
		}
		name, ok := node.(*ast.Ident)
		if !ok || name.Name == "_" || name.Name == "." || role[name.Pos()] == "member" {
			return true
		}
		if name.Pos() < uncheckedUntil {
			answers = append(answers, []any{offset(name.Pos()), "other", -1, "", "unchecked"})
			return true
		}
		object, isDefined := r.info.Defs[name]
		if used := r.info.Uses[name]; used != nil {
			object = used
		} else if role[name.Pos()] == "alias" {
			// Each clause of a type switch has an object of its own, and all are declared here.
			answers = append(answers, []any{offset(name.Pos()), "local", offset(name.Pos()), "", ""})
		} else if !isDefined && role[name.Pos()] != "key" {
			// After a type error the checker skips some operands, but its scopes still answer for them.
			_, object = r.info.Scopes[file].Innermost(name.Pos()).LookupParent(name.Name, name.Pos())
		}
		if _, isLabel := object.(*types.Label); !isLabel {
			add(name.Pos(), object)
		}
		return true
	})
	return answers
}

func main() {
	r := resolver{token.NewFileSet(), importer.Default(), map[string][]*ast.File{}, map[string]*types.Package{}, types.Info{
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Scopes: map[ast.Node]*types.Scope{},
	}}
	type source struct {
		file *ast.File
		pkg  string
		err  error
	}
	var sources []source
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		file, err := parser.ParseFile(r.positions, lines.Text(), nil, parser.SkipObjectResolution)
		pkg := importPath(path.Dir(lines.Text()))
		if err == nil {
			// A folder may also hold external tests, and programs that generate its code.
			if name := file.Name.Name; name == "main" || strings.HasSuffix(name, "_test") {
				pkg += " " + name
			}
			r.files[pkg] = append(r.files[pkg], file)
		}
		sources = append(sources, source{file, pkg, err})
	}
	out := json.NewEncoder(os.Stdout)
	for _, each := range sources {
		if each.err != nil {
			_ = out.Encode(map[string]any{"error": "go/parser refuses it", "names": []any{}})
			continue
		}
		_, _ = r.Import(each.pkg)
		_ = out.Encode(map[string]any{"error": "", "names": r.names(each.file)})
	}
}
