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

// An Entry is what the table says of one model. The zero value stands for one that it does not list.
type Entry struct {
	Window int
	// Price is nil if unknown. Tiers holds the prices of other service tiers, such as "priority".
	Price *llm.Price
	Tiers map[string]*llm.Price
}

// Find returns a model's entry under the first of the providers that lists it. The
// table is scanned, not indexed: a program asks about few models.
func Find(name string, providers ...string) Entry { return find(name, time.Now(), providers) }

func find(name string, now time.Time, providers []string) Entry {
	name = strings.ToLower(name)
	for _, provider := range providers {
		prefix := provider + "\t"
		offset := 0
		for line := range strings.Lines(table) {
			rest, listed := strings.CutPrefix(line, prefix)
			names, _, _ := strings.Cut(rest, "\t")
			if listed && matches(names, name) {
				return read(table[offset:], prefix+names+"\t", now.UTC().Format(time.DateOnly))
			}
			offset += len(line)
		}
	}
	return Entry{}
}

// read takes the leading rows that begin with prefix. They are one model's, with the latest first day first.
func read(rows, prefix, today string) Entry {
	entry := Entry{Tiers: map[string]*llm.Price{}}
	for line := range strings.Lines(rows) {
		rest, same := strings.CutPrefix(strings.TrimRight(line, "\r\n"), prefix)
		if !same {
			break
		}
		fields := strings.Split(rest, "\t")
		tier, firstDay := fields[0], fields[1]
		if _, seen := entry.Tiers[tier]; seen || firstDay > today {
			continue
		}
		entry.Window = int(number(fields[2]))
		entry.Tiers[tier] = price(fields[3:])
	}
	entry.Price = entry.Tiers[""]
	return entry
}

func price(fields []string) *llm.Price {
	if len(fields) == 0 {
		return nil
	}
	p := &llm.Price{
		Input: number(fields[0]), Output: number(fields[1]), Cached: number(fields[2]),
		CacheWrite: number(fields[3]), CacheWriteHour: number(fields[4]), WebSearch: number(fields[5]),
	}
	if len(fields) > 6 {
		p.LongAbove, p.Long = int(number(fields[6])), price(fields[7:])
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
