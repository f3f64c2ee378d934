// The judge of Go: go/parser's tree of each file whose path is on a line of standard input, as a line of JSON.
//
// A label is the node's kind and its own tokens, with `_` for each child, as in `BinaryExpr _ + _`. The statements of a list have no `_`.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"reflect"
	"sort"
	"strings"
)

type word struct {
	offset int
	token  token.Token
	text   string
}

type printer struct {
	file  *token.File
	words []word
	out   *bufio.Writer
}

func quote(out *bufio.Writer, text string) {
	out.WriteByte('"')
	for _, c := range text {
		if c == '"' || c == '\\' || c < ' ' {
			fmt.Fprintf(out, "\\u%04x", c)
		} else {
			out.WriteRune(c)
		}
	}
	out.WriteByte('"')
}

func scan(source []byte) (words []word) {
	file := token.NewFileSet().AddFile("", 1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, 0)
	for at, kind, text := s.Scan(); kind != token.EOF; at, kind, text = s.Scan() {
		if !kind.IsLiteral() {
			text = kind.String()
		}
		words = append(words, word{file.Offset(at), kind, text})
	}
	return words
}

func children(parent ast.Node) (nodes []ast.Node) {
	ast.Inspect(parent, func(n ast.Node) bool {
		// The signature of a declared function starts at `func` and so overlaps the name: its parts stand for it.
		if decl, ok := parent.(*ast.FuncDecl); n == parent || ok && n == ast.Node(decl.Type) {
			return true
		}
		if empty, ok := n.(*ast.EmptyStmt); n != nil && !(ok && empty.Implicit) {
			nodes = append(nodes, n)
		}
		return false
	})
	return nodes
}

// Uses the parent's kind to decide whether the child is a type, or a name that is not an expression.
func place(parent, child ast.Node, parentRole string) string {
	var typ ast.Node
	switch p := parent.(type) {
	case *ast.Field:
		if child == ast.Node(p.Type) {
			return "type"
		}
		return ""
	case *ast.ValueSpec:
		typ = p.Type
		if child.Pos() <= p.Names[len(p.Names)-1].Pos() {
			return ""
		}
	case *ast.TypeSpec:
		if child == ast.Node(p.Name) {
			return ""
		}
		return "type"
	case *ast.CompositeLit:
		typ = p.Type
	case *ast.TypeAssertExpr:
		typ = p.Type
	case *ast.ArrayType:
		if child == ast.Node(p.Len) {
			return "expression"
		}
	case *ast.SelectorExpr:
		if child == ast.Node(p.Sel) || parentRole == "type" {
			return ""
		}
	case *ast.File, *ast.FuncDecl, *ast.ImportSpec, *ast.LabeledStmt, *ast.BranchStmt:
		return ""
	}
	if child == typ || parentRole == "type" {
		return "type"
	}
	return "expression"
}

func role(n ast.Node, place string) string {
	switch n.(type) {
	case *ast.CallExpr:
		return "call"
	case *ast.ArrayType, *ast.StructType, *ast.FuncType, *ast.InterfaceType, *ast.MapType, *ast.ChanType:
		return "type"
	case *ast.KeyValueExpr, *ast.Ellipsis, *ast.CaseClause, *ast.CommClause:
		return ""
	case ast.Stmt:
		return "statement"
	case ast.Expr:
		return place
	}
	return ""
}

// Returns whether the token can be omitted without changing the meaning.
func optional(n ast.Node, t token.Token) bool {
	_, loop := n.(*ast.ForStmt)
	_, fields := n.(*ast.FieldList)
	return t == token.COMMA || t == token.SEMICOLON && !loop || fields && (t == token.LPAREN || t == token.RPAREN)
}

func inList(parent, child ast.Node) bool {
	switch parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
		_, statement := child.(ast.Stmt)
		return statement
	}
	return false
}

// The parser may place the missing end of a broken node outside the file.
func (p *printer) offset(at token.Pos) int {
	switch offset := int(at) - p.file.Base(); {
	case offset < 0:
		return 0
	case offset > p.file.Size():
		return p.file.Size()
	default:
		return offset
	}
}

func (p *printer) print(n ast.Node, where string) {
	for parens, ok := n.(*ast.ParenExpr); ok; parens, ok = n.(*ast.ParenExpr) {
		n = parens.X
	}
	begin, end, nodes := p.offset(n.Pos()), p.offset(n.End()), children(n)
	if _, ok := n.(*ast.File); ok {
		begin, end = 0, p.file.Size()
	}
	var label strings.Builder
	label.WriteString(reflect.TypeOf(n).Elem().Name())
	ownWords := func(from, to int) {
		i := sort.Search(len(p.words), func(i int) bool { return p.words[i].offset >= from })
		for ; i < len(p.words) && p.words[i].offset < to; i++ {
			if !optional(n, p.words[i].token) {
				label.WriteString(" " + p.words[i].text)
			}
		}
	}
	at := begin
	for _, child := range nodes {
		ownWords(at, p.offset(child.Pos()))
		if !inList(n, child) {
			label.WriteString(" _")
		}
		at = p.offset(child.End())
	}
	ownWords(at, end)

	own := role(n, where)
	p.out.WriteByte('[')
	quote(p.out, label.String())
	fmt.Fprintf(p.out, ",%d,%d,\"%s\",[", begin, end, own)
	for i, child := range nodes {
		if i > 0 {
			p.out.WriteByte(',')
		}
		p.print(child, place(n, child, own))
	}
	p.out.WriteString("]]")
}

func judge(path string, out *bufio.Writer) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	// go/ast takes the end of a raw string from its value, which has no carriage returns.
	source = bytes.ReplaceAll(source, []byte("\r"), []byte(" "))
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, path, source, parser.AllErrors|parser.SkipObjectResolution)
	errors, _ := err.(scanner.ErrorList)
	out.WriteString(`{"errors":[`)
	for i, e := range errors {
		if i > 0 {
			out.WriteByte(',')
		}
		fmt.Fprintf(out, "[%d,", e.Pos.Offset)
		quote(out, e.Msg)
		out.WriteByte(']')
	}
	out.WriteString(`],"tree":`)
	(&printer{files.File(1), scan(source), out}).print(tree, "")
	out.WriteString("}\n")
	return out.Flush()
}

func main() {
	out := bufio.NewWriterSize(os.Stdout, 1<<16)
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		if err := judge(paths.Text(), out); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(2)
		}
	}
}
