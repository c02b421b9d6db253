package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Numbers match to 1e-7, relative to themselves or, in a vector, to its largest entry, unless
// the case has a tolerance of its own. An expected 0 matches to 1e-10.
const caseTolerance, zeroTolerance = 1e-7, 1e-10

func TestReferenceCases(t *testing.T) {
	cases, _ := filepath.Glob("testdata/cases/*/args")
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range cases {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			t.Chdir(filepath.Dir(path))
			args, _ := os.ReadFile("args")
			expected, _ := os.ReadFile("expected.json")
			var want map[string]any
			if err := json.Unmarshal(expected, &want); err != nil {
				t.Fatal(err)
			}
			line := string(args)
			if !strings.HasPrefix(line, "fit ") {
				line = "analyze " + line
			}
			tolerance, _ := want["tolerance"].(float64)
			delete(want, "tolerance")
			words, refused := want["refused"].([]any)
			if !refused {
				compareJSON(t, "", want, withValues(answerOf(t, line)), 0, cmp.Or(tolerance, caseTolerance))
			}
			for _, word := range words {
				wantRefusal(t, line, exitInput, fmt.Sprint(word))
			}
		})
	}
}

// withValues adds the entries of θ by name.
func withValues(answer map[string]any) map[string]any {
	names, _ := answer["names"].([]any)
	theta, _ := answer["theta"].([]any)
	values := map[string]any{}
	for i, value := range theta {
		values[fmt.Sprint(names[i])] = value
	}
	answer["values"] = values
	return answer
}

func compareJSON(t *testing.T, path string, want, got any, scale, tolerance float64) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for key, value := range want {
			if field, ok := fields[key]; ok {
				compareJSON(t, path+"."+key, value, field, 0, tolerance)
			} else {
				t.Errorf("%s.%s is missing", path, key)
			}
		}
		return
	case []any:
		if entries, ok := got.([]any); ok && len(entries) == len(want) {
			for _, value := range want {
				if x, ok := value.(float64); ok && (strings.HasSuffix(path, ".theta_star") || strings.HasSuffix(path, ".bias")) {
					scale = max(scale, math.Abs(x))
				}
			}
			for i := range want {
				compareJSON(t, fmt.Sprintf("%s[%d]", path, i), want[i], entries[i], scale, tolerance)
			}
			return
		}
	case float64:
		allowed := cmp.Or(tolerance*cmp.Or(scale, math.Abs(want)), zeroTolerance)
		if x, ok := got.(float64); ok && math.Abs(x-want) <= allowed {
			return
		}
	default:
		if want == got {
			return
		}
	}
	t.Errorf("%s is %v, want %v", path, got, want)
}
