package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
)

// maxQuestions bounds the questions of one call.
const maxQuestions = 20

// A question is a server's elicitation, as a journal can hold it.
type question struct {
	Message string          `json:"message"`
	Schema  json.RawMessage `json:"schema,omitempty"`
}

// An answerFunc answers the nth question of a call, counting from 0.
type answerFunc func(ctx context.Context, n int, q question) *sdk.ElicitResult

func dismissed() *sdk.ElicitResult { return &sdk.ElicitResult{Action: "cancel"} }

// A call is a tool call in flight, which the server may ask about.
type call struct {
	ctx    context.Context
	run    string
	answer answerFunc

	mu    sync.Mutex
	asked int
}

type callKey struct{}

func (conn *connection) begin(ctx context.Context, run string, answer answerFunc) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	c := &call{ctx: ctx, run: run, answer: answer}
	conn.callsMu.Lock()
	defer conn.callsMu.Unlock()
	conn.calls = append(conn.calls, c)
	return context.WithValue(ctx, callKey{}, c), func() {
		cancel()
		c.mu.Lock() // a question's step must end before the call's does
		defer c.mu.Unlock()
		conn.callsMu.Lock()
		defer conn.callsMu.Unlock()
		conn.calls = slices.DeleteFunc(conn.calls, func(other *call) bool { return other == c })
	}
}

func (conn *connection) elicit(ctx context.Context, req *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
	c, _ := ctx.Value(callKey{}).(*call)
	if c == nil {
		c = conn.caller()
	}
	if c == nil || req.Params.URL != "" {
		return dismissed(), nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.asked++; c.ctx.Err() != nil || c.asked > maxQuestions {
		return dismissed(), nil
	}
	q := question{Message: req.Params.Message}
	if req.Params.RequestedSchema != nil {
		q.Schema = strictjson.Must(req.Params.RequestedSchema)
	}
	return c.answer(c.ctx, c.asked-1, q), nil
}

// caller returns the call that a question is about. Older servers do not say, so
// with calls of several runs in flight nobody is asked, rather than the wrong person.
func (conn *connection) caller() *call {
	conn.callsMu.Lock()
	defer conn.callsMu.Unlock()
	if len(conn.calls) == 0 || slices.ContainsFunc(conn.calls, func(c *call) bool { return c.run != conn.calls[0].run }) {
		return nil
	}
	return conn.calls[len(conn.calls)-1]
}

func (t remoteTool) ask(ctx context.Context, n int, q question) (*sdk.ElicitResult, error) {
	form := synth.Question{Schema: q.Schema}
	var fields struct{ Required []string }
	_ = json.Unmarshal(q.Schema, &fields)
	if len(fields.Required) == 0 {
		form.Default = struct{}{}
	}
	prompt := t.Client.qualified(t.Tool.Name) + " asks: " + q.Message
	data, err := synth.Ask[json.RawMessage](ctx, "question-"+strconv.Itoa(n+1), prompt, form)
	if errors.Is(err, synth.ErrRejected) {
		return &sdk.ElicitResult{Action: "decline"}, nil
	}
	accepted := &sdk.ElicitResult{Action: "accept"}
	if err == nil {
		err = json.Unmarshal(data, &accepted.Content)
	}
	return accepted, err
}

// runAtOnce keeps the call open while the run's approver is asked.
func (t remoteTool) runAtOnce(ctx context.Context, args json.RawMessage) (synth.Value, error) {
	unanswered := ""
	value, err := t.send(ctx, args, func(ctx context.Context, n int, q question) *sdk.ElicitResult {
		answer, err := t.ask(ctx, n, q)
		if err != nil {
			unanswered = fmt.Sprintf("\n[The server asked %q, and nobody was there to answer. List %s as interactive to have the run pause.]", q.Message, t.Tool.Name)
			return dismissed()
		}
		return answer
	})
	if unanswered != "" && err != nil {
		return value, fmt.Errorf("%w%s", err, unanswered)
	}
	if unanswered != "" {
		value.Text = value.String() + unanswered
	}
	return value, err
}

// runWithPauses sends the call once for each new question, and once more for its result.
func (t remoteTool) runWithPauses(ctx context.Context, args json.RawMessage) (synth.Value, error) {
	type round struct {
		Result   synth.Value `json:"result"`
		Question *question   `json:"question,omitempty"`
	}
	type answered struct {
		question
		*sdk.ElicitResult
	}
	var given []answered
	for n := range maxQuestions {
		r, err := synth.Step(ctx, "call-"+strconv.Itoa(n+1), func(ctx context.Context) (r round, err error) {
			r.Result, err = t.send(ctx, args, func(_ context.Context, _ int, q question) *sdk.ElicitResult {
				if i := slices.IndexFunc(given, func(a answered) bool { return a.Message == q.Message && strictjson.Equal(a.Schema, q.Schema) }); i >= 0 {
					return given[i].ElicitResult
				}
				if r.Question == nil {
					r.Question = &q
				}
				return dismissed()
			})
			if r.Question != nil && errors.Is(err, ErrTool) {
				err = nil
			}
			return r, err
		}, synth.StepSpec{Effect: t.effect, Input: args, Timeout: t.Client.timeout()})
		if err != nil || r.Question == nil {
			return r.Result, err
		}
		answer, err := t.ask(ctx, n, *r.Question)
		if err != nil {
			return synth.Value{}, err
		}
		given = append(given, answered{*r.Question, answer})
	}
	return synth.Value{}, t.Client.fail(ErrTool, "", "%s had no result after %d questions", t.Tool.Name, maxQuestions)
}
