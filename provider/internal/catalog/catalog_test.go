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
		if n := len(fields); n != 4 && n != 8 && n != 13 {
			t.Fatalf("%d fields in %q", n, line)
		}
		for _, term := range strings.Fields(strings.ReplaceAll(fields[1], "&", " ")) {
			if _, err := regexp.Compile(term[1:]); err != nil && (term[0] == '~' || term[0] == '!') || !strings.Contains("=^$*~!", term[:1]) {
				t.Errorf("the term %q in %q: %v", term, line, err)
			}
		}
		for _, field := range fields[3:] {
			if n, err := strconv.ParseFloat(field, 64); err != nil || n < 0 {
				t.Errorf("the number %q in %q", field, line)
			}
		}
	}
}

func TestCurrentModelsAreListed(t *testing.T) {
	for _, model := range []string{
		"anthropic/claude-opus-5-5", "anthropic/claude-haiku-4-5-20251001", "openai/gpt-5.4-mini", "openai/GPT-4o", "gemini/gemini-3.8-flash",
		"bedrock/us.anthropic.claude-sonnet-4-6", "bedrock/us.amazon.nova-2-lite-v1:0", "deepseek/deepseek-v4-flash", "mistral/mistral-small-latest",
	} {
		provider, name, _ := strings.Cut(model, "/")
		info := llm.Info{Name: name}
		if Fill(&info, provider); info.Price == nil || info.Price.Output <= 0 {
			t.Errorf("%s has no price", model)
		}
	}
}

func TestAnAnnouncedPriceStartsOnItsDayAndOverridesStand(t *testing.T) {
	defer func(real string) { table = real }(table)
	table = "p\t^m&!old\t2030-01-01\t1000\t2\t4\t0\t0\np\t^m\t\t1000\t1\t2\t0.1\t0\t100\t10\t20\t1\t0\n"
	for _, c := range []struct {
		info         llm.Info
		year, tokens int
		cost         float64
		window       int
	}{
		{llm.Info{Name: "m"}, 2029, 100, 100, 1000},
		{llm.Info{Name: "m"}, 2029, 101, 1010, 1000},
		{llm.Info{Name: "m"}, 2030, 100, 200, 1000},
		{llm.Info{Name: "m-old"}, 2030, 100, 100, 1000},
		{llm.Info{Name: "m", Window: 5, Price: &llm.Price{Input: 7}}, 2030, 100, 700, 5},
	} {
		fill(&c.info, time.Date(c.year, 1, 1, 0, 0, 0, 0, time.UTC), []string{"other", "p"})
		if cost := c.info.Price.Cost(llm.Usage{Input: c.tokens}); cost != c.cost/1e6 || c.info.Window != c.window {
			t.Errorf("%+v costs %v", c, cost)
		}
	}
}
