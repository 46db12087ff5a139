package catalog

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth/llm"
)

func TestEveryRowIsWellFormed(t *testing.T) {
	if _, err := time.Parse("# 2006-01-02", table[:12]); err != nil {
		t.Errorf("the table is not dated: %v", err)
	}
	for line := range strings.Lines(table) {
		if line[0] == '#' {
			continue
		}
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		if n := len(fields); n != 5 && n != 11 && n != 18 {
			t.Fatalf("%d fields in %q", n, line)
		}
		for _, term := range strings.Fields(strings.ReplaceAll(fields[1], "&", " ")) {
			if _, err := regexp.Compile(term[1:]); err != nil && (term[0] == '~' || term[0] == '!') || !strings.Contains("=^$*~!", term[:1]) {
				t.Errorf("the term %q in %q: %v", term, line, err)
			}
		}
		for _, field := range fields[4:] {
			if n, err := strconv.ParseFloat(field, 64); err != nil || n < 0 {
				t.Errorf("the number %q in %q", field, line)
			}
		}
	}
}

func TestCurrentModelsAreListed(t *testing.T) {
	for _, model := range []string{
		"anthropic/claude-opus-5-5", "anthropic/claude-sonnet-5-6", "anthropic/claude-haiku-4-5-20251001", "openai/gpt-5.4-mini", "openai/GPT-4o", "gemini/gemini-3.8-flash",
		"bedrock/us.anthropic.claude-sonnet-4-6", "bedrock/us.amazon.nova-2-lite-v1:0", "deepseek/deepseek-v4-flash", "mistral/mistral-small-latest",
	} {
		provider, name, _ := strings.Cut(model, "/")
		if entry := Find(name, provider); entry.Price == nil || entry.Price.Output <= 0 {
			t.Errorf("%s has no price", model)
		}
	}
}

func TestAnAnnouncedPriceStartsOnItsDay(t *testing.T) {
	defer func(real string) { table = real }(table)
	table = strings.ReplaceAll(`p|^m&!old||2030-01-01|1000|2|4|0|0|0|0
p|^m&!old|||1000|1|2|0.1|0|0|0|100|10|20|1|0|0|0
p|^m&!old|flex||1000|0.5|1|0|0|0|0
p|^m|||500|3|6|0|0|0|0
`, "|", "\t")
	for _, c := range []struct {
		name, tier   string
		year, tokens int
		cost         float64
		window       int
	}{
		{"m", "", 2029, 100, 100, 1000},
		{"m", "", 2029, 101, 1010, 1000},
		{"m", "flex", 2029, 100, 50, 1000},
		{"m", "", 2030, 100, 200, 1000},
		{"m-old", "", 2030, 100, 300, 500},
	} {
		entry := find(c.name, time.Date(c.year, 1, 1, 0, 0, 0, 0, time.UTC), []string{"other", "p"})
		if cost := entry.Tiers[c.tier].Cost(llm.Usage{Input: c.tokens}); cost != c.cost/1e6 || entry.Window != c.window {
			t.Errorf("%+v costs %v", c, cost)
		}
	}
}
