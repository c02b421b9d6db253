// Package krylov solves equations in a linear map, and raises one to high powers, knowing
// only how to apply it to a vector:
//
//	Ax = b    by [GMRES]
//	Tᵏx       by [Arnoldi], on the resolvent σ((1+σ)I − T)⁻¹
//
// The exact engine uses both, and package mixing the second. The methods are in Saad,
// "Iterative Methods for Sparse Linear Systems", 2nd edition, which the section numbers in
// this package refer to.
package krylov
