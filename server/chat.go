package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/protocol/sse"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/llm"
)

func (s *Server) chatRoutes() []route {
	return []route{
		{pattern: "POST /v1/chat/completions", scope: Run, audience: users, summary: "Run an agent for an OpenAI client", request: chatRequest{}, response: completion{}, handle: s.chat},
		{pattern: "GET /v1/models", scope: anyScope, audience: users, summary: "List the agents as OpenAI models", response: modelList{}, handle: s.listModels},
		{pattern: "GET /v1/models/{id}", scope: anyScope, audience: users, summary: "Get an agent as an OpenAI model", response: chatModel{}, handle: s.getModel},
	}
}

type modelList struct {
	Object string      `json:"object"`
	Data   []chatModel `json:"data"`
}

type chatModel struct {
	ID      string `json:"id"`
	Object  string `json:"object"`
	Created int64  `json:"created"`
	OwnedBy string `json:"owned_by"`
}

func modelOf(name string) chatModel { return chatModel{ID: name, Object: "model", OwnedBy: "synth"} }

func (s *Server) listModels(w http.ResponseWriter, r *http.Request) error {
	reports, err := s.Agents(r.Context())
	list := modelList{Object: "list", Data: []chatModel{}}
	for _, report := range reports {
		list.Data = append(list.Data, modelOf(report.Name))
	}
	if err == nil {
		writeJSON(w, http.StatusOK, list)
	}
	return err
}

func (s *Server) getModel(w http.ResponseWriter, r *http.Request) error {
	_, err := s.named(r.Context(), r.PathValue("id"))
	if err == nil {
		writeJSON(w, http.StatusOK, modelOf(r.PathValue("id")))
	}
	return err
}

// A completion is a whole reply, or a chunk of one. Its ID is the run's.
type completion struct {
	ID      string     `json:"id"`
	Object  string     `json:"object"`
	Created int64      `json:"created"`
	Model   string     `json:"model"`
	Choices []choice   `json:"choices"`
	Usage   *chatUsage `json:"usage,omitempty"`
}

type choice struct {
	Index   int       `json:"index"`
	Message *chatText `json:"message,omitempty"`
	Delta   *chatText `json:"delta,omitempty"`
	Finish  *string   `json:"finish_reason"`
}

type chatText struct {
	Role    string         `json:"role,omitempty"`
	Content string         `json:"content"`
	Calls   []chatToolCall `json:"tool_calls,omitempty"`
}

type chatUsage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
}

func usageOf(res *synth.Result) *chatUsage {
	return &chatUsage{res.Usage.Input, res.Usage.Output, res.Usage.Total()}
}

func finishOf(res *synth.Result) *string {
	if res.Status == journal.Paused {
		return new("tool_calls")
	}
	return new(cmp.Or(map[llm.Stop]string{llm.StopLength: "length", llm.StopRefusal: "content_filter"}[res.Stop], "stop"))
}

// unanswered returns the error of a run that has no answer, since this protocol has no other way to say so.
func unanswered(res *synth.Result) error {
	switch {
	case res.Status == journal.Done, clientCallsOf(res, false) != nil:
		return nil
	case res.Status == journal.Paused:
		return refuse(http.StatusConflict, synth.ErrPaused, "Answer it at /v1/runs/"+res.RunID+"/resume.", "run %s waits for a person", res.RunID)
	case res.Status == journal.Undone && res.Error == nil:
		return refuse(http.StatusConflict, synth.ErrUndone, "", "run %s was undone", res.RunID)
	case res.Error == nil:
		return refuse(http.StatusServiceUnavailable, synth.ErrInterrupted, "Resume it.", "run %s is %s", res.RunID, res.Status)
	case errors.Is(res.Error, synth.ErrGuard):
		return refusal{http.StatusBadRequest, res.Error}
	}
	return refusal{http.StatusBadGateway, res.Error}
}

// abandon cancels a run that has begun to sleep or to await a signal, and returns the error for
// its caller, who has no way to collect a later answer.
func (s *Server) abandon(ctx context.Context, id string) error {
	if _, err := s.Cancel(context.WithoutCancel(ctx), id); err != nil {
		return err
	}
	return refuse(http.StatusConflict, synth.ErrCancelled, "Start runs that wait with POST /v1/runs.",
		"run %s was cancelled, since it had to wait and this protocol cannot", id)
}

// drop cancels the run of a caller who has left, since nobody can collect its answer.
func (s *Server) drop(ctx context.Context, id string) {
	_, err := s.Cancel(context.WithoutCancel(ctx), id)
	if err != nil && !errors.Is(err, synth.ErrConflict) && !errors.Is(err, synth.ErrNotFound) {
		s.log.Warn("a completion's caller has left, and its run goes on", "run", id, "error", err)
	}
}

