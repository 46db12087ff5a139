package synth

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/engine"
	"github.com/synth/synth/internal/record"
	"github.com/synth/synth/llm"
)

// A ModelCall holds the model and the request of one turn. Middleware may change its slices, but
// not the messages in them, which are shared with the conversation. To change a message, replace it
// with a new one.
type ModelCall struct {
	// Model is the model to call.
	Model llm.Model
	llm.Request
	// Turn counts the agent's turns from 1.
	Turn int
}

// A ModelFunc returns the model's reply for one turn. The innermost ModelFunc calls the model, with
// the agent's retries, fallbacks and guards. Do not call a ModelFunc concurrently.
type ModelFunc func(ctx context.Context, call ModelCall) (*llm.Reply, error)

// ModelMiddleware wraps the model call of a turn. It may change the call, for this turn only, or
// change the reply. It may call next more than once, or not at all. If it removes a tool from the
// request, calls to that tool are refused.
//
// The reply that it returns is recorded, so a resumed run does not call the middleware again for
// that turn. Text is streamed as the model writes it, and is discarded if the middleware then
// changes it. To keep text from being seen at all, use a [Guard].
type ModelMiddleware func(next ModelFunc) ModelFunc

// givesReply reports whether a step's output, if it has one, is the reply of a turn.
func givesReply(step *record.Step) bool {
	return step.Kind == record.KindModel || step.Kind == record.KindMiddleware
}

// replyOfTurn returns the step that gave the reply of the turn at key, or the zero Outcome.
func (s *session) replyOfTurn(key string) engine.Outcome {
	out := s.recordedReply(key + "/model")
	if out.End == nil && (s.Resumed() || s.def.ModelMiddleware != nil) {
		out = s.recordedReply(key + "/middleware")
	}
	if out.End != nil && out.Step.Kind == record.KindMiddleware {
		s.Revisit(out.Step) // which counts as coming to the middleware's own steps
	}
	return out
}

// nextReplyKey returns the key of the step that would next try for the reply of the turn at key.
func (s *session) nextReplyKey(key string) string {
	if s.def.ModelMiddleware == nil {
		return s.run.unusedKey(key + "/model")
	}
	for n := 1; ; n++ {
		if numbered := record.Numbered(key+"/middleware", n); s.run.Lookup(numbered).End == nil {
			return numbered
		}
	}
}

// consult gets the reply of the turn at key, through any middleware. T is nil outside the built-in loop.
func (s *session) consult(at *scope, key string, req *llm.Request, t *turn) (engine.Outcome, error) {
	if s.def.ModelMiddleware == nil {
		return s.generate(at, &modelRequest{Request: req, key: key + "/model", turn: t}, s.def.Model)
	}
	start := record.Start{Kind: record.KindMiddleware, Effect: record.Group, Held: at.held || s.checksReplies()}
	return at.execute(at, &engine.Plan{Key: s.nextReplyKey(key), Start: start}, func(inner *scope) (*record.End, error) {
		return (&wrappedTurn{session: s, at: inner, turn: t}).reply(req)
	})
}

// A wrappedTurn is the body of a middleware step.
type wrappedTurn struct {
	*session
	at   *scope
	turn *turn
	// calls counts those of the innermost ModelFunc. Sent and given are the request and the reply of the last.
	calls atomic.Int64
	sent  *llm.Request
	given *llm.Reply
}

func (w *wrappedTurn) reply(req *llm.Request) (*record.End, error) {
	call := ModelCall{Model: w.def.Model, Request: *req, Turn: int(w.turns.Load())}
	call.Messages, call.Tools = slices.Clone(req.Messages), slices.Clone(req.Tools)
	call.Memo = nil // it is for requests that only grow
	if w.turn != nil {
		call.Turn = w.turn.number
	}
	ask := w.callModel
	for _, wrap := range slices.Backward(w.def.ModelMiddleware) {
		ask = wrap(ask)
	}
	reply, err := ask(w.at, call)
	if err != nil {
		return nil, err
	}
	if reply == nil {
		return nil, fault.New(ErrConfig, "agent", "Return the reply, or an error.", "model middleware returned neither")
	}
	end, err := w.endOfReply(req, reply, nil)
	if err != nil {
		return nil, err
	}
	reply = record.OutputAs[llm.Reply](end)
	w.show(reply)
	stored := &record.Reply{Message: &reply.Message, Stop: reply.Stop}
	for _, tool := range req.Tools {
		if w.sent != nil && !slices.ContainsFunc(w.sent.Tools, func(sent llm.ToolSpec) bool { return sent.Name == tool.Name }) {
			stored.Withheld = append(stored.Withheld, tool.Name)
		}
	}
	output, err := record.Marshal(stored, "the reply")
	return &record.End{Output: output}, err
}

// callModel is the innermost ModelFunc.
func (w *wrappedTurn) callModel(ctx context.Context, call ModelCall) (*llm.Reply, error) {
	if call.Model == nil {
		return nil, fault.New(ErrConfig, "agent", "Pass on the call that it was given, with your changes.", "model middleware left the call without a model")
	}
	if override := w.run.opts.model; override != nil {
		call.Model = override
	}
	at := w.at.within(ctx)
	if call.ProviderTools != w.def.Settings.ProviderTools {
		if err := w.checkProviderTools(at, call.ProviderTools); err != nil {
			return nil, err
		}
	}
	w.withdraw()
	key := record.Numbered(w.at.Key("call"), int(w.calls.Add(1))) + "/model"
	out := w.recordedReply(key)
	if out.End == nil {
		var err error
		if out, err = w.generate(at, &modelRequest{Request: &call.Request, key: key, turn: w.turn, changed: true}, call.Model); err != nil {
			return nil, err
		}
	}
	w.sent, w.given = &call.Request, record.OutputAs[llm.Reply](out.End)
	reply := *w.given
	reply.Message.Parts, reply.Usage = slices.Clone(reply.Message.Parts), *out.End.Usage
	return &reply, nil
}

// withdraw discards what has been streamed of an earlier reply.
func (w *wrappedTurn) withdraw() {
	if w.turn != nil {
		w.gate.discard()
		w.gate = nil
	}
}

// show streams the turn's reply, unless the model has just done so.
func (w *wrappedTurn) show(reply *llm.Reply) {
	sameCall := func(a, b llm.Part) bool { return a.Name == b.Name && string(a.Args) == string(b.Args) }
	if w.turn == nil || w.gate != nil && w.given.Message.Text() == reply.Message.Text() && slices.EqualFunc(w.given.Message.Calls(), reply.Message.Calls(), sameCall) {
		return
	}
	w.withdraw()
	w.gate = w.newGate(w.at, w.turn)
	w.gate.pass(&llm.Chunk{Text: reply.Message.Text()})
}

// withheldTools returns the tools that the end of a middleware step says were not on offer.
func withheldTools(end *record.End) []string { return record.OutputAs[record.Reply](end).Withheld }
