package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// workedExample matches a block with one command of lsalab, and the text block right after it.
var workedExample = regexp.MustCompile("(?m)^```sh\ngo run ./cmd/lsalab ((?:.*\\\\\n)*.*)\n```\n\n```text\n([^`]*)```")

// TestCommandsPrintWhatIsShown runs each command that is followed by its output. The output may
// be an excerpt: a line "…" stands for lines that are left out.
func TestCommandsPrintWhatIsShown(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the compiler")
	}
	folder := t.TempDir()
	program := filepath.Join(folder, "lsalab.exe") // Windows needs the suffix, and others ignore it.
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../cmd/lsalab").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	if err := os.CopyFS(filepath.Join(folder, "data"), os.DirFS("../data")); err != nil {
		t.Fatal(err)
	}
	examples := 0
	pages, _ := filepath.Glob("*.md") // The pattern is well formed.
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range workedExample.FindAllStringSubmatch(string(text), -1) {
			examples++
			cmd := exec.CommandContext(t.Context(), program, strings.Fields(strings.ReplaceAll(match[1], "\\\n", ""))...)
			cmd.Dir = folder
			out, err := cmd.Output()
			for shown := range strings.SplitSeq(match[2], "…\n") {
				if err != nil || !strings.Contains(filepath.ToSlash(string(out)), shown) {
					t.Errorf("%s: lsalab %s prints, with the error %v:\n%s", page, match[1], err, out)
					break
				}
			}
		}
	}
	if examples == 0 {
		t.Error("no command is followed by its output")
	}
}
