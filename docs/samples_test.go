package docs

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var goBlock = regexp.MustCompile("(?ms)^ *```go\n(.*?)^ *```")

// outputBlock matches a text block right after a Go block.
var outputBlock = regexp.MustCompile("(?s)^\\s*```text\n(.*?)```")

// TestSamplesCompile vets each Go block of the manual as a program of another module, and runs
// those that are followed by their output.
func TestSamplesCompile(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the compiler")
	}
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	module := t.TempDir()
	write := func(name, content string) {
		path := filepath.Join(module, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write("go.mod", "module samples\n\ngo 1.26.0\n")
	write("go.work", fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", root))

	if err := os.CopyFS(filepath.Join(module, "data/logs"), os.DirFS("../data/logs")); err != nil {
		t.Fatal(err)
	}

	outputs := map[string]string{}
	pages, _ := filepath.Glob("*.md") // The pattern is well formed.
	for _, page := range append(pages, "../README.md") {
		data, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		text := string(data)
		for _, match := range goBlock.FindAllStringSubmatchIndex(text, -1) {
			// The directive makes the compiler's messages point into the page.
			name, line := filepath.Base(page), 1+strings.Count(text[:match[2]], "\n")
			folder := fmt.Sprintf("%s-%d", name, line)
			write(folder+"/main.go", fmt.Sprintf("//line %s:%d\n%s", name, line, text[match[2]:match[3]]))
			if output := outputBlock.FindStringSubmatch(text[match[1]:]); output != nil {
				outputs[folder] = output[1]
			}
		}
	}
	goCommand := func(args ...string) ([]byte, error) {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Env = module, append(os.Environ(), "GOWORK="+filepath.Join(module, "go.work"))
		return cmd.CombinedOutput()
	}
	if out, err := goCommand("vet", "./..."); err != nil {
		t.Fatalf("each Go block must be a whole program: %v\n%s", err, out)
	}
	if len(outputs) == 0 {
		t.Error("no Go block is followed by its output")
	}
	for folder, want := range outputs {
		if out, err := goCommand("run", "./"+folder); err != nil || string(out) != want {
			t.Errorf("%s prints, with the error %v:\n%s", folder, err, out)
		}
	}
}
