// Package sweep evaluates a function at every point of a grid, and returns the
// results as a gota dataframe.
//
// [Compare] sweeps the bound, the exact error and a simulation over problems,
// methods, steps and λ. [Run], on which it is built, sweeps any function over any
// named axes.
//
// A sweep that is given a folder saves each point as soon as it is finished. Run
// again, it computes only what is missing and says how much it reused. It refuses a
// folder that was made with other settings. Shards of one sweep may run at once, on
// several machines, and merge to the same bytes as a single run.
package sweep
