package td

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The names of the parameters that are fields of a Method.
const (
	lambdaName = "lambda"
	etaName    = "eta"
)

// Method is a rule with its parameters. The zero value is TD(0). Methods can be compared with ==.
type Method struct {
	Algorithm      Algorithm // empty for TD, or if there is a Rule
	Lambda         float64   // from 0 to 1, for a rule with traces
	AuxiliaryRatio float64   // η, the step of the auxiliary weights over that of θ; 0 for 1
	Rule           *Rule     // one of your own

	settings string // the other parameters that were set, as "name=value" in order, with commas
}

// With returns the method with one parameter set: "lambda", "eta", or one of the rule's
// Parameters. [Method.Check] tells whether the rule has it.
func (m Method) With(name string, value float64) Method {
	switch name {
	case lambdaName:
		m.Lambda = value
	case etaName:
		m.AuxiliaryRatio = value
	default:
		values := m.others()
		values[name] = value
		m.settings = strings.Join(assignments(values), ",")
	}
	return m
}

// others returns the parameters that were set, other than λ and η.
func (m Method) others() map[string]float64 {
	values := map[string]float64{}
	for setting := range strings.FieldsFuncSeq(m.settings, func(r rune) bool { return r == ',' }) {
		name, text, _ := strings.Cut(setting, "=")
		values[name], _ = strconv.ParseFloat(text, 64) // a name with , or = in it is refused by Check
	}
	return values
}

// assignments returns "name=value" for each parameter, in the order of the names.
func assignments(values map[string]float64) []string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		all = append(all, fmt.Sprintf("%s=%v", name, values[name]))
	}
	return all
}

// Parameters returns the value of each parameter that the method has, by the name that
// [Method.With] takes. It is empty if the method is unknown.
func (m Method) Parameters() map[string]float64 {
	values := map[string]float64{}
	d, err := m.definition()
	if err != nil {
		return values
	}
	set := m.others()
	for name, value := range d.Parameters {
		if _, ok := set[name]; ok {
			value = set[name]
		}
		values[name] = value
	}
	if d.Traces+d.ScalarTraces > 0 {
		values[lambdaName] = m.Lambda
	}
	if d.Weights+d.Scalars > 0 && !d.noEta {
		values[etaName] = cmp.Or(m.AuxiliaryRatio, 1)
	}
	return values
}

// Definition returns a copy of the method's rule, built in or your own. The error is that of
// [Method.Check].
func (m Method) Definition() (Rule, error) {
	if err := m.Check(); err != nil {
		return Rule{}, err
	}
	d, err := m.definition()
	return d.copy(), err
}

func (m Method) definition() (*definition, error) {
	if m.Rule != nil && m.Algorithm != "" {
		return nil, fmt.Errorf("the method has both the Algorithm %s and the Rule %s: give one", m.Algorithm, m.Rule.Name)
	}
	if m.Rule != nil {
		return &definition{Rule: *m.Rule, title: m.Rule.Name}, m.Rule.check()
	}
	for i := range builtIns {
		if builtIns[i].Name == m.name() {
			return &builtIns[i], nil
		}
	}
	return nil, fmt.Errorf("unknown method %q: the methods are %s", m.Algorithm, builtInNames())
}

func (m Method) name() string {
	if m.Rule != nil {
		return m.Rule.Name
	}
	return string(cmp.Or(m.Algorithm, TD))
}

// String returns the method's usual name, such as "TD(0.8)" or "TDRC(η=2, beta=0.5)".
func (m Method) String() string {
	if m.Rule == nil && m.name() == string(TD) {
		return fmt.Sprintf("TD(%v)", m.Lambda)
	}
	title := strings.ToUpper(m.name())
	if d, _ := m.definition(); d != nil {
		title = d.title
	}
	var set []string
	if m.Lambda != 0 {
		set = append(set, fmt.Sprint("λ=", m.Lambda))
	}
	if m.AuxiliaryRatio != 0 {
		set = append(set, fmt.Sprint("η=", m.AuxiliaryRatio))
	}
	set = append(set, assignments(m.others())...)
	if len(set) == 0 {
		return title
	}
	return title + "(" + strings.Join(set, ", ") + ")"
}

// Text returns the method as it is typed on the command line, such as "tdrc:beta=0.5,eta=2".
func (m Method) Text() string {
	values := m.others()
	for name, value := range map[string]float64{lambdaName: m.Lambda, etaName: m.AuxiliaryRatio} {
		if value != 0 {
			values[name] = value
		}
	}
	return strings.TrimSuffix(m.name()+":"+strings.Join(assignments(values), ","), ":")
}

// Dim returns the length of the method's iterate for a number of features.
func (m Method) Dim(features int) int {
	d, err := m.definition()
	if err != nil {
		return features
	}
	return d.iterateLen(features)
}

func (d *definition) iterateLen(features int) int { return (1+d.Weights)*features + d.Scalars }

// Check returns an error if the rule is unknown or malformed, or a parameter does not fit it.
func (m Method) Check() error {
	if _, err := m.definition(); err != nil {
		return err
	}
	known := m.Parameters()
	has := func(name string) bool { _, ok := known[name]; return ok }
	switch {
	case math.IsNaN(m.Lambda) || m.Lambda < 0 || m.Lambda > 1:
		return fmt.Errorf("λ must be from 0 to 1, not %v", m.Lambda)
	case m.Lambda != 0 && !has(lambdaName):
		return fmt.Errorf("λ is %v, but %s has no trace; the built-in methods with one are %s", m.Lambda, m.name(), builtInsWith(lambdaName))
	case math.IsNaN(m.AuxiliaryRatio) || math.IsInf(m.AuxiliaryRatio, 0) || m.AuxiliaryRatio < 0:
		return fmt.Errorf("the auxiliary ratio must be a positive number, not %v", m.AuxiliaryRatio)
	case m.AuxiliaryRatio != 0 && !has(etaName):
		return fmt.Errorf("the auxiliary ratio is %v, but %s has no auxiliary weights with a step of their own; the built-in methods that do are %s",
			m.AuxiliaryRatio, m.name(), builtInsWith(etaName))
	}
	set := m.others()
	for _, name := range slices.Sorted(maps.Keys(set)) {
		switch value := set[name]; {
		case !has(name):
			return fmt.Errorf("%s has no parameter %q; its parameters are: %s", m.name(), name, cmp.Or(strings.Join(slices.Sorted(maps.Keys(known)), ", "), "none"))
		case math.IsNaN(value) || math.IsInf(value, 0):
			return fmt.Errorf("the parameter %s of %s must be a finite number, not %v", name, m.name(), value)
		}
	}
	return nil
}

// builtInsWith lists the built-in methods that have a parameter.
func builtInsWith(parameter string) string {
	var names []string
	for _, b := range builtIns {
		if _, ok := (Method{Algorithm: Algorithm(b.Name)}).Parameters()[parameter]; ok {
			names = append(names, b.Name)
		}
	}
	return strings.Join(names, ", ")
}
