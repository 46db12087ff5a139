package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/protocol/toolsearch"
	"github.com/synth/synth/internal/text/grounding"
	"github.com/synth/synth/llm"
)

// A source is one thing that an answer may rest on.
type source struct {
	grounding.Source
	// name is what a verdict calls it.
	name string
	// file and page are set for a passage of a document.
	file string
	page int
}

// sources returns all that the answer may rest on.
func (c *Case) sources() []source {
	var all []source
	add := func(name, text string, args json.RawMessage) {
		if passages := passagesIn(text); passages != nil {
			all = append(all, passages...)
		} else if !isBlank(text) {
			all = append(all, source{Source: grounding.Source{Text: text, Args: string(args)}, name: name})
		}
	}
	for i, call := range c.standingEarlierCalls() {
		add(fmt.Sprintf("%s (earlier call %d)", call.Name, i+1), call.Result, call.Args)
	}
	for i := range all {
		all[i].Earlier = true
	}
	for i, text := range c.Sources {
		add(fmt.Sprintf("source %d", i+1), text, nil)
	}
	add("truth", c.Truth, nil)
	for i, call := range c.Calls {
		if describesTools(call) {
			continue
		}
		add(fmt.Sprintf("%s (call %d)", call.Name, i+1), cmp.Or(call.Result, call.Error), call.Args)
		if !isBlank(call.Error) {
			all[len(all)-1].Failed = true
		}
	}
	for i, step := range c.Steps {
		if !step.isModel() {
			add(fmt.Sprintf("%s (step %d)", step.Name, i+1), step.Output, nil)
		}
	}
	return all
}

// describesTools reports whether a call is of the built-in search for tools, and not of a user's tool with its name.
func describesTools(call synth.ToolCall) bool {
	return call.Name == toolsearch.SearchName &&
		(call.Result == toolsearch.Describe(nil) || toolsearch.Found(llm.Part{Name: call.Name, Text: call.Result}) != nil)
}

// passagesIn returns the passages in a result of search_knowledge, or nil for any other text.
func passagesIn(result string) []source {
	var found struct {
		Passages []struct {
			File, Title, Heading, Text string
			Page                       int
		}
	}
	if !strings.Contains(result, `"passages"`) || json.Unmarshal([]byte(result), &found) != nil {
		return nil
	}
	var passages []source
	for _, p := range found.Passages {
		if p.File == "" || p.Text == "" {
			return nil
		}
		s := source{name: p.File, file: p.File, page: p.Page}
		s.Text, s.Args = p.Text, string(strictjson.Must([]string{p.File, p.Title, p.Heading}))
		if p.Page > 0 {
			s.name += fmt.Sprintf(", page %d", p.Page)
		}
		passages = append(passages, s)
	}
	return passages
}

// evidence returns the texts of the sources.
func (c *Case) evidence() []string {
	var texts []string
	for _, s := range c.sources() {
		if s.file != "" {
			s.Text = "[" + s.name + "] " + s.Text
		}
		texts = append(texts, s.Text)
	}
	return texts
}

// given returns what the answer may use though it is no source. The question comes first.
func (c *Case) given() []string {
	given := []string{c.Input, c.Instructions}
	for _, turn := range slices.Backward(c.History) {
		given = append(given, turn.Input, turn.Output)
	}
	return given
}
