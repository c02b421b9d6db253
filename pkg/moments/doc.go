// Package moments computes the error of linear stochastic approximation exactly,
// without sampling.
//
// The moments of Θ_k, taken jointly with the state of the chain, obey a linear
// recursion. [MSE] and [Mean] follow it to any time, 1e12 updates included, for the
// last iterate or an average. [Steady] gives its limit, [Stable] tells whether there
// is one, and [MaxStableStep] for which steps. [Asymptotic] gives the leading terms
// as the step shrinks. [Moment] and [SteadyMoment] give even moments of higher order,
// and [MomentFinite], [MaxFiniteOrder] and [TailIndex] tell where those become infinite.
//
// A method with traces is no finite system. An [Expansion] gives its mean, mean square, limit
// and stability, each with an estimated error.
//
// Any [lsa.System] will do: its chain may be periodic, have transient states or
// several closed classes, and θ* need not exist if the metric has a target. Answers
// have about 8 correct digits. Where the engine cannot vouch for 6, or a problem is
// past its limits, it gives an [lsa.Absent] that says why.
package moments
