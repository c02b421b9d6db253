package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/doc"
	"go/doc/comment"
	"go/format"
	"go/token"
	"html"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A name is a row of names.json.
type name struct {
	Name string `json:"name"` // such as lsa or lsa.Constants.Tau
	URL  string `json:"url"`  // from the folder of the pages
	Doc  string `json:"doc"`  // as plain text
}

// A page is one package's documentation, in MyST Markdown. A heading in code font is a Go name,
// which the book makes the anchor of its section. Other names have theirs in a declaration.
type page struct {
	pkg   *doc.Package
	book  []*doc.Package
	files *token.FileSet

	text  bytes.Buffer
	names []name
	err   error // the first failure
}

func (p *page) write() {
	p.block("# " + p.pkg.Name)
	p.fence("go", fmt.Sprintf("import %q", p.pkg.ImportPath))
	p.record("", p.pkg.Doc)
	p.comment(p.pkg.Doc)
	p.examples(p.pkg.Examples)
	p.index()
	if values := slices.Concat(p.pkg.Consts, p.pkg.Vars); len(values) > 0 {
		p.block("## Constants and variables")
		p.values(values)
	}
	p.functions("##", p.pkg.Funcs)
	for _, t := range p.pkg.Types {
		p.section("##", t.Name, t.Decl, t.Doc)
		p.examples(t.Examples)
		p.values(slices.Concat(t.Consts, t.Vars))
		p.functions("###", slices.Concat(t.Funcs, t.Methods))
	}
}

// index lists the names in the page's order, with the first sentence of each.
func (p *page) index() {
	var list strings.Builder
	item := func(text string, anchors ...string) {
		links := make([]string, len(anchors))
		for i, anchor := range anchors {
			links[i] = link("#"+anchor, "<code>"+anchor+"</code>")
		}
		// A sentence that starts with the name goes on from the link.
		sentence := p.pkg.Synopsis(text)
		if subject, rest, _ := strings.Cut(sentence, " "); strings.HasSuffix("."+strings.Join(anchors, " "), "."+subject) {
			sentence = rest
		}
		fmt.Fprintf(&list, "<li>%s <span>%s</span>", strings.Join(links, ", "), html.EscapeString(sentence))
	}
	members := func(values []*doc.Value, functions []*doc.Func) {
		for _, v := range values {
			item(v.Doc, slices.DeleteFunc(slices.Clone(v.Names), func(name string) bool { return !token.IsExported(name) })...)
		}
		for _, f := range functions {
			item(f.Doc, anchorOf(f))
		}
	}
	members(slices.Concat(p.pkg.Consts, p.pkg.Vars), p.pkg.Funcs)
	for _, t := range p.pkg.Types {
		item(t.Doc, t.Name)
		list.WriteString("<ul>")
		members(slices.Concat(t.Consts, t.Vars), slices.Concat(t.Funcs, t.Methods))
		list.WriteString("</ul>")
	}
	p.block("## Index")
	p.html(`<ul class="go-index">` + list.String() + "</ul>")
}

func (p *page) values(groups []*doc.Value) {
	for _, v := range groups {
		p.declaration(v.Decl, v.Doc)
		p.comment(v.Doc)
	}
}

func (p *page) functions(level string, functions []*doc.Func) {
	for _, f := range functions {
		p.section(level, anchorOf(f), f.Decl, f.Doc)
		p.examples(f.Examples)
	}
}

func (p *page) section(level, anchor string, decl ast.Decl, text string) {
	p.block(level + " `" + anchor + "`")
	p.record(anchor, text)
	p.declaration(decl, "")
	p.comment(text)
}

// anchorOf returns F for a function, and T.M for a method of T, *T or T[P].
func anchorOf(f *doc.Func) string {
	if f.Recv == "" {
		return f.Name
	}
	receiver, _, _ := strings.Cut(strings.TrimPrefix(f.Recv, "*"), "[")
	return receiver + "." + f.Name
}

// examples shows each as a whole program, unless it needs the package's private names.
func (p *page) examples(examples []*doc.Example) {
	for _, example := range examples {
		code := example.Code
		if example.Play != nil {
			code = example.Play
		}
		p.block("**" + strings.TrimSpace("Example "+example.Suffix) + "**")
		p.comment(example.Doc)
		p.fence("go", p.source(code))
		if example.Output != "" {
			p.block("It prints:")
			p.fence("text", example.Output)
		}
	}
}

// manualPage matches a comment's mention of a page of the manual.
var manualPage = regexp.MustCompile(`\b(docs/[\w-]+)\.md\b`)

func (p *page) comment(text string) {
	if text == "" {
		return
	}
	printer := p.pkg.Printer()
	printer.DocLinkURL = p.address
	p.html(manualPage.ReplaceAllString(string(printer.HTML(p.parse(text))), link("../$1.html", "$0")))
}

// parse reads a comment, which may name any of the book's packages, imported or not.
func (p *page) parse(text string) *comment.Doc {
	parser := p.pkg.Parser()
	imported := parser.LookupPackage
	parser.LookupPackage = func(name string) (string, bool) {
		if pkg := p.sibling(name); pkg != nil {
			return pkg.ImportPath, true
		}
		return imported(name)
	}
	return parser.Parse(text)
}

// address returns where a comment's link leads: into the book if it can.
func (p *page) address(target *comment.DocLink) string {
	if path.Dir(target.ImportPath) != public {
		return target.DefaultURL("https://pkg.go.dev")
	}
	return url(path.Base(target.ImportPath), strings.TrimPrefix(target.Recv+"."+target.Name, "."))
}

// sibling returns the book's package of that name, or nil.
func (p *page) sibling(name string) *doc.Package {
	for _, pkg := range p.book {
		if pkg.Name == name {
			return pkg
		}
	}
	return nil
}

// record adds a name to names.json. The empty anchor is the package's.
func (p *page) record(anchor, text string) {
	printer := comment.Printer{TextWidth: -1, DocLinkURL: func(*comment.DocLink) string { return "" }}
	p.names = append(p.names, name{
		Name: strings.TrimSuffix(p.pkg.Name+"."+anchor, "."),
		URL:  url(p.pkg.Name, anchor),
		Doc:  string(printer.Text(p.parse(text))),
	})
}

func url(pkg, anchor string) string { return strings.TrimSuffix(pkg+".html#"+anchor, "#") }

func (p *page) source(node ast.Node) string {
	var source strings.Builder
	p.err = cmp.Or(p.err, format.Node(&source, p.files, node))
	return source.String()
}

func (p *page) block(markdown string) { p.text.WriteString(markdown + "\n\n") }

func (p *page) html(markup string) { p.fence("{raw} html", markup) }

func (p *page) fence(language, content string) {
	fence := "```"
	for strings.Contains(content, fence) {
		fence += "`"
	}
	p.block(fence + language + "\n" + strings.TrimRight(content, "\n") + "\n" + fence)
}
