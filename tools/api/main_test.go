package main

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"
)

const sample = `
-- go.mod --
module example.test/m
go 1.26
-- go.sum --
-- internal/core/core.go --
package core
type Update struct{ Size int; data []float64 }
func (u *Update) Apply(step float64) {}
-- lib/lib.go --
package lib
import "example.test/m/internal/core"
const Rate = 0.1
type Update = core.Update
type Options struct{ Runs int; seed uint64 }
func Must[T any](v T, err error) T { return v }
func First(seq func(func(int) bool)) int { for i := range seq { return i }; return 0 }
-- tools/helper/helper.go --
package helper
func Tidy() {}
`

func TestOnlyBreakingChangesAreIncompatible(t *testing.T) {
	open := func(source string) (string, *apidiff.Module) {
		dir := t.TempDir()
		if err := unpack(txtar.Parse([]byte(source)), dir); err != nil {
			t.Fatal(err)
		}
		module, err := load(dir)
		if err != nil {
			t.Fatal(err)
		}
		return dir, module
	}
	_, first := open(sample)
	for _, c := range []struct {
		from, to string
		breaks   bool
	}{
		{"seed uint64", "Workers int; other string", false},
		{"seed uint64", "seed []uint64", true},
		{"Runs int", "Runs int64", true},
		{"step float64", "step float32", true},
		{"0.1", "0.2", true},
		{"Must", "must", true},
		{"Tidy", "tidy", false},
	} {
		dir, second := open(strings.Replace(sample, c.from, c.to, 1))
		report, err := compare(record(first), dir, second)
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(report.Changes, func(c apidiff.Change) bool { return !c.Compatible }) != c.breaks {
			t.Errorf("%q to %q: got %v", c.from, c.to, report)
		}
	}
}
