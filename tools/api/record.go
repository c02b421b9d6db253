package main

import (
	"fmt"
	"go/constant"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"
)

// record returns a file of declarations for each package: what it exports, and
// the hidden types that can be reached from there.
func record(module *apidiff.Module) *txtar.Archive {
	r := recorder{module: module.Path + "/", files: map[string]*file{}}
	for _, p := range module.Packages {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() && !strings.Contains(p.Path()+"/", "/internal/") {
				r.declare(object)
			}
		}
	}
	archive := &txtar.Archive{Comment: []byte("The exported API, written by `make api`. CI fails on an incompatible change.\n\n")}
	for _, path := range slices.Sorted(maps.Keys(r.files)) {
		archive.Files = append(archive.Files, txtar.File{Name: path + "/api.go", Data: r.files[path].source()})
	}
	return archive
}

type recorder struct {
	module string
	files  map[string]*file // by folder
}

// declare writes an object of the module, once, and all that its type names.
func (r recorder) declare(object types.Object) {
	if object.Pkg() == nil || !strings.HasPrefix(object.Pkg().Path(), r.module) {
		return
	}
	folder := strings.TrimPrefix(object.Pkg().Path(), r.module)
	if r.files[folder] == nil {
		r.files[folder] = &file{pkg: object.Pkg(), imports: map[string]bool{}, declarations: map[string]string{}}
	}
	f := r.files[folder]
	if _, done := f.declarations[object.Name()]; done {
		return
	}
	f.declarations[object.Name()] = ""
	text, uses := f.declaration(object)
	f.declarations[object.Name()] = text
	for _, t := range uses {
		r.follow(t)
	}
}

// follow declares the named types in t.
func (r recorder) follow(t types.Type) {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		r.declare(t.Obj())
		for argument := range t.TypeArgs().Types() {
			r.follow(argument)
		}
	case *types.Map:
		r.follow(t.Key())
		r.follow(t.Elem())
	case interface{ Elem() types.Type }:
		r.follow(t.Elem())
	case *types.Signature:
		for v := range t.Params().Variables() {
			r.follow(v.Type())
		}
		for v := range t.Results().Variables() {
			r.follow(v.Type())
		}
		for parameter := range t.TypeParams().TypeParams() {
			r.follow(parameter.Constraint())
		}
	case *types.Struct:
		for field := range t.Fields() {
			r.follow(field.Type())
		}
	case *types.Interface:
		for method := range t.ExplicitMethods() {
			r.follow(method.Type())
		}
		for embedded := range t.EmbeddedTypes() {
			r.follow(embedded)
		}
	}
}

// The compiler names the results of a function that returns from a range over an iterator.
var compilerName = regexp.MustCompile(`#rv\d+`)

// file is the record of one package.
type file struct {
	pkg          *types.Package
	imports      map[string]bool
	declarations map[string]string
}

func (f *file) qualify(p *types.Package) string {
	if p == f.pkg {
		return ""
	}
	f.imports[p.Path()] = true
	return p.Name()
}

func (f *file) source() []byte {
	text := fmt.Appendf(nil, "package %s\n\n", f.pkg.Name())
	for _, path := range slices.Sorted(maps.Keys(f.imports)) {
		text = fmt.Appendf(text, "import %q\n", path)
	}
	for _, name := range slices.Sorted(maps.Keys(f.declarations)) {
		text = fmt.Appendf(text, "%s\n", f.declarations[name])
	}
	return append(compilerName.ReplaceAll(text, []byte("_")), '\n')
}

// declaration returns the source of an object, and the types that it mentions.
func (f *file) declaration(object types.Object) (string, []types.Type) {
	switch object := object.(type) {
	case *types.Const:
		value, kind := object.Val().ExactString(), types.TypeString(object.Type(), f.qualify)+" "
		if object.Val().Kind() == constant.Float {
			value = "1.0 * " + value // A fraction must not be divided as integers.
		}
		if strings.HasPrefix(kind, "untyped") {
			kind = ""
		}
		return fmt.Sprintf("const %s %s= %s", object.Name(), kind, value), []types.Type{object.Type()}
	case *types.TypeName:
		if alias, ok := object.Type().(*types.Alias); ok {
			return types.ObjectString(object, f.qualify), []types.Type{alias.Rhs()}
		}
		return f.definition(object.Type().(*types.Named))
	}
	return types.ObjectString(object, f.qualify), []types.Type{object.Type()}
}

// definition returns a type with its exported fields and methods.
func (f *file) definition(t *types.Named) (string, []types.Type) {
	underlying := t.Underlying()
	if s, ok := underlying.(*types.Struct); ok {
		underlying = visible(s)
	}
	text := fmt.Sprintf("type %s %s", types.TypeString(t, f.qualify), types.TypeString(underlying, f.qualify))
	uses := []types.Type{underlying}
	for _, m := range slices.SortedFunc(t.Methods(), func(a, b *types.Func) int { return strings.Compare(a.Name(), b.Name()) }) {
		if m.Exported() {
			text += fmt.Sprintf("\nfunc (_ %s) %s%s", types.TypeString(m.Signature().Recv().Type(), f.qualify), m.Name(),
				strings.TrimPrefix(types.TypeString(m.Type(), f.qualify), "func"))
			uses = append(uses, m.Type())
		}
	}
	return text, uses
}

// visible returns s without its hidden fields, of which only comparability shows.
func visible(s *types.Struct) *types.Struct {
	var fields []*types.Var
	var tags []string
	for i := range s.NumFields() {
		if field := s.Field(i); field.Exported() || field.Embedded() {
			fields, tags = append(fields, field), append(tags, s.Tag(i))
		}
	}
	if !types.Comparable(s) && types.Comparable(types.NewStruct(fields, nil)) {
		fields = append(fields, types.NewField(0, nil, "_", types.NewSlice(types.Typ[types.Int]), false))
	}
	return types.NewStruct(fields, tags)
}
