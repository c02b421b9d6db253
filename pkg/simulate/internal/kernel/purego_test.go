//go:build purego

package kernel

import (
	"go/build"
	"testing"
)

func TestPuregoLeavesOutTheAssembly(t *testing.T) {
	if active.name != portable.name {
		t.Errorf("the %s loops are active", active.name)
	}
	context := build.Default
	context.BuildTags = []string{"purego"}
	files, err := context.ImportDir(".", 0)
	if err != nil {
		t.Fatal(err)
	}
	if len(files.SFiles) > 0 {
		t.Errorf("%v would be assembled", files.SFiles)
	}
}
