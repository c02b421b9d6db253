package main

import (
	"encoding/json"
	"os"
	"runtime"
	"strings"
	"testing"
)

// steering has a character of each kind that a terminal obeys: C0, C1, DEL and an override.
const (
	steering      = "\x1b\u009b\x7f\u202e"
	steeringShown = `\u001b\u009b\u007f\u202e`
)

func writeFile(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestUsersTextCannotSteerTheTerminal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a file's name cannot hold a control character")
	}
	t.Chdir(t.TempDir())
	writeFile(t, "named.json", `{"kind": "mrp", "discount": 0.9, "transition": [[1]], "reward": [1], "name": "é`+steeringShown+`\n"}`)
	writeFile(t, steering+".csv", "state,next_state,probability,reward,remark\na\u202eb,a\u202eb,1,1,\n")
	const name, sweep = "é" + steeringShown + `\n`, "sweep named.json --step 0.1 --at 1 --runs 2 --out "
	for line, want := range map[string]string{
		"analyze named.json --step 0.1":                                 name,
		"simulate named.json --step 0.1 --at 1 --runs 2":                name,
		"advise named.json --budget 2":                                  name,
		sweep + steering:                                                steeringShown + "/results.csv",
		sweep + steering + " --json":                                    steeringShown + "/results.csv",
		"analyze " + steering + ".csv --discount 0.5 --step 0.1":        "note: " + steeringShown + ".csv",
		"fit " + steering + ".csv --discount 0.5 --export x" + steering: `a\u202eb`,
		"analyze " + steering + ".json --step 0.1":                      steeringShown + ".json",
		"list --" + steering:                                            "--" + steeringShown,
	} {
		_, stdout, stderr := call(t.Context(), line)
		if shown := stdout + stderr; strings.ContainsAny(shown, steering) || !strings.Contains(shown, want) {
			t.Errorf("%q shows %q, want %s", line, shown, want)
		}
	}
	for file, want := range map[string]string{steering + "/results.csv": "é" + steeringShown, "x" + steering + "/table.csv": `a\u202eb`} {
		if got, err := os.ReadFile(file); err != nil || strings.ContainsAny(string(got), steering) || !strings.Contains(string(got), want) {
			t.Errorf("%q holds %q (%v), want %s", file, got, err, want)
		}
	}
}

func TestJSONKeepsANameThatItEscapes(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "log.csv", "state,next_state,reward\na\u202eb,a\u202eb,1\n")
	text := outputOf(t, "fit log.csv --discount 0.5 --json")
	var answer struct{ Names []string }
	if err := json.Unmarshal([]byte(text), &answer); err != nil || answer.Names[0] != "a\u202eb" || strings.ContainsAny(text, steering) {
		t.Errorf("got %q, %v", text, err)
	}
}
