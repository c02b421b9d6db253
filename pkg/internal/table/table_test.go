package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/lsalab/lsalab/pkg/internal/visible"
)

var (
	state  = &Column{Name: "state", Text: true, Synonyms: []string{"s"}}
	next   = &Column{Name: "next_state", Text: true, Synonyms: []string{"s'"}}
	reward = &Column{Name: "reward", Synonyms: []string{"r"}}
	ends   = &Column{Name: "terminal", Synonyms: []string{"terminated"}}
)

type entry struct {
	state, next string
	reward      float64
	ends        bool
}

func read(r io.Reader) ([]entry, error) {
	rows, err := NewReader(r, "f.csv", nil, Layout{Required: []*Column{state, next, reward}, Optional: []*Column{ends}})
	if err != nil {
		return nil, err
	}
	var entries []entry
	for row, err := range rows.Rows() {
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry{row.Name(state), row.Name(next), row.Number(reward), row.Bool(ends)})
		if row.Err() != nil {
			return nil, row.Err()
		}
	}
	return entries, nil
}

const clean = "state,next_state,reward,terminal\n007,é,0.25,false\né,NA,-1500,true\n"

func savedForms(t testing.TB) map[string]string {
	t.Helper()
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"clean":            clean,
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16 with tabs": utf16,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"no last line end": strings.TrimSpace(clean),
		"semicolons":       strings.ReplaceAll(clean, ",", ";"),
		"decimal commas":   "state;next_state;reward;terminal\n007;é;0,25;FALSCH\né;NA;-1.500,0;WAHR\n",
		"quoted commas":    "state,next_state,reward,terminal\n007,é,\"0,25\",0\né,NA,\"-1 500\",1\n",
		"separator line":   "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"title":            "The 5\" \"grid, by state\nrun,3,,\n\n" + clean,
		"empty rows":       strings.ReplaceAll(clean, "\n", "\n\n   \n,,,\n"),
		"empty columns":    strings.ReplaceAll(clean, "\n", ",,\n"),
		"spaces":           strings.ReplaceAll(clean, ",", " , "),
		"headers as words": "State ,Next State,REWARD (USD),Terminated?\n007,é,2.5E-1,FALSE\né,NA,−1500,True\n",
		"symbols":          "# s,s′,\"R(s, s′)\",terminal\n007,é,1/4,\né,NA,-1.5e3,1.0\n",
		"reordered":        "terminal,note,reward,next_state,state\nno,x,25%,é,007\nyes,,\"-1,500.0\",NA,é\n",
		"pandas index":     ",Unnamed: 0,state,next_state,reward,terminal\n0,0,007,é,0.25,False\n1,1,é,NA,-1500.0,True\n",
		"code fence":       "```csv\n" + clean + "```\n",
		"accounting":       strings.Replace(clean, "-1500", "(1500.00)", 1),
		"decomposed":       strings.Replace(clean, "é", "e\u0301", 1),
		"full width":       strings.Replace(clean, "0.25", "０．２５", 1),
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := []entry{{"007", "é", 0.25, false}, {"é", "NA", -1500, true}}
	for name, text := range savedForms(t) {
		got, err := read(iotest.OneByteReader(strings.NewReader(text)))
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestFaultsNamePlaceAndCause(t *testing.T) {
	const head = "state,next_state,reward\n"
	for _, c := range []struct{ text, want string }{
		{"", "f.csv: the file is empty"},
		{head, "no rows below the header"},
		{"PK\x03\x04\x00\x00", "not a text file"},
		{"title\nstate,next_state,rewrad\n", `line 2: the header lacks "reward"`},
		{"state,next_state,reward,Reward\n", "columns 3 and 4 are both called"},
		{"title\r\n\r\n" + head + "a,b,1\r\rb,a,x\n", `line 6, column "reward": "x" is not a number`},
		{head + "a,b,NaN\n", `"NaN" is not a finite number`},
		{head + "a,b,1/0\n", `"1/0" is not a finite number`},
		{head + "a,b,1e999\n", "not a finite number"},
		{head + "a,b,1/3/2024\n", "is not a number"},
		{head + "a,b,0x1p2\n", "is not a number"},
		{head + "a,b,1½\n", "is not a number"},
		{head + "a,b,\n", `line 2, column "reward": the cell is empty`},
		{head + "Total,,5\n", `in the row "Total,,5"; fill it in, or delete the row`},
		{head + "a,b,(-1)\n", "is not a number"},
		{head + "a,b,0,5\n", `line 2: cell 4, "5", has no header`},
		{head + "a,b\n", "has 2 of the header's 3 cells"},
		{head + "a,b,\"1,234\"\n", `"1,234" is ambiguous where the decimal mark is '.'; write 1234, or 1.234`},
		{"state;next_state;reward\na;b;1.234\na;b;0,5\n", `line 2, column "reward": "1.234" is ambiguous`},
		{head + "a,b,1\n\"a,b,1\na,b,1\n", "line 3: a quotation mark"},
		{head + "caf\xe9,b,1\n", "save the file as CSV UTF-8"},
		{head + "\x1b[31ma,b,1\n", "control character"},
		{head + strings.Repeat("a", 2*maxRecord) + ",b,1\n", "line 2: the row is longer than the limit"},
		{"state,next_state,reward,terminal\na,b,1,2\n", `"2" is neither true nor false`},
	} {
		if _, err := read(strings.NewReader(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestOtherNumbersSettleTheDecimalMark(t *testing.T) {
	for _, text := range []string{
		"state;next_state;reward\na;b;1,234\n",
		"state;next_state;reward\na;b;1.234\na;b;0.5\n",
		"state\tnext_state\treward\na\tb\t1,234\na\tb\t0,5\n",
		"state\tnext_state\treward\n0,1\t0,2\t1.234\n", // grid cells are names, and no evidence
	} {
		if got, err := read(strings.NewReader(text)); err != nil || got[0].reward != 1.234 {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestLongFileIsReadToItsEnd(t *testing.T) {
	const n = maxRecord / 4
	text := "state,next_state,reward\r\n" + strings.Repeat("ab,cd,12\r\n", n)
	got, err := read(strings.NewReader(text))
	if err != nil || len(got) != n || len(slices.Compact(got)) != 1 {
		t.Errorf("got %d rows, %v; want %d equal ones", len(got), err, n)
	}
	broken := io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := read(broken); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("a failed read gave %v", err)
	}
}

func TestWriter(t *testing.T) {
	var b bytes.Buffer
	w := NewWriter(&b, "name", "=x", "k", "ok")
	w.Row(Text("=1+1"), Float(1e-9), Int(1e12), Bool(true))
	w.Row(Text("007"), Float(math.NaN()), Int(-1), Cell{})
	w.Row(Text("12"), Float(math.Inf(1)), Text("a,b"), Text("19-state walk"))
	const want = "name,'=x,k,ok\n'=1+1,1e-09,1000000000000,true\n'007,,-1,\n12,Inf,\"a,b\",19-state walk\n"
	if err := w.Flush(); err != nil || b.String() != want {
		t.Errorf("got %q, %v", b.String(), err)
	}
	w.Row(Int(1))
	if w.Flush() == nil {
		t.Error("a short row was accepted")
	}
}

func TestWrittenTextCannotSteerATerminal(t *testing.T) {
	var b bytes.Buffer
	w := NewWriter(&b, "a\u009b")
	w.Row(Text("=\x1b[2J\r\u202e"))
	const want = `a\u009b` + "\n" + `'=\u001b[2J\u000d\u202e` + "\n"
	if err := w.Flush(); err != nil || b.String() != want {
		t.Errorf("got %q, %v", b.String(), err)
	}
}

func FuzzWrittenValuesReadBack(f *testing.F) {
	for _, name := range []string{"a", "=cmd()", "'=a", "''007", "'tis", "-1", "+1", "@a", "1/3", "TRUE", "a\"b,c\nd", "'", "' a", "a\u202eb"} {
		f.Add(name, 1.0/3)
	}
	f.Fuzz(func(t *testing.T, name string, x float64) {
		if _, err := parseName(name); err != nil || name != Canonical(visible.RestoreLayout(name)) || math.IsNaN(x) || math.IsInf(x, 0) {
			t.Skip()
		}
		var b bytes.Buffer
		w := NewWriter(&b, "state", "next_state", "reward")
		w.Row(Text(name), Text("b"), Float(x))
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		if cell := Text(name).text; strings.ContainsRune("=+@", rune(cell[0])) {
			t.Errorf("%q would run as a formula", cell)
		}
		if got, err := read(&b); err != nil || !slices.Equal(got, []entry{{name, "b", x, false}}) {
			t.Errorf("wrote %q and %v, read %v, %v", name, x, got, err)
		}
	})
}

func FuzzReader(f *testing.F) {
	for _, text := range savedForms(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := read(strings.NewReader(text))
		if err != nil && !strings.HasPrefix(fmt.Sprint(err), "f.csv: ") {
			t.Errorf("the message lacks the file: %v", err)
		}
		for _, e := range entries {
			if e.state == "" || math.IsNaN(e.reward) || math.IsInf(e.reward, 0) {
				t.Errorf("accepted %v", e)
			}
		}
	})
}
