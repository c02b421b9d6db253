package estimate

import "github.com/lsalab/lsalab/pkg/td"

// runStreams is a method's stream for each of the runs that take turns in a log, so that each
// keeps its own traces. It stands for the stream of the present run.
type runStreams struct {
	*td.Stream
	method   td.Method
	discount float64
	byRun    []*td.Stream // nil if the method has no traces, so that one stream serves all runs
}

func newRunStreams(method td.Method, discount float64) (*runStreams, error) {
	stream, err := method.Stream(discount)
	if err != nil {
		return nil, err
	}
	s := &runStreams{Stream: stream, method: method, discount: discount}
	rule, err := method.Definition()
	if method.Lambda > 0 || rule.ScalarTraces > 0 || method.Rule != nil && rule.Traces > 0 {
		s.byRun = []*td.Stream{stream}
	}
	return s, err
}

func (s *runStreams) turnTo(run int) {
	if s.byRun == nil {
		return
	}
	s.byRun = grow(s.byRun, run+1)
	if s.byRun[run] == nil {
		s.byRun[run], _ = s.method.Stream(s.discount) // as the first was made
	}
	s.Stream = s.byRun[run]
}
