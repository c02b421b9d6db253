// Command api records the module's exported API, or checks with apidiff that the
// module still honours a record.
//
// The record is Go source without bodies. Unlike apidiff's own export data, it
// can be read in a review and outlives a version of Go.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
)

func main() {
	log.SetFlags(0)
	write := flag.Bool("record", false, "write the record instead of checking it")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: api [-record] FILE")
	}
	if err := run(flag.Arg(0), *write); err != nil {
		log.Fatal(err)
	}
}

func run(path string, write bool) error {
	current, err := load(".")
	if err != nil {
		return err
	}
	if write {
		return os.WriteFile(path, txtar.Format(record(current)), 0o644)
	}
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return err
	}
	report, err := compare(archive, ".", current)
	if err != nil {
		return err
	}
	if err := report.Text(os.Stdout); err != nil {
		return err
	}
	for _, change := range report.Changes {
		if !change.Compatible {
			return fmt.Errorf("the API no longer honours %s", path)
		}
	}
	if len(report.Changes) > 0 {
		fmt.Println("Run `make api` to promise these too.")
	}
	return nil
}

// load returns the library packages of the module in dir. Internal ones count,
// because an exported alias or signature can expose their types. Those in tools/
// serve the project alone, and promise nothing.
func load(dir string) (*apidiff.Module, error) {
	config := &packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}
	loaded, err := packages.Load(config, "./...")
	if err != nil {
		return nil, err
	}
	faults := packages.PrintErrors(loaded)
	if faults > 0 {
		return nil, errors.New("the packages do not compile")
	}
	module := new(apidiff.Module)
	for _, p := range loaded {
		module.Path = p.Module.Path
		isTool := strings.HasPrefix(p.PkgPath+"/", module.Path+"/tools/")
		if p.Name != "main" && !isTool && p.Types.Scope().Len() > 0 {
			module.Packages = append(module.Packages, p.Types)
		}
	}
	return module, nil
}

var signature = regexp.MustCompile(`(?m)^func .*`)

// compare compiles the record with the dependencies of the module in root, and
// reports how current differs from it.
func compare(archive *txtar.Archive, root string, current *apidiff.Module) (apidiff.Report, error) {
	source := new(txtar.Archive)
	for _, f := range archive.Files {
		source.Files = append(source.Files, txtar.File{Name: f.Name, Data: signature.ReplaceAll(f.Data, []byte("$0 { panic(0) }"))})
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(root + "/" + name)
		if err != nil {
			return apidiff.Report{}, err
		}
		source.Files = append(source.Files, txtar.File{Name: name, Data: data})
	}
	dir, err := os.MkdirTemp("", "api")
	if err != nil {
		return apidiff.Report{}, err
	}
	defer os.RemoveAll(dir)
	if err := unpack(source, dir); err != nil {
		return apidiff.Report{}, err
	}
	recorded, err := load(dir)
	if err != nil {
		return apidiff.Report{}, err
	}
	report := apidiff.ModuleChanges(recorded, current)
	report.Changes = slices.DeleteFunc(report.Changes, func(c apidiff.Change) bool {
		return c.Compatible && strings.Contains(c.Message, "/internal/")
	})
	return report, nil
}

func unpack(archive *txtar.Archive, dir string) error {
	files, err := txtar.FS(archive)
	if err != nil {
		return err
	}
	return os.CopyFS(dir, files)
}
