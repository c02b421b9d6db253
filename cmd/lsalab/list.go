package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/td"
)

type listing struct {
	Version  int           `json:"version"`
	Problems []entry       `json:"problems,omitempty"`
	Methods  []methodEntry `json:"methods,omitempty"`
}

type entry struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"`
}

type methodEntry struct {
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Parameters  map[string]float64 `json:"parameters"` // with their defaults
}

func (l listing) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, e := range l.Problems {
		_, _ = fmt.Fprintf(table, "%s\t%s\n", e.Name, e.Description)
	}
	for _, m := range l.Methods {
		names := slices.Sorted(maps.Keys(m.Parameters))
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", m.Name, m.Description, strings.Join(names, ", "))
	}
	_ = table.Flush()
	return text.String()
}

func newList() *cobra.Command {
	var (
		out     output
		methods bool
	)
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the built-in problems, or the methods",
		Args:  cobra.NoArgs,
		RunE: action(func(cmd *cobra.Command, _ []string) error {
			answer := listing{Version: jsonVersion}
			if methods {
				for _, r := range td.Rules() {
					answer.Methods = append(answer.Methods, methodEntry{r.Name, r.Description, td.Method{Algorithm: td.Algorithm(r.Name)}.Parameters()})
				}
			} else {
				for _, e := range catalog.List() {
					answer.Problems = append(answer.Problems, entry{e.Name, e.Description, e.Source})
				}
			}
			return out.print(cmd, answer)
		}),
	}
	cmd.Flags().BoolVar(&methods, "methods", false, "list the methods and their parameters instead")
	out.register(cmd)
	return cmd
}
