package docs

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// TestHeadersOnlyDeclare holds a rule of architecture.md that no linter has: the statement in
// the header of an if or a switch may declare variables, but not assign or stand for its effect.
func TestHeadersOnlyDeclare(t *testing.T) {
	files, checked := token.NewFileSet(), 0
	check := func(node ast.Node) bool {
		var header ast.Stmt
		switch node := node.(type) {
		case *ast.IfStmt:
			header = node.Init
		case *ast.SwitchStmt:
			header = node.Init
		}
		if assignment, ok := header.(*ast.AssignStmt); header != nil && (!ok || assignment.Tok != token.DEFINE) {
			t.Errorf("%v: give this statement a line of its own", files.Position(header.Pos()))
		}
		return true
	}
	for _, folder := range []string{"../cmd", "../pkg", "../tools"} {
		err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err == nil {
				ast.Inspect(file, check)
				checked++
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if checked == 0 {
		t.Error("no Go file was found")
	}
}
