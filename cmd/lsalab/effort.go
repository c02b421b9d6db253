package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/lsa"
)

// registerEffort adds the flags that limit an expansion. The defaults are for their help.
func registerEffort(cmd *cobra.Command, effort *lsa.Effort, tolerance, work string) {
	cmd.Flags().Var((*positiveNumber)(&effort.Tolerance), "tolerance", "with a trace, raise the expansion's order until its relative error is below `TOL` (default "+tolerance+")")
	cmd.Flags().Var((*positiveNumber)(&effort.Work), "work", "or until an answer would take more than about `SECONDS` on one core (default "+work+")")
}

// positiveNumber is a flag for which 0 would stand for the default.
type positiveNumber number

func (x *positiveNumber) Type() string   { return (*number)(x).Type() }
func (x *positiveNumber) String() string { return (*number)(x).String() }

func (x *positiveNumber) Set(text string) error {
	err := (*number)(x).Set(text)
	if err == nil && !(*x > 0) {
		return errors.New("it must be a positive number")
	}
	return err
}
