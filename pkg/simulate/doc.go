// Package simulate estimates errors by running the recursion many times.
//
// It takes any [lsa.Source] and any [lsa.Plan]. [MSE] and [Moment] return a curve
// with standard errors, in memory that grows with neither the runs nor the steps.
// [Errors] keeps each run's error, and [Path] the iterates of one run.
//
// Each run has its own random stream, fixed by the seed and the run's number. A
// run is therefore the same for any number of runs or workers, and with or without
// vector instructions. It also meets the same X_0, X_1, … under any plan, so the
// results of two steps with one seed can be compared run by run.
//
// The same problem, start, steps and metric give the same bits on amd64 and arm64.
// Those of them that are computed, as θ* is, may differ in their last digits.
//
// A run whose error overflows has diverged. It is counted and never dropped: the
// curve has no value at the times that it spoils.
//
// # Limits
//
// A call takes up to 1e9 runs, 1e6 times and 1e14 updates in all. Errors and Path
// return up to 1e8 numbers. A tail average keeps one vector for each time whose
// window is open, and these may hold 2e6 numbers for each run.
package simulate
