// Package traced follows the moments of a linear method that has traces, such as TD(λ).
//
// Let u be the traces less their stationary mean at the present node. An outcome takes
//
//	Θ to Θ + ε Σ (U₀ + u₁U₁ + … + uₙUₙ)(vᵀΘ + c),    and u to Mu + w.
//
// For each node and each monomial u^α, the recursion holds three parts:
//
//	E[u^α 1{node}],    E[Θ u^α 1{node}],    E[ΘΘᵀ u^α 1{node}].
//
// Each depends on monomials of higher degree, but only through a factor ε. At order m the parts
// keep the degrees up to m + 2, m + 1 and m. A monomial that is dropped is replaced by its
// stationary mean at the node, which leaves a relative error of the order of εᵐ⁺¹.
//
// The moments are stored centred: from that of u^α is subtracted its stationary mean times the
// moment of degree 0. The dropped ones are then 0, and the slow modes of a small step lie in
// degree 0 alone, where package twoscale keeps their digits.
//
// A [Problem] is the method, and an [Operator] its recursion at one order and step. Package
// moments raises the order and estimates the error. docs/traces.md has the derivation.
package traced
