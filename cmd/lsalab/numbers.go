package main

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// parseCount reads a whole number typed as 1000000 or 1e6. Its range is for the
// library to judge.
func parseCount(text string) (int64, error) {
	if f, _, err := big.ParseFloat(strings.ReplaceAll(strings.TrimSpace(text), "_", ""), 10, 128, big.ToNearestEven); err == nil {
		if n, accuracy := f.Int64(); accuracy == big.Exact {
			return n, nil
		}
	}
	return 0, fmt.Errorf("%q is not a whole number such as 1000 or 1e6, up to 9e18", text)
}

// count is a flag that holds one count.
type count int64

func (c *count) Type() string   { return "count" }
func (c *count) String() string { return strconv.FormatInt(int64(*c), 10) }

func (c *count) Set(text string) error {
	n, err := parseCount(text)
	*c = count(n)
	return err
}

// counts is a flag that holds counts separated by commas.
type counts []int64

func (c *counts) Type() string   { return "k,k,..." }
func (c *counts) String() string { return strings.Trim(fmt.Sprint([]int64(*c)), "[]") }

func (c *counts) Set(text string) error {
	for field := range fields(text) {
		if field == "000" {
			return errors.New("commas separate the counts: write a thousand as 1000 or 1e3")
		}
		n, err := parseCount(field)
		if err != nil {
			return err
		}
		*c = append(*c, n)
	}
	return nil
}

// number is a flag that holds one number. Unlike cobra's own, it says what it expects.
type number float64

func (n *number) Type() string   { return "x" }
func (n *number) String() string { return fmt.Sprint(float64(*n)) }

func (n *number) Set(text string) error {
	x, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	// ParseFloat reports an overflow, but rounds an underflow to 0 in silence.
	mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
	switch {
	case errors.Is(err, strconv.ErrRange), err == nil && x == 0 && strings.ContainsAny(mantissa, "123456789"):
		return fmt.Errorf("%q is out of range: the size of a number other than 0 is from 5e-324 to 1.7e308", text)
	case err != nil:
		return fmt.Errorf("%q is not a number such as 0.01 or 1e-2", text)
	}
	*n = number(x)
	return nil
}

// numbers is a flag that holds numbers separated by commas.
type numbers []float64

func (n *numbers) Type() string   { return "x,x,..." }
func (n *numbers) String() string { return strings.Trim(fmt.Sprint([]float64(*n)), "[]") }

func (n *numbers) Set(text string) error {
	for field := range fields(text) {
		if match := powers.FindStringSubmatch(field); match != nil {
			*n = append(*n, expandPowers(match[1], match[2], cmp.Or(match[3], match[2]))...)
			continue
		}
		var x number
		if err := x.Set(field); err != nil {
			return err
		}
		*n = append(*n, float64(x))
	}
	return nil
}

// powers matches 2^-3, and the ranges 2^-7..-1 and 2^-7..2^-1, in base 2 or 10.
var powers = regexp.MustCompile(`^\s*(2|10)\^(-?\d\d?)(?:\.\.(?:(?:2|10)\^)?(-?\d\d?))?\s*$`)

// expandPowers returns the powers of a base between two exponents, the least first.
func expandPowers(base, from, to string) []float64 {
	first, _ := strconv.Atoi(from) // the pattern has checked them
	last, _ := strconv.Atoi(to)
	var all []float64
	for exponent := min(first, last); exponent <= max(first, last); exponent++ {
		if base == "2" {
			all = append(all, math.Ldexp(1, exponent))
		} else {
			x, _ := strconv.ParseFloat(fmt.Sprint("1e", exponent), 64) // the number that typing it gives
			all = append(all, x)
		}
	}
	return all
}

// fields yields the entries of a list, which may end in a comma.
func fields(list string) iter.Seq[string] {
	return strings.SplitSeq(strings.TrimRight(list, ", "), ",")
}
