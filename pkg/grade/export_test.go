package grade

// RunTo is Run with its output and source given, and without the exit.
var RunTo = run
