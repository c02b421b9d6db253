// Package gth factorises, for the transition matrix P of a Markov chain,
//
//	diag(leak) + I − P = (I − L) D (I − U),
//
// where the leak is a rate at which the chain is killed. Stationary laws, mixing times and
// the exact engine's preconditioner all come from these factors.
//
// It is Gaussian elimination in the form of Grassmann, Taksar and Heyman ("Regenerative
// Analysis and Steady State Distributions for Markov Chains", 1985). Eliminating a state
// reroutes its arrivals to its exits, and the pivot is the sum of those exits and the leak,
// where the usual form takes 1 − P(i, i). Nothing is subtracted, so every number keeps its
// relative accuracy, with a leak of 1e-18 or on a chain that is nearly split.
//
// [Analyze] chooses an order that keeps L and U sparse, once for a chain.
// [Pattern.Factorize] then computes them for any leak.
package gth
