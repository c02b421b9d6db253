// Command reference writes the book's pages on the Go packages.
//
// Run in the module's root, it writes NAME.md for each public package, and names.json, which
// lists every exported name with its address. The book links and searches by that list.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/doc"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// public is the import path of the folder that holds the public packages.
const public = "github.com/lsalab/lsalab/pkg"

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: reference FOLDER")
	}
	if err := run("pkg", os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// run documents the packages that are directly in the folder source.
func run(source, target string) error {
	files := token.NewFileSet()
	packages, err := load(files, source)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(target, 0o755); err != nil {
		return err
	}
	var names []name
	for _, pkg := range packages {
		p := &page{pkg: pkg, book: packages, files: files}
		p.write()
		if p.err != nil {
			return fmt.Errorf("package %s: %w", pkg.Name, p.err)
		}
		if err := os.WriteFile(filepath.Join(target, pkg.Name+".md"), p.text.Bytes(), 0o644); err != nil {
			return err
		}
		names = append(names, p.names...)
	}
	list, err := json.Marshal(names)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(target, "names.json"), list, 0o644)
}

// load reads the packages, with the examples in their tests.
func load(files *token.FileSet, source string) ([]*doc.Package, error) {
	entries, err := os.ReadDir(source)
	if err != nil {
		return nil, err
	}
	var packages []*doc.Package
	for _, entry := range entries {
		if !entry.IsDir() || entry.Name() == "internal" {
			continue
		}
		folder, err := build.ImportDir(filepath.Join(source, entry.Name()), 0)
		if err != nil {
			return nil, err
		}
		var syntax []*ast.File
		for _, file := range slices.Concat(folder.GoFiles, folder.TestGoFiles, folder.XTestGoFiles) {
			parsed, err := parser.ParseFile(files, filepath.Join(folder.Dir, file), nil, parser.ParseComments)
			if err != nil {
				return nil, err
			}
			syntax = append(syntax, parsed)
		}
		pkg, err := doc.NewFromFiles(files, syntax, path.Join(public, entry.Name()))
		if err != nil {
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}
