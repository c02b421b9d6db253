package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lsalab/lsalab/pkg/td"
)

// maxMethods limits what lists of parameters multiply up to.
const maxMethods = 10_000

// errZeroRatio refuses what a td.Method would take for the default.
var errZeroRatio = errors.New("the auxiliary ratio must be a positive number, not 0")

// methodNames lists the built-in methods, for the help of a flag.
func methodNames() string {
	var names []string
	for _, rule := range td.Rules() {
		names = append(names, rule.Name)
	}
	return strings.Join(names, ", ")
}

// parameterNames returns those of a method, in order.
func parameterNames(method td.Method) []string { return slices.Sorted(maps.Keys(method.Parameters())) }

// methodFlags choose one algorithm for a decision process.
type methodFlags struct {
	text          string
	lambda, ratio float64
}

func (f *methodFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.text, "method", "", "algorithm `NAME`, with any parameters as in tdrc:beta=0.5: "+methodNames()+" (default td)")
	f.registerParameters(cmd)
}

func (f *methodFlags) registerParameters(cmd *cobra.Command) {
	cmd.Flags().Var((*number)(&f.lambda), "lambda", "trace parameter `LAMBDA`, from 0 to 1")
	cmd.Flags().Var((*number)(&f.ratio), "auxiliary-ratio", "step `ETA` of the auxiliary weights, over that of θ (default 1)")
}

func (f *methodFlags) method(cmd *cobra.Command) (td.Method, error) {
	methods, err := parseMethods(f.text)
	switch {
	case err != nil:
		return td.Method{}, err
	case cmd.Flags().Changed("auxiliary-ratio") && f.ratio == 0:
		return td.Method{}, errZeroRatio
	case len(methods) > 1:
		return td.Method{}, fmt.Errorf("--method %s names %d methods: give one, or compare them with advise or sweep", f.text, len(methods))
	}
	m := methods[0]
	if m.Lambda != 0 && f.lambda != 0 || m.AuxiliaryRatio != 0 && f.ratio != 0 {
		return m, fmt.Errorf("--method %s sets a parameter that --lambda or --auxiliary-ratio sets too: give it once", f.text)
	}
	m.Lambda, m.AuxiliaryRatio = m.Lambda+f.lambda, m.AuxiliaryRatio+f.ratio
	return m, m.Check()
}

// typedMethod is a method's name, and the values that were typed for its parameters.
type typedMethod struct {
	name       string
	parameters []string
	values     [][]float64
}

// parseMethods reads a list such as "td,tdrc:beta=0.5,1,eta=2", in which a parameter belongs to the
// method before it and may have several values. It returns every combination, and TD for no text.
func parseMethods(list string) ([]td.Method, error) {
	var typed []*typedMethod
	for field := range fields(strings.ToLower(list)) {
		field = strings.TrimSpace(field)
		if name, rest, _ := strings.Cut(field, ":"); len(typed) == 0 || !continues(name) {
			typed, field = append(typed, &typedMethod{name: strings.TrimSpace(name)}), rest
		}
		if err := typed[len(typed)-1].add(field); err != nil {
			return nil, fmt.Errorf("--method %s: %w", list, err)
		}
	}
	var all []td.Method
	for _, t := range typed {
		methods := []td.Method{{Algorithm: algorithmNamed(t.name)}}
		for i, name := range t.parameters {
			if len(all)+len(methods)*len(t.values[i]) > maxMethods {
				return nil, fmt.Errorf("--method names more than %d methods", maxMethods)
			}
			methods = withEach(methods, name, t.values[i])
		}
		all = append(all, methods...)
	}
	return all, nil
}

// continues tells whether a field of the list is a parameter or a value, and no method.
func continues(field string) bool {
	return strings.Contains(field, "=") || new(number).Set(field) == nil
}

// add takes "name=value", a further value of the last parameter, or nothing.
func (t *typedMethod) add(field string) error {
	name, value, named := strings.Cut(field, "=")
	name = strings.NewReplacer("λ", "lambda", "η", "eta", "β", "beta").Replace(strings.TrimSpace(name))
	switch {
	case strings.TrimSpace(field) == "":
		return nil
	case named && slices.Contains(t.parameters, name):
		return fmt.Errorf("%s is given twice; list its values as in %[1]s=0.5,1", name)
	case named:
		t.parameters, t.values = append(t.parameters, name), append(t.values, nil)
	case len(t.parameters) == 0:
		return fmt.Errorf("the value %s needs the name of a parameter, as in tdrc:beta=0.5", field)
	default:
		value = field
	}
	var x number
	if err := x.Set(value); err != nil {
		return err
	}
	last := len(t.values) - 1
	if t.parameters[last] == "eta" && x == 0 {
		return errZeroRatio
	}
	t.values[last] = append(t.values[last], float64(x))
	return nil
}

// algorithmNamed forgives the hyphens of a name, as in v-trace or true_online.
func algorithmNamed(name string) td.Algorithm {
	plain := strings.NewReplacer("-", "", "_", "", " ", "").Replace
	for _, rule := range td.Rules() {
		if plain(rule.Name) == plain(name) {
			return td.Algorithm(rule.Name)
		}
	}
	return td.Algorithm(name)
}

// withEach returns each method with each value of a parameter.
func withEach(methods []td.Method, name string, values []float64) []td.Method {
	var all []td.Method
	for _, m := range methods {
		for _, value := range values {
			all = append(all, m.With(name, value))
		}
	}
	return all
}
