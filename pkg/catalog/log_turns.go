package catalog

// leastContinued is how many rows must bear out a rotation. Among two states, chance gives that once in a million.
const leastContinued = 20

// rotation returns the number of actors that take strict turns in a log which does not name them, as in
// a vector environment's arrays that were flattened, or else 0. Then each row continues the one that
// many above it.
func rotation(steps []step) int {
	broken := firstBreak(steps, 1, 1)
	if broken == 0 {
		return 0
	}
	ongoing := 0 // the rows, but for the last actors, that another must continue
	for _, s := range steps[:len(steps)-1] {
		if !s.ends() {
			ongoing++
		}
	}
	for actors := 2; actors <= min(maxRuns, len(steps)/2); actors++ {
		if !steps[len(steps)-actors].ends() {
			ongoing--
		}
		// The wrong number fails soonest where the order of the rows does.
		if ongoing >= leastContinued && firstBreak(steps, broken, actors) == 0 && firstBreak(steps, 0, actors) == 0 {
			return actors
		}
	}
	return 0
}

// firstBreak returns the first step, from one on, that should continue the one some rows above and
// does not. It returns 0 if there is none.
func firstBreak(steps []step, from, above int) int {
	for i := max(from, above); i < len(steps); i++ {
		if s, earlier := &steps[i], &steps[i-above]; !earlier.ends() && s.State != earlier.Next && (above > 1 || s.key() == earlier.key()) {
			return i
		}
	}
	return 0
}

// takeTurns tells whether named episodes or actors do: the log returns to episodes that have
// not ended, and mostly at the state where it left them, which is not where the row before led.
func takeTurns(steps []step) bool {
	left := make(map[runKey]string) // where each episode under way stands
	var returns, resumed, continued int
	var before step
	for _, s := range steps {
		if state, open := left[s.key()]; open && s.key() != before.key() {
			returns++
			if s.State == "" || state == "" || s.State == state {
				resumed++
			}
			if s.State != "" && s.State == before.Next {
				continued++
			}
		}
		left[s.key()], before = s.Next, s
		if s.ends() {
			delete(left, s.key())
		}
	}
	return 2*resumed > returns && resumed > continued
}
