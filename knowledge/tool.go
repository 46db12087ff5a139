package knowledge

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/text/grounding"
)

type searchArgs struct {
	Query string `json:"query" jsonschema:"a question, or the words that the answer is likely to have"`
}

// A result is what the tool gives the model. Package verify reads it too.
type result struct {
	Passages []Passage `json:"passages"`
}

const toolDescription = "Search the documents, and get the passages that fit best. If none answers the question, try other words. " +
	"Cite each passage that you use after the sentence that rests on it, as [FILE] or [FILE, page N]."

// Toolkit gives an agent the tool search_knowledge, and gives its Result the Citations.
// The tool syncs before its first search, and again once Refresh has passed.
func (b *Base) Toolkit() synth.Toolkit {
	tool := synth.NewTool(b.toolName(), strings.TrimSpace(b.Description+" "+toolDescription), b.runTool, synth.Read)
	tool.Timeout, tool.Source = -1, b // a first sync takes as long as the folder is large
	return synth.Toolkit{Name: "knowledge", Tools: []synth.Tool{tool}, Cite: b.cite}
}

func (b *Base) toolName() string { return cmp.Or(b.ToolName, "search_knowledge") }

func (b *Base) logger() *slog.Logger { return cmp.Or(b.Logger, slog.Default()) }

func (b *Base) runTool(ctx context.Context, args searchArgs) (result, error) {
	x, err := b.open(ctx, nil)
	if err == nil {
		err = x.refresh(ctx)
	}
	if err != nil {
		return result{}, err
	}
	passages, err := x.search(ctx, args.Query, 0)
	return result{passages}, err
}

// cite returns the retrieved passages that an answer names. If it names none, they are those
// that hold most of the words of one of its sentences.
func (b *Base) cite(answer string, calls []synth.ToolCall) []synth.Citation {
	var retrieved []Passage
	var files []string
	for _, call := range calls {
		var found result
		if call.Name == b.toolName() && json.Unmarshal([]byte(call.Result), &found) == nil {
			for _, p := range found.Passages {
				retrieved, files = append(retrieved, p), append(files, p.File)
			}
		}
	}
	if len(retrieved) == 0 {
		return nil
	}
	var citations []synth.Citation
	add := func(p Passage, sentence string) {
		if !strings.Contains(answer, sentence) { // it comes from a table or from JSON
			sentence = ""
		}
		c := synth.Citation{File: p.File, Page: p.Page, Title: p.Title, Text: sentence, Quote: p.Text}
		if !slices.Contains(citations, c) {
			citations = append(citations, c)
		}
	}
	references := grounding.References(answer, files)
	for _, ref := range references[:min(len(references), maxCitations)] {
		named := slices.DeleteFunc(slices.Clone(retrieved), func(p Passage) bool { return !ref.Names(p.File, p.Page) })
		if len(named) == 0 {
			continue
		}
		best := 0
		if found := grounding.Attribute(ref.Sentence, textsOf(named)); len(found) > 0 {
			best = max(0, found[0].Source)
		}
		add(named[best], ref.Sentence)
	}
	if len(references) > 0 {
		return citations
	}
	for _, found := range grounding.Attribute(answer, textsOf(retrieved)) {
		if found.Source >= 0 && len(citations) < maxCitations {
			add(retrieved[found.Source], found.Claim)
		}
	}
	return citations
}

const maxCitations = 100

func textsOf(passages []Passage) []string {
	texts := make([]string, len(passages))
	for i, p := range passages {
		texts[i] = p.Heading + "\n" + p.Text
	}
	return texts
}
