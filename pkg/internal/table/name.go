package table

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/lsalab/lsalab/pkg/internal/visible"
)

// parseName returns the name in a cell. Accents are composed, so that names that
// look the same are the same, and what [Text] adds is removed.
func parseName(cell string) (string, error) {
	name := strings.TrimSpace(cell)
	switch {
	case name == "":
		return "", errEmpty
	case !utf8.ValidString(name):
		return "", fmt.Errorf("%s is not UTF-8 text; save the file as CSV UTF-8", Quote(name))
	case strings.ContainsFunc(name, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }):
		return "", fmt.Errorf("%s contains a control character; remove it", Quote(name))
	case name[0] == '\'' && needsApostrophe(name):
		name = name[1:]
	}
	return Canonical(visible.RestoreLayout(name)), nil
}

// Canonical returns a name that was typed elsewhere as a table would give it.
func Canonical(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

var (
	// plainInteger is a name that a spreadsheet shows and saves as it stands.
	plainInteger = regexp.MustCompile(`^(0|-?[1-9]\d{0,10})$`)
	// notText is what a spreadsheet takes for a formula, a number, a date or a truth value.
	notText = regexp.MustCompile(`^[=+\-@＝＋－＠\s]|^[(.]?\d[\d.,/:\-+eE%) ]*$|^(?i:true|false)$`)
)

// needsApostrophe tells whether a spreadsheet would run or alter a name. Leading
// apostrophes do not count, so that adding one can always be undone.
func needsApostrophe(name string) bool {
	name = strings.TrimLeft(name, "'")
	return notText.MatchString(name) && !plainInteger.MatchString(name)
}

const longestQuote = 60

// Quote returns a user's text for a message: quoted, escaped and of bounded length.
func Quote(text string) string {
	if utf8.RuneCountInString(text) > longestQuote {
		return fmt.Sprintf("%.*q…", longestQuote, text)
	}
	return fmt.Sprintf("%q", text)
}
