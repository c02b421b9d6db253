package lab_test

import "github.com/lsalab/lsalab/pkg/lab"

func Example() {
	example := lab.Load("appendix-e")
	lab.Say("The recursion is stable up to the step %.2g.", example.MaxStableStep())
	lab.Say("At step 0.1 its error settles at %v.", example.Step(0.1).SteadyError())
	// Output:
	// The recursion is stable up to the step 0.4.
	// At step 0.1 its error settles at 0.1333.
}

func ExampleTabulate() {
	example := lab.Load("appendix-e")
	lab.Show(lab.Tabulate("step", []float64{0.1, 0.2}, func(step float64) lab.Row {
		return lab.Row{"error", example.Step(step).SteadyError()}
	}))
	// Output:
	// step  error
	// 0.1   0.13333
	// 0.2   0.4
}
