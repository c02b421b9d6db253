package visible_test

import (
	"testing"

	"github.com/lsalab/lsalab/pkg/internal/visible"
)

func TestWhatSteersIsEscaped(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[31mred\x1b]0;t\a":  `\u001b[31mred\u001b]0;t\u0007`,
		"a\rb\x00\x7f":           `a\u000db\u0000\u007f`,
		"\u009b2J, as \x9b2J":    `\u009b2J, as \x9b2J`,
		"\u202ecba\u2066\u2028.": `\u202ecba\u2066\u2028.`,
	} {
		if got := visible.Text(text); got != want || visible.Text(got) != want || visible.Line(text) != want {
			t.Errorf("%q is shown as %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextIsUntouched(t *testing.T) {
	for _, text := range []string{"", "‖θ − θ*‖² café 状態", "می\u200cخواهم", "שלום\u200f!", "👩\u200d🔬", "10\u00a0kg \ufffd", `C:\new "x"`} {
		if got := visible.Line(text); got != text {
			t.Errorf("%q is shown as %q", text, got)
		}
	}
}

func TestOnlyLineEscapesSpacing(t *testing.T) {
	if text, line := visible.Text("a\tb\n"), visible.Line("a\tb\n"); text != "a\tb\n" || line != `a\tb\n` {
		t.Errorf("got the text %q and the line %q", text, line)
	}
}

func TestRestoreLayoutBringsBackNoControl(t *testing.T) {
	if got, want := visible.RestoreLayout(visible.Text("\u202ea\x1b")), "\u202ea"+`\u001b`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
