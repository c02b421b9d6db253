// Package display shows results in a GoNB notebook, and builds the dataframes
// that tables and figures take.
//
// Package lab is the shorter way to write a notebook, and is built on this one.
// With the full API, a cell is a few lines:
//
//	var ctx = display.Context()
//	var sys = display.Must(catalog.System("appendix-e"))
//
//	%%
//	display.Show(moments.MSE(ctx, sys, plan))
//
// [Show] picks a figure, a table or text by the type of its argument. Print text
// with [Textf], because standard output and figures arrive in no fixed order.
// Outside a notebook, everything is printed as plain text.
//
// A notebook has nobody to return an error to, so here an error panics, which
// fails the cell.
package display
