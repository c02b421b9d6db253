package figure_test

import (
	"fmt"
	"io"

	"github.com/lsalab/lsalab/pkg/figure"
)

func Example() {
	steps := []float64{1e-4, 1e-3, 1e-2}
	f := figure.New().
		Points("measured", steps, []float64{1.1e-4, 0.9e-3, 1.2e-2}).
		Func("slope 1", func(step float64) float64 { return step }).
		X("step", figure.Log).Y("error", figure.Log)
	fmt.Println(f)
	fmt.Println(f.Encode(io.Discard, "svg"))
	fmt.Println(f.Save("error.gif"))
	// Output:
	// Plot of error against step. It shows measured and slope 1.
	// <nil>
	// error.gif: figure: the format must be png, svg or pdf, not "gif"
}
