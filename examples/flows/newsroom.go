package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/llm"
)

func agent(name, job string) *synth.Agent {
	return &synth.Agent{Name: name, Description: job, Instructions: job}
}

// newsroom is a system: its agents share a model and a house style.
func newsroom(model llm.Model) (*flow.System, error) {
	writer := agent("writer", "Write a short news item from the notes.")
	checker := agent("checker", "List the claims that need a source.")
	lawyer := agent("lawyer", "Point out anything defamatory.")

	system := &flow.System{Name: "newsroom", Defaults: synth.Agent{Model: model, Instructions: "Use plain words."}}
	subscriptions := &synth.Agent{Name: "subscriptions", Model: model, Instructions: "Help with a subscription."}
	frontDesk := agent("handoff", "Greet readers, and hand subscription matters on.")
	frontDesk.Tools = []synth.Tool{flow.Handoff(subscriptions)}

	return system, errors.Join(
		system.Tools.Add("website", synth.NewTool("post_correction", "Add a correction to an article.", postCorrection)),
		system.Agents.Add("newsroom", checker),

		system.Add(agent("delegate", "Answer the reporter. Have facts checked first."), "checker"),
		system.Add(frontDesk),
		system.Add(&flow.Pipeline{Stages: []synth.Runner{
			writer,
			&flow.Parallel{Name: "editions", Members: []synth.Runner{agent("french", "Translate into French."), agent("german", "Translate into German.")}},
		}}),
		system.Add(&flow.Map{Each: agent("headline", "Write a headline for the story."), Concurrency: 4}),
		system.Add(&flow.Team{Lead: agent("editor", "Decide whether the story can run."), Members: []synth.Runner{checker, lawyer}, Parallel: true}),
		system.Add(revision(writer)),
		system.Add(synth.Func("correct", correct), "post_correction"),
	)
}

type story struct {
	Notes    string   `json:"notes" flow:"input"`
	Draft    string   `json:"draft" flow:"output"`
	Comments []string `json:"comments" flow:"append"`
}

// revision redrafts a story until the critic passes it, and then waits for a person.
func revision(writer synth.Runner) *flow.Graph[story] {
	g := &flow.Graph[story]{MaxIterations: 5, PauseBefore: []string{"publish"}}
	g.Agent("draft", writer,
		func(s *story) any { return strings.Join(append([]string{s.Notes}, s.Comments...), "\n") },
		func(s *story, res *synth.Result) error { s.Draft = res.Text; return nil })
	g.Agent("review", agent("critic", "Say what to improve, or just READY."),
		func(s *story) any { return s.Draft },
		func(s *story, res *synth.Result) error { s.Comments = append(s.Comments, res.Text); return nil })
	g.Node("publish", func(ctx context.Context, s *story) error {
		_, err := synth.Step(ctx, "print", func(context.Context) (int, error) { return fmt.Println("Published:", s.Draft) })
		return err
	})
	g.Edge("draft", "review")
	g.EdgeIf("review", "publish", func(s *story) bool { return strings.Contains(s.Comments[len(s.Comments)-1], "READY") })
	g.Else("review", "draft")
	return g
}

type correction struct {
	Article int    `json:"article" min:"1"`
	Text    string `json:"text"`
}

func postCorrection(_ context.Context, c correction) (string, error) {
	return fmt.Sprintf("Article %d now ends: %s", c.Article, c.Text), nil
}

// correct is a function entrypoint: no model decides anything.
func correct(ctx context.Context, c correction) (string, error) {
	c.Text = "Correction: " + c.Text
	posted, err := synth.CallTool(ctx, "post", "post_correction", c)
	return posted.Text, err
}
