package figure

import "testing"

func TestStringSaysWhatIsDrawn(t *testing.T) {
	figures := gallery()
	for name, want := range map[string]string{
		"three":    "Plot of E‖θₖ − θ*‖² against updates k: Step 10⁻⁴. It shows Theorem 7, exact, simulation, τ and steady state.",
		"diverged": "Plot of E‖θₖ − θ*‖² against updates k. It shows simulation.",
		"extreme":  "Plot",
		"split":    "Plot of error against step. It shows td, k = 10; td, k = 100; tdc, k = 10; and tdc, k = 100.",
		"heat":     "Heat map of exact by step and λ. It is a grid of 3 by 2 cells.",
		"signs":    "Bar chart of value. It has a bar for 21, 22 and 23.",
		"walk-19":  "State diagram of a Markov chain. Its states are 0, 1, 2, 3, 4, 5, 6 and 12 more.",
	} {
		if got := figures[name].String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
