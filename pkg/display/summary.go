package display

import (
	"fmt"
	"reflect"

	"github.com/lsalab/lsalab/pkg/catalog"
	"github.com/lsalab/lsalab/pkg/estimate"
	"github.com/lsalab/lsalab/pkg/internal/model"
	"github.com/lsalab/lsalab/pkg/markov"
	"github.com/lsalab/lsalab/pkg/td"
)

// partsOf returns the paragraphs, tables and figures that a value is shown as. Most values are one.
func partsOf(v any) ([]any, error) {
	if r := reflect.ValueOf(v); r.Kind() == reflect.Pointer && r.IsNil() {
		return nil, fmt.Errorf("display: cannot show a nil %T", v)
	}
	if m := model.Of(v); m != nil {
		return systemParts(m)
	}
	switch v := v.(type) {
	case *catalog.Problem:
		return problemParts(v)
	case *td.Process:
		return processParts(v)
	case *markov.Chain:
		return states{chain: v}.parts("A Markov chain")
	case *estimate.Estimate:
		return estimateParts(v), nil
	case *estimate.StepAdvice:
		return withNotes([]any{v}, v.Notes), nil
	}
	return []any{v}, nil
}

func problemParts(p *catalog.Problem) ([]any, error) {
	var inner any = p.Process
	if p.Process == nil {
		sys, err := p.System()
		if err != nil {
			return nil, err
		}
		inner = sys
	}
	parts, err := partsOf(inner)
	if err != nil {
		return nil, err
	}
	if p.Description != "" {
		parts = append([]any{p.Name + ": " + p.Description}, parts...)
	}
	return withNotes(parts, p.Notes), nil
}

func estimateParts(e *estimate.Estimate) []any {
	return withNotes([]any{
		fmt.Sprintf("An estimate from %s.", counted(int(e.Samples), "transition")),
		Columns("entry", e.Names, "estimate", e.Theta, "standard error", e.StdErr, "95% from", e.Low, "to", e.High),
	}, e.Notes)
}

func withNotes(parts []any, notes []string) []any {
	for _, note := range notes {
		parts = append(parts, "Note: "+note+".")
	}
	return parts
}

// counted returns a number and its noun, such as "1 state" or "2 states".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
