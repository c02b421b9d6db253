// Package td writes temporal-difference learning as a linear stochastic
// approximation, as in Section 3 of the paper.
//
// A [Process] is a reward process with features, made from a [Spec]: a table of
// transitions, a policy and a discount. It may be continuing or episodic, on or off
// policy. After a terminal transition the target is the reward alone, the trace is
// cleared and the next state is drawn from the start law, so that an episodic task
// becomes one endless chain.
//
// A [Rule] is an update, written as its paper prints it, and a [Method] is a rule with its
// parameters. [Algorithm] names the built-in rules. [Process.Model] and [Process.System]
// give a method to the engines, and [Method.Stream] applies it to a user's data.
package td
