package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const sample = `
-- chain/chain.go --
// Package chain has a [Chain], for [walk.Run]. See docs/exact.md and [io.Reader].
package chain

// Kinds of chain.
const (
	Lazy = iota
	hidden
)

// Chain is a chain with <b> in its comment.
type Chain[T any] struct {
	States int // how many
	Step   Step
	secret int
}

// Step is a step.
type Step float64

// Next takes one.
func (c *Chain[T]) Next() Step { return 0 }
-- chain/example_test.go --
package chain_test

import "fmt"

func ExampleStep() {
	fmt.Println("a step")
	// Output: a step
}
-- walk/walk.go --
package walk

import "github.com/lsalab/lsalab/pkg/chain"

func Run(step chain.Step) {}
-- internal/private/private.go --
package private
`

func TestPages(t *testing.T) {
	source, target := t.TempDir(), t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(sample)))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(source, files); err != nil {
		t.Fatal(err)
	}
	if err := run(source, target); err != nil {
		t.Fatal(err)
	}
	read := func(file string) string {
		text, err := os.ReadFile(filepath.Join(target, file))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}

	for file, pieces := range map[string][]string{
		"chain.md": {
			`<a href="#Chain.Next"><code>Chain.Next</code></a> <span>takes one.`,
			"### `Chain.Next`",
			`<span id="Chain.Step">Step</span>   <a href="chain.html#Step">Step</a>`,
			`<span id="Lazy">Lazy</span>`,
			`href="walk.html#Run"`, `href="../docs/exact.html"`, `href="https://pkg.go.dev/io#Reader"`,
			"with &lt;b&gt; in", "func main() {", "```text\na step\n```",
		},
		"walk.md": {`func Run(step <a href="chain.html#Step">chain.Step</a>)`},
	} {
		for _, piece := range pieces {
			if page := read(file); !strings.Contains(page, piece) {
				t.Errorf("%s lacks %s:\n%s", file, piece, page)
			}
		}
	}

	var names []name
	if err := json.Unmarshal([]byte(read("names.json")), &names); err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, n := range names {
		listed = append(listed, n.Name)
	}
	const want = "chain chain.Lazy chain.Chain chain.Chain.States chain.Chain.Step chain.Chain.Next chain.Step walk walk.Run"
	if got := strings.Join(listed, " "); got != want {
		t.Fatalf("the names are %s, want %s", got, want)
	}
	if field := (name{"chain.Chain.States", "chain.html#Chain.States", "how many\n"}); names[3] != field {
		t.Errorf("a field is listed as %q, want %q", names[3], field)
	}
}
