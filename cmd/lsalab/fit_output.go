package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/estimate"
)

// The files of an exported problem.
const (
	tableFile = "table.csv"
	startFile = "start.csv"
)

// checkExport refuses, before the log is read, a folder in which an export would
// replace a file: those are likely names for a user's own problem.
func checkExport(dir string) error {
	for _, name := range []string{tableFile, startFile} {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s already exists: remove it, or export to another folder", filepath.Join(dir, name))
		} else if !os.IsNotExist(err) {
			return err
		}
	}
	return nil
}

func export(dir string, table *estimate.Table) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return table.Save(filepath.Join(dir, tableFile), filepath.Join(dir, startFile))
}

type fitAnswer struct {
	*estimate.Estimate
	method string
	flags  *fitCommand
}

func (a fitAnswer) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, at discount %v, from %d transitions\n\n", a.method, a.flags.discount, a.Samples)
	table, heading := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), "state\tvalue"
	if a.flags.features != "" {
		heading = "feature\tθ"
	}
	_, _ = fmt.Fprintf(table, "%s\tstandard error\t95%% interval\n", heading)
	for i, name := range a.Names {
		uncertainty := "–\t–"
		if !math.IsNaN(a.StdErr[i]) {
			uncertainty = fmt.Sprintf("%.2g\t%.6g to %.6g", a.StdErr[i], a.Low[i], a.High[i])
		}
		_, _ = fmt.Fprintf(table, "%s\t%.6g\t%s\n", catalog.Visible(name), a.Theta[i], uncertainty)
	}
	_ = table.Flush()
	if dir := catalog.Visible(a.flags.export); dir != "" {
		fmt.Fprintf(&text, "\nThe estimated problem is %s. Give it to analyze, advise or simulate,\nwith the same --discount and --features, and with %s as --start.\n",
			filepath.Join(dir, tableFile), filepath.Join(dir, startFile))
	}
	return text.String()
}

func (a fitAnswer) MarshalJSON() ([]byte, error) {
	j := struct {
		Version     int        `json:"version"`
		Transitions int64      `json:"transitions"`
		Names       []string   `json:"names"`
		Theta       []float64  `json:"theta"`
		StdErr      []*float64 `json:"stderr"`
		Low         []*float64 `json:"low"`
		High        []*float64 `json:"high"`
		Notes       []string   `json:"notes"`
	}{Version: jsonVersion, Transitions: a.Samples, Names: a.Names, Theta: a.Theta, Notes: append([]string{}, a.Notes...)}
	for i := range a.Theta {
		j.StdErr, j.Low, j.High = append(j.StdErr, nullable(a.StdErr[i])), append(j.Low, nullable(a.Low[i])), append(j.High, nullable(a.High[i]))
	}
	return json.Marshal(j)
}
