// Package figure draws curves, series and dataframes in one house style.
//
// [Curves] puts a bound, an exact error and a simulation on one plot. [Lines],
// [LinesBy], [Bars] and [HeatMap] draw the columns of a dataframe, [Diagram] draws
// a Markov chain, and [New] starts an empty figure. Methods add to a [Figure] and return it:
//
//	figure.Curves(bound, exact, simulated).Title("Step 10⁻⁴").Save("mse.png")
//
// A bound is always red and dashed, the certificate pink in broad dashes, an exact value
// blue and solid, and a simulation green dots. All colours are safe for colour-blind
// readers. The legend and notes stand below the plot, never over the data.
//
// Any float64 can be drawn. NaN breaks a line; a value that is infinite, or not
// positive on a log scale, is marked at the edge of the plot. Labels are Unicode
// text, not LaTeX. A bad argument, such as an unknown column, is kept and
// returned by [Figure.Save] or [Figure.Encode].
package figure
