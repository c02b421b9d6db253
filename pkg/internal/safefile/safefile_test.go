//go:build unix

package safefile_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/safefile"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func stat(t *testing.T, path string) fs.FileInfo {
	t.Helper()
	info, err := os.Lstat(path)
	must(t, err)
	return info
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func wantEntries(t *testing.T, want ...string) {
	t.Helper()
	if got, err := fs.Glob(os.DirFS("."), "*"); err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q (%v), want %q", got, err, want)
	}
}

func TestLinksAreWrittenThrough(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	must(t, os.MkdirAll("a/b", 0o777), os.WriteFile("a/old", nil, 0o600),
		os.Symlink("a/old", "relative"), os.Symlink(dir+"/relative", "chained"), os.Symlink("a/new", "dangling"),
		os.Symlink("a/b", "folder"), os.Symlink("../up", "a/b/link"), os.Symlink("folder/../over", "detour"))
	for link, target := range map[string]string{
		"relative": "a/old", "chained": "a/old", "dangling": "a/new", "folder/link": "a/up", "detour": "a/over",
	} {
		must(t, safefile.Write(link, []byte(link)))
		wantContent(t, target, link)
		if stat(t, link).Mode().Type() != fs.ModeSymlink {
			t.Errorf("the link %s was replaced", link)
		}
	}
}

func TestPermissionsAreKeptOrLeftToTheUmask(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o002))
	must(t, os.WriteFile("private", nil, 0o600), os.Symlink("private", "link"))
	must(t, safefile.Write("link", nil), safefile.Write("new", nil))
	if old, fresh := stat(t, "private").Mode(), stat(t, "new").Mode(); old != 0o600 || fresh != 0o664 {
		t.Errorf("the old file has the mode %v, and the new one %v", old, fresh)
	}
}

func TestAFileGetsTheGroupOfASharedFolder(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	t.Chdir(t.TempDir())
	groups, err := os.Getgroups()
	must(t, err)
	for _, group := range append(groups, os.Getegid()+1) { // root may choose any
		if group == os.Getegid() {
			continue
		}
		if err := os.Chown(".", -1, group); err != nil {
			continue
		}
		must(t, os.Chmod(".", 0o770|fs.ModeSetgid), safefile.Write("shared", nil))
		if got := stat(t, "shared").Sys().(*syscall.Stat_t).Gid; int(got) != group {
			t.Errorf("the file has the group %d, and its folder %d", got, group)
		}
		return
	}
	t.Skip("this user has only one group")
}

func TestAPipeStaysAPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, syscall.Mkfifo("pipe", 0o600), os.Symlink("pipe", "link"))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	must(t, err, safefile.Write("link", []byte("through")))
	defer reader.Close()
	if got, err := io.ReadAll(reader); err != nil || string(got) != "through" {
		t.Errorf("the pipe gave %q, %v", got, err)
	}
}

func TestErrorsNameTheUsersPath(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("folder", 0o777), os.Symlink("loop", "loop"), os.Symlink("missing/x", "broken"))
	for path, want := range map[string]string{
		"missing/x": "write missing/x: no such file or directory",
		"broken":    "write broken: no such file or directory",
		"loop":      "write loop: too many levels of symbolic links",
		"folder":    "open folder: is a directory",
	} {
		if err := safefile.Write(path, nil); err == nil || err.Error() != want {
			t.Errorf("got the error %v, want %s", err, want)
		}
	}
	wantEntries(t, "broken", "folder", "loop")
}

func TestCreateWritesAllOrNone(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("mine", []byte("precious"), 0o600), os.Symlink("target", "link"))
	plain, linked := safefile.File{Path: "plain", Data: []byte("1")}, safefile.File{Path: "link", Data: []byte("2")}
	for last, want := range map[string]error{"mine": fs.ErrExist, "missing/x": fs.ErrNotExist} {
		if err := safefile.Create(plain, linked, safefile.File{Path: last}); !errors.Is(err, want) {
			t.Errorf("got the error %v, want %v", err, want)
		}
		wantEntries(t, "link", "mine")
	}
	must(t, safefile.Create(plain, linked))
	wantContent(t, "mine", "precious")
	wantContent(t, "plain", "1")
	wantContent(t, "target", "2")
}
