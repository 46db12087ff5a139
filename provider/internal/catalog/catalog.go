// Package catalog holds the list prices and context windows of hosted models.
package catalog

import (
	_ "embed"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth/llm"
)

// `make prices` writes the table.
//
//go:embed models.tsv
var table string

// Fill sets the window and price that info lacks, from the first of the providers
// that lists the model. The table is scanned, not indexed: a program asks about few models.
func Fill(info *llm.Info, providers ...string) { fill(info, time.Now(), providers) }

func fill(info *llm.Info, now time.Time, providers []string) {
	name, today := strings.ToLower(info.Name), now.UTC().Format(time.DateOnly)
	for _, provider := range providers {
		prefix := provider + "\t"
		for line := range strings.Lines(table) {
			line, listed := strings.CutPrefix(line, prefix)
			names, rest, _ := strings.Cut(line, "\t")
			if !listed || !matches(names, name) {
				continue
			}
			fields := strings.Split(strings.TrimRight(rest, "\r\n"), "\t")
			if firstDay := fields[0]; firstDay > today {
				continue
			}
			if info.Window == 0 {
				info.Window = int(number(fields[1]))
			}
			if info.Price == nil {
				info.Price = price(fields[2:])
			}
			return
		}
	}
}

func price(fields []string) *llm.Price {
	if len(fields) == 0 {
		return nil
	}
	p := &llm.Price{Input: number(fields[0]), Output: number(fields[1]), Cached: number(fields[2]), CacheWrite: number(fields[3])}
	if len(fields) > 4 {
		p.LongAbove, p.Long = int(number(fields[4])), price(fields[5:])
	}
	return p
}

func number(field string) float64 {
	n, _ := strconv.ParseFloat(field, 64) // a test reads every row
	return n
}

// matches reports whether name meets all the terms of one of the alternatives.
func matches(alternatives, name string) bool {
next:
	for alternative := range strings.FieldsSeq(alternatives) {
		for term := range strings.SplitSeq(alternative, "&") {
			if !meets(term[0], term[1:], name) {
				continue next
			}
		}
		return true
	}
	return false
}

func meets(sign byte, text, name string) bool {
	switch sign {
	case '=':
		return name == text
	case '^':
		return strings.HasPrefix(name, text)
	case '$':
		return strings.HasSuffix(name, text)
	case '*':
		return strings.Contains(name, text)
	}
	found, _ := regexp.MatchString(text, name) // a test compiles every expression
	return found == (sign == '~')
}
