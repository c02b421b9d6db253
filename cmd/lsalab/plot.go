package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// plotFlag is the file for a figure. It is checked when it is parsed, so that a
// mistake in it does not cost a long computation.
type plotFlag string

func (p *plotFlag) register(cmd *cobra.Command) {
	cmd.Flags().Var(p, "plot", "save a figure as png, svg or pdf")
}

func (p *plotFlag) Type() string   { return "FILE" }
func (p *plotFlag) String() string { return string(*p) }

func (p *plotFlag) Set(path string) error {
	if !slices.Contains([]string{".png", ".svg", ".pdf"}, strings.ToLower(filepath.Ext(path))) {
		return errors.New("the name must end in .png, .svg or .pdf")
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	*p = plotFlag(path)
	return nil
}
