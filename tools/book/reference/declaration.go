package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"html"
	"slices"
	"strings"
)

// A mark puts a piece of a declaration in an HTML element.
type mark struct {
	ast.Node
	element, attribute, value string
}

// declaration shows a declaration with links to the types that it uses, and an anchor on each
// field, interface method, constant and variable. Those with no comment take the group's.
func (p *page) declaration(decl ast.Decl, groupDoc string) {
	// Printing moves everything, so the positions come from parsing what was printed.
	const header = "package p\n"
	source := header + p.source(decl)
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)
	if err != nil {
		p.err = cmp.Or(p.err, err)
		return
	}
	marks := slices.Concat(p.anchors(file, groupDoc), p.typeLinks(file.Decls[0]))
	for _, c := range file.Comments {
		marks = append(marks, mark{c, "span", "class", "c1"}) // Pygments' class for a comment.
	}
	slices.SortFunc(marks, func(a, b mark) int { return cmp.Compare(a.Pos(), b.Pos()) })

	var markup strings.Builder
	done := len(header)
	for _, m := range marks {
		start, end := int(m.Pos()-file.FileStart), int(m.End()-file.FileStart)
		fmt.Fprintf(&markup, `%s<%s %s="%s">%s</%[2]s>`,
			html.EscapeString(source[done:start]), m.element, m.attribute, m.value, html.EscapeString(source[start:end]))
		done = end
	}
	p.html(`<div class="highlight-go"><div class="highlight"><pre>` + markup.String() + html.EscapeString(source[done:]) + "</pre></div></div>")
}

// anchors records and marks the names that have no heading of their own.
func (p *page) anchors(file *ast.File, groupDoc string) []mark {
	var marks []mark
	add := func(prefix string, names []*ast.Ident, above, beside *ast.CommentGroup) {
		for _, name := range names {
			if name.IsExported() {
				p.record(prefix+name.Name, cmp.Or(above.Text()+beside.Text(), groupDoc))
				marks = append(marks, mark{name, "span", "id", prefix + name.Name})
			}
		}
	}
	group, ok := file.Decls[0].(*ast.GenDecl)
	if !ok {
		return nil
	}
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			add("", spec.Names, spec.Doc, spec.Comment)
		case *ast.TypeSpec:
			for _, field := range fields(spec.Type) {
				add(spec.Name.Name+".", field.Names, field.Doc, field.Comment)
			}
		}
	}
	return marks
}

func fields(typ ast.Expr) []*ast.Field {
	switch typ := typ.(type) {
	case *ast.StructType:
		return typ.Fields.List
	case *ast.InterfaceType:
		return typ.Methods.List
	}
	return nil
}

// typeLinks marks each use of a type that is in the book.
func (p *page) typeLinks(decl ast.Decl) []mark {
	var marks []mark
	add := func(use ast.Node, pkg *doc.Package, name string) {
		if pkg != nil && slices.ContainsFunc(pkg.Types, func(t *doc.Type) bool { return t.Name == name }) {
			marks = append(marks, mark{use, "a", "href", url(pkg.Name, name)})
		}
	}
	var declared []*ast.Ident // These are no uses, though a field or a method may be spelt like a type.
	ast.Inspect(decl, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			declared = append(declared, node.Name)
		case *ast.TypeSpec:
			declared = append(declared, node.Name)
		case *ast.Field:
			declared = append(declared, node.Names...)
		case *ast.SelectorExpr:
			if qualifier, ok := node.X.(*ast.Ident); ok {
				add(node, p.sibling(qualifier.Name), node.Sel.Name)
			}
			return false
		case *ast.Ident:
			if !slices.Contains(declared, node) {
				add(node, p.pkg, node.Name)
			}
		}
		return true
	})
	return marks
}

func link(address, markup string) string { return `<a href="` + address + `">` + markup + "</a>" }
