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

// maxListed is the most entries of θ that a report lists beside predictions. More are a family's
// weights, which mean nothing one by one.
const maxListed = 20

type fitAnswer struct {
	*estimate.Estimate
	predictions []estimate.Prediction
	method      string
	tabular     bool
	flags       *fitCommand
}

func (a fitAnswer) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s, at discount %v, from %d transitions\n", a.method, a.flags.discount, a.Samples)
	switch {
	case a.predictions != nil && len(a.Theta) > maxListed:
		fmt.Fprintf(&text, "θ has %d entries, which --json lists.\n", len(a.Theta))
	case a.tabular:
		writeValues(&text, "state\tvalue", a.entries())
	default:
		writeValues(&text, "feature\tθ", a.entries())
	}
	if a.predictions != nil {
		writeValues(&text, "state\tpredicted value", a.predictions)
	}
	switch {
	case a.tabular:
	case a.predictions != nil:
		text.WriteString("\nAn interval leaves out how far the features are from fitting the true values.\n")
	default:
		text.WriteString("\nThe errors of these weights do not add up to that of a value, since they can cancel. --predict gives values.\n")
	}
	if dir := catalog.Visible(a.flags.export); dir != "" {
		fmt.Fprintf(&text, "\nThe estimated problem is %s. Give it to analyze, advise or simulate,\nwith the same --discount and --features, and with %s as --start.\n",
			filepath.Join(dir, tableFile), filepath.Join(dir, startFile))
	}
	return text.String()
}

// entries returns those of θ, in the form of predictions.
func (a fitAnswer) entries() []estimate.Prediction {
	entries := make([]estimate.Prediction, len(a.Theta))
	for i, name := range a.Names {
		entries[i] = estimate.Prediction{State: name, Value: a.Theta[i], StdErr: a.StdErr[i], Low: a.Low[i], High: a.High[i]}
	}
	return entries
}

func writeValues(text *strings.Builder, heading string, rows []estimate.Prediction) {
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "\n%s\tstandard error\t95%% interval\n", heading)
	for _, row := range rows {
		value, uncertainty := "–", "–\t–"
		if !math.IsNaN(row.Value) {
			value = fmt.Sprintf("%.6g", row.Value)
		}
		if !math.IsNaN(row.StdErr) {
			uncertainty = fmt.Sprintf("%.2g\t%.6g to %.6g", row.StdErr, row.Low, row.High)
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", catalog.Visible(row.State), value, uncertainty)
	}
	_ = table.Flush()
}

// intervalsJSON holds the uncertainty of some numbers.
type intervalsJSON struct {
	StdErr []*float64 `json:"stderr"`
	Low    []*float64 `json:"low"`
	High   []*float64 `json:"high"`
}

func newIntervalsJSON(rows []estimate.Prediction) (j intervalsJSON) {
	for _, row := range rows {
		j.StdErr, j.Low, j.High = append(j.StdErr, nullable(row.StdErr)), append(j.Low, nullable(row.Low)), append(j.High, nullable(row.High))
	}
	return j
}

type predictionsJSON struct {
	States []string   `json:"states"`
	Value  []*float64 `json:"value"`
	intervalsJSON
}

func (a fitAnswer) MarshalJSON() ([]byte, error) {
	j := struct {
		Version     int       `json:"version"`
		Transitions int64     `json:"transitions"`
		Names       []string  `json:"names"`
		Theta       []float64 `json:"theta"`
		intervalsJSON
		Covariance  [][]*float64     `json:"covariance,omitzero"`
		Predictions *predictionsJSON `json:"predictions,omitzero"`
		Notes       []string         `json:"notes"`
	}{
		Version: jsonVersion, Transitions: a.Samples, Names: a.Names, Theta: a.Theta,
		intervalsJSON: newIntervalsJSON(a.entries()), Notes: append([]string{}, a.Notes...),
	}
	if a.predictions != nil {
		j.Predictions = &predictionsJSON{intervalsJSON: newIntervalsJSON(a.predictions)}
		for _, p := range a.predictions {
			j.Predictions.States, j.Predictions.Value = append(j.Predictions.States, p.State), append(j.Predictions.Value, nullable(p.Value))
		}
	}
	if a.flags.covariance {
		j.Covariance = a.covarianceJSON()
	}
	return json.Marshal(j)
}

func (a fitAnswer) covarianceJSON() [][]*float64 {
	covariance, rows := a.Covariance(), make([][]*float64, len(a.Theta))
	for i := range rows {
		rows[i] = make([]*float64, len(rows))
		for k := 0; covariance != nil && k < len(rows); k++ {
			rows[i][k] = nullable(covariance.At(i, k))
		}
	}
	return rows
}
