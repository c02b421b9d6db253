// Package lab is the one import of a notebook. Loading a problem, comparing curves, sweeping,
// advising and fitting are a line each:
//
//	var lake = lab.Load("frozenlake-4x4")
//
//	%%
//	lab.Show(lake)
//	lab.Show(lake.Step(0.1).Until(1e5).Compare())
//	lab.Show(lake.Advise(1e5))
//
// A [Problem] says what is learned and by which method, and its [Run] at which step and for how
// long. A [Recording] is a log of transitions. Their methods give a [Number], a [Curve], a
// [Table] or a report, which [Show] shows and [Save] writes to a file.
//
// # Values are lazy
//
// Those values do no work until they are shown or asked for their Value, and they carry any
// mistake until then. So they are free to declare at the top level, which GoNB runs again in
// every cell, and a mistake fails only the cells that use it. A cell fails with a short message
// and exit status 1. Long work shows a progress bar, and the stop button ends it.
//
// # The full API
//
// [Problem.System], [Problem.Constants], [Run.Plan] and [Context] give what the other packages
// take. [NumberOf], [CurveOf] and [Must] bring their answers back. These, figures and [Numbers]
// are computed at once, so ask for them below a cell's %%.
package lab