// chatWork returns what a request asks for: a new run, or that one goes on with the results of its calls.
func (s *Server) chatWork(ctx context.Context, body *chatRequest) (submission, error) {
	runID, results, err := body.results()
	if err != nil {
		return submission{}, err
	}
	if runID != "" {
		return s.resuming(ctx, runID, results), s.mayAnswer(ctx, runID, results)
	}
	req, err := body.run()
	return s.starting(ctx, req), err
}

func (s *Server) chat(w http.ResponseWriter, r *http.Request) error {
	var body chatRequest
	if err := readJSON(w, r, &body, true); err != nil {
		return err
	}
	ctx := r.Context()
	work, err := s.chatWork(ctx, &body)
	if err != nil {
		return err
	}
	out := &chatStream{reply: completion{ID: work.id, Object: "chat.completion.chunk", Created: time.Now().Unix(), Model: body.Model}}
	store, stored := work.store, false
	work.store = func() (*synth.Result, error) {
		res, err := store()
		if stored = err == nil; stored {
			w.Header().Set(runIDHeader, work.id)
			w.Header().Set("X-Should-Retry", "false") // a client's own retry would be a second run, with its writes
		}
		return res, err
	}
	res, err := s.launch(ctx, work, client.Reply{Wait: true, Stream: body.Stream}, func(string) error {
		out.Writer = sse.NewWriter(w)
		out.add(choice{Delta: &chatText{Role: "assistant"}})
		return out.Flush()
	}, out.see)
	if stored && (ctx.Err() != nil || out.left) {
		s.drop(ctx, work.id)
	}
	if err == nil && res.Status == journal.Waiting {
		err = s.abandon(ctx, res.RunID)
	}
	if err == nil {
		err = unanswered(res)
	}
	switch {
	case out.Writer != nil:
		out.finish(res, err, body.StreamOptions.IncludeUsage)
	case err != nil:
		return err
	default:
		whole := out.reply
		whole.Object, whole.Usage = "chat.completion", usageOf(res)
		whole.Choices = []choice{{Message: &chatText{Role: "assistant", Content: res.Text, Calls: clientCallsOf(res, false)}, Finish: finishOf(res)}}
		writeJSON(w, http.StatusOK, whole)
	}
	return nil
}

// A chatStream passes on what the top agent writes.
type chatStream struct {
	*sse.Writer
	reply completion
	// text is what has been sent of step's reply.
	step string
	text strings.Builder
	// left is set once the caller could not be written to.
	left bool
}

func (c *chatStream) add(choices ...choice) {
	chunk := c.reply
	chunk.Choices = append([]choice{}, choices...)
	c.Add(0, chunk)
}

func (c *chatStream) write(step, text string) {
	sent := text
	if step != c.step {
		if c.step != "" {
			sent = "\n\n" + text
		}
		c.step = step
		c.text.Reset()
	}
	c.text.WriteString(text)
	c.add(choice{Delta: &chatText{Content: sent}})
}

func (c *chatStream) see(events []synth.Event) error {
	if len(events) == 0 {
		c.Line(": waiting")
	}
	for _, ev := range events {
		if ev.Type == synth.EventText && ev.Depth == 0 {
			c.write(ev.Step, ev.Text)
		} else if ev.Type == synth.EventDiscard && ev.Step == c.step {
			return refuse(http.StatusBadGateway, "discarded", "Read the answer at /v1/runs/"+ev.RunID+", or ask without streaming.",
				"the text so far was withdrawn, which this protocol cannot do")
		}
	}
	err := c.Flush()
	c.left = err != nil
	return err
}

func (c *chatStream) finish(res *synth.Result, err error, withUsage bool) {
	defer c.Flush() //nolint:errcheck // the caller has gone
	if err != nil {
		c.Add(0, errorBody{synth.AsError(err)})
		return
	}
	// Deltas are missing if the run was driven elsewhere, or its answer is not a model's text.
	if rest, ok := strings.CutPrefix(res.Text, c.text.String()); !ok {
		c.write("/answer", res.Text)
	} else if rest != "" {
		c.write(c.step, rest)
	}
	if calls := clientCallsOf(res, true); calls != nil {
		c.add(choice{Delta: &chatText{Calls: calls}})
	}
	c.add(choice{Delta: &chatText{}, Finish: finishOf(res)})
	if withUsage {
		c.reply.Usage = usageOf(res)
		c.add()
	}
	c.Line("data: [DONE]")
}
