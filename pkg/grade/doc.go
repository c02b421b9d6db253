// Package grade holds the checks that the test cells of an assignment call.
//
// A test cell is one call of [Run]. Inside it, [T.Given] records an input and
// [T.Equal] compares the student's result with the expected one. The first
// failure ends the cell with a report that gives the input, both results and,
// where the result is that of a known mistake, a [Hint]. [T.Own] refuses an
// answer that leaves the work to the library. If that answer takes no input,
// reports withhold the expected result.
//
// [Rand] gives each student their own random numbers, from which [Chain],
// [Matrix] and [Problem] draw small problems.
//
// Students receive this package, so it solves no exercise: expected values
// belong in the test cells.
package grade
