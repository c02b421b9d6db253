package figure

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedSaveIsPrintedInANotebookAlone(t *testing.T) {
	for pipe, want := range map[string]bool{"": false, "a pipe": true} {
		t.Setenv("GONB_PIPE", pipe)
		stderr, err := os.Create(filepath.Join(t.TempDir(), "stderr"))
		if err != nil {
			t.Fatal(err)
		}
		original := os.Stderr
		os.Stderr = stderr
		err = New().XRange(1, 0).Save(filepath.Join(t.TempDir(), "a.pdf"))
		os.Stderr = original
		_ = stderr.Close()
		printed, _ := os.ReadFile(stderr.Name())
		if err == nil || strings.HasPrefix(string(printed), "Not saved: ") != want {
			t.Errorf("with the pipe %q: got the error %v, and %q was printed", pipe, err, printed)
		}
	}
}
