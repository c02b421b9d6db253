// Package estimate learns a value function from data, and says how sure it is.
//
// An [Estimator] takes samples one at a time, in memory that does not grow with
// their number. [Learner] runs any iterative method of package td, with averaging,
// projection and extrapolation, [LSTD] solves for the fixed point directly, and [LSPE]
// iterates towards it by least squares. All give an [Estimate], whose confidence intervals allow for the dependence
// between the samples of a Markov chain.
//
// [Fit] feeds a log of transitions to an estimator, after which [Estimate.Predict] gives the value of
// a state. [Advise] estimates the best step from a log, and a [Table] turns one into a
// problem that can be analysed. On a known problem, [Extrapolate] and
// [SimulateLSTD] show what the estimators achieve.
package estimate
