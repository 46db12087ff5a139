package main

import (
	"context"
	"os"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/tools"
)

const (
	maxRounds    = 2
	nothingFound = "The library does not say."
)

type state struct {
	Question string `json:"question" flow:"input"`
	// Open holds the parts of the question that have no note yet.
	Open   []string `json:"open"`
	Notes  []note   `json:"notes" flow:"append"`
	Rounds int      `json:"rounds"`
	Report string   `json:"report" flow:"output"`
}

type plan struct {
	Questions []string `json:"questions" min:"1" max:"6"`
}

type note struct {
	File  string `json:"file" jsonschema:"the document's path, or empty if none answers the question"`
	Quote string `json:"quote" jsonschema:"the sentence that answers it, word for word"`
}

func newGraph(model llm.Model, library string) (*flow.Graph[state], error) {
	if _, err := os.ReadDir(library); err != nil { // before any model is paid
		return nil, err
	}
	kit, err := tools.Kit{Root: library}.Only("grep", "read_file")
	if err != nil {
		return nil, err
	}
	planner := &synth.Agent{Name: "planner", Model: model, Instructions: "Split the question into the fewest simple questions that each stand alone."}
	reader := &synth.Agent{Name: "reader", Model: model, Toolkits: []synth.Toolkit{kit}, Limits: synth.Limits{MaxTurns: 12},
		Instructions: "Search the documents for the sentence that answers the question."}
	writer := &synth.Agent{Name: "writer", Model: model,
		Instructions: "Answer the question from the notes alone, and name each note's file in brackets. Say which parts are still open."}

	// A note counts only if its file really has the quotation.
	lookUp := synth.Func("look-up", func(ctx context.Context, question string) (note, error) {
		found, _, err := synth.RunAs[note](ctx, reader, question)
		if err != nil {
			return note{}, err
		}
		return synth.Step(ctx, "check", func(context.Context) (note, error) { return checked(library, found) }, synth.Read)
	})

	g := &flow.Graph[state]{Name: "research"}
	g.Node("plan", func(ctx context.Context, s *state) error {
		p, _, err := synth.RunAs[plan](ctx, planner, s.Question)
		s.Open = p.Questions
		return err
	})
	g.Node("read", func(ctx context.Context, s *state) error {
		notes, _, err := synth.RunAs[[]note](ctx, &flow.Map{Each: lookUp, Concurrency: 4}, s.Open)
		asked := s.Open
		s.Open, s.Rounds = nil, s.Rounds+1
		for i, n := range notes {
			if n.Quote == "" {
				s.Open = append(s.Open, asked[i])
			} else {
				s.Notes = append(s.Notes, n)
			}
		}
		return err
	})
	g.Agent("write", writer,
		func(s *state) any { return map[string]any{"question": s.Question, "notes": s.Notes, "open": s.Open} },
		func(s *state, res *synth.Result) error { s.Report = res.Text; return nil })
	g.Node("give-up", func(_ context.Context, s *state) error { s.Report = nothingFound; return nil })

	g.Edge("plan", "read")
	g.EdgeIf("read", "read", func(s *state) bool { return len(s.Open) > 0 && s.Rounds < maxRounds })
	g.EdgeIf("read", "write", func(s *state) bool { return len(s.Notes) > 0 })
	g.Else("read", "give-up")
	return g, g.Validate()
}

func checked(library string, n note) (note, error) {
	root, err := os.OpenRoot(library)
	if err != nil {
		return note{}, err
	}
	defer root.Close()
	if text, err := root.ReadFile(n.File); err == nil && strings.Contains(oneLine(string(text)), oneLine(n.Quote)) {
		return note{n.File, oneLine(n.Quote)}, nil
	}
	return note{}, nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
