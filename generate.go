package synth

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/llm"
)

// loopHost is the ownloop.Host that another framework's loop finds in its context.
type loopHost struct{}

func (loopHost) CallModel(ctx context.Context, step string, req llm.Request) (*llm.Reply, error) {
	at, err := sessionOf(ctx, "CallModel")
	if err != nil {
		return nil, err
	}
	s, key := at.agent, at.keyFor(step)
	if s.def.Model == nil {
		return nil, failure(ErrConfig, "agent", "Set the agent's Model.", "the loop asked for a reply, and its agent has no model")
	}
	within := *at
	within.Context = ctx
	asked := s.recordedReply(key + "/model")
	if s.turns.Add(1) > int64(s.limits.MaxTurns) && asked == nil {
		return nil, s.limits.outOfTurns()
	}
	if asked == nil {
		req.Instructions, req.Messages = cmp.Or(req.Instructions, s.instructions), conversation.Repair(req.Messages)
		req.Settings = cmp.Or(req.Settings, s.def.Settings)
		if asked, err = s.generate(&within, key+"/model", &req, nil); err != nil {
			return nil, err
		}
	} else if !s.run.firstUse(asked) {
		return nil, s.run.repeated(key)
	}
	s.run.firstUse(asked)
	reply := *outputAs[llm.Reply](asked)
	checked, err := s.checkReply(&within, key+"/check", &reply.Message)
	if err != nil {
		return nil, err
	}
	reply.Message, reply.Usage = *checked, *asked.end.Usage
	return &reply, nil
}

func (r *run) firstUse(n *node) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	first := !n.reached
	n.reached = true
	return first
}

// recordedReply returns the attempt at key that succeeded, if one did.
func (s *session) recordedReply(key string) *node {
	for attempt := 1; ; attempt++ {
		n, succeeded := s.run.lookUp(numbered(key, attempt))
		if n == nil || succeeded {
			return n
		}
	}
}

// unused returns the first key of this name that no step has.
func (r *run) unused(key string) string {
	for n := 1; ; n++ {
		if step, _ := r.lookUp(numbered(key, n)); step == nil {
			return numbered(key, n)
		}
	}
}

// generate gets a reply from the agent's models. t is nil outside the built-in loop.
func (s *session) generate(at *scope, key string, req *llm.Request, t *turn) (*node, error) {
	model := s.def.Model
	n, err := s.retry(at, key, model, req, t)
	for _, next := range s.def.Fallback {
		if err == nil || n == nil || s.run.stopped(at) != nil || s.run.replay != nil || t != nil && errors.Is(err, llm.ErrContextOverflow) {
			break
		}
		if err := at.recordFallback(key, model, next, err); err != nil {
			return nil, err
		}
		s.def.Hooks.tellError(at, err)
		earlier := err
		model = next
		if n, err = s.retry(at, key, model, req, t); err != nil && n != nil {
			err = fmt.Errorf("%w (before that, %s)", err, earlier.Error())
		}
	}
	return n, err
}

func (s *scope) recordFallback(key string, failed, next llm.Model, cause error) error {
	change := strictjson.Must(map[string]string{"failed": failed.Info().String(), "next": next.Info().String(), "error": cause.Error()})
	step := plan{key: s.run.unused(turnOf(key) + "/fallback"), startRecord: startRecord{Kind: kindFallback, Effect: Group, Input: change}}
	_, err := s.execute(s, step, func(*scope) (endRecord, error) { return endRecord{}, nil })
	return err
}

const maxBackoff = time.Minute

// retry makes attempts on one model. A nil node means that the fault was not the model's.
func (s *session) retry(at *scope, key string, model llm.Model, req *llm.Request, t *turn) (*node, error) {
	sent := s.describeRequest(req, t)
	for failures := 0; ; failures++ {
		step := plan{key: s.run.unused(key), startRecord: startRecord{
			Kind: kindModel, Name: model.Info().String(), Effect: Read, Input: sent, Held: at.held || s.checksReplies(),
		}}
		if err := s.checkModel(at, step.key+"~check", model); err != nil {
			return nil, err
		}
		a := attempt{session: s, model: model, turn: t}
		n, err := at.execute(at, step, func(inner *scope) (endRecord, error) { return a.stream(inner, req) })
		if err == nil {
			return n, nil
		}
		if stop := s.run.stopped(at); stop != nil {
			return nil, stop
		}
		if s.run.replay != nil && s.run.expects(s.run.unused(key)) && !errors.Is(err, llm.ErrContextOverflow) {
			continue
		}
		var fault *llm.Error
		if !errors.As(a.err, &fault) || !fault.Retry || failures >= s.limits.MaxRetries {
			return n, err
		}
		wait := min(s.limits.RetryBackoff<<min(failures, 20), maxBackoff)
		wait = max(wait-rand.N(wait/4+1), fault.RetryAfter) //nolint:gosec // jitter
		if s.limits.Timeout > 0 && fault.RetryAfter > s.limits.Timeout-time.Since(s.began) {
			return n, fmt.Errorf("%w (the provider asks for a wait of %v, which is more than the time left)", err, fault.RetryAfter)
		}
		s.def.Hooks.tellError(at, err)
		select {
		case <-time.After(wait):
		case <-at.Done():
			return nil, s.run.stopped(at)
		}
	}
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

func (s *session) describeRequest(req *llm.Request, t *turn) json.RawMessage {
	if t == nil {
		var talk conversation.Window
		for _, m := range req.Messages {
			talk.Add(m)
		}
		return strictjson.Must(sentRecord{
			Instructions: digest([]byte(req.Instructions)), Tools: digestTools(req.Tools), Messages: talk.Digest(),
			Settings: digest(append(strictjson.Must(req.Settings), req.Schema...)),
		})
	}
	// The output mode depends on the model, so digests cover what the agent asked for instead.
	if s.sent.Instructions == "" {
		s.sent.Instructions = digest([]byte(s.instructions))
		s.sent.Settings = digest(append(strictjson.Must(s.def.Settings), s.output.schema...))
	}
	sent := s.sent
	if sent.Tools, sent.Messages = s.tools.digest, s.talk.Digest(); t.number == 1 {
		sent.InstructionsText, sent.ToolNames = s.instructions, s.tools.names()
	}
	return strictjson.Must(&sent)
}

// An attempt is one request to one model.
type attempt struct {
	*session
	model llm.Model
	turn  *turn
	err   error // as the model gave it
}

var errSilent = errors.New("the stream was silent")

func (a *attempt) stream(at *scope, req *llm.Request) (endRecord, error) {
	info := a.model.Info()
	ctx, cancel := context.WithCancelCause(at)
	defer cancel(nil)
	idle := watchSilence(a.limits.IdleTimeout, info.NoStream, cancel)
	defer idle.stop()

	gate := a.newGate(at, a.turn != nil)
	var reply *llm.Reply
	var text strings.Builder
	begun := false
	for chunk, err := range a.model.Generate(ctx, req) {
		reply = cmp.Or(chunk.Reply, reply)
		if a.err = err; err != nil {
			break
		}
		begun = true
		idle.busy()
		text.WriteString(chunk.Text)
		gate.pass(&chunk)
		idle.listening()
	}
	if a.err == nil && reply != nil {
		if text.Len() == 0 { // the reply came whole
			gate.pass(&llm.Chunk{Text: reply.Message.Text()})
		}
		if a.turn != nil {
			a.gate = gate
		}
		return replyRecord(reply, info.Price)
	}
	if at.Err() == nil {
		gate.discard()
	}
	return a.failed(ctx, at, reply, text.String(), begun)
}

// failed records an attempt that gave no whole reply, with the text and usage that it did give.
func (a *attempt) failed(ctx context.Context, at *scope, reply *llm.Reply, text string, begun bool) (endRecord, error) {
	info := a.model.Info()
	switch {
	case errors.Is(context.Cause(ctx), errSilent):
		a.err = &llm.Error{
			Kind: llm.ErrConnection, Provider: info.Provider, Retry: true,
			Message: fmt.Sprintf("no data came for %v", a.limits.IdleTimeout), Suggestion: "If the model is slow to begin, raise the idle timeout.",
		}
	case at.Err() != nil:
		a.err = a.run.stopped(at)
	case a.err == nil:
		a.err = &llm.Error{Kind: llm.ErrConnection, Provider: info.Provider, Retry: true, Message: "the stream ended without a reply"}
	}
	// A request that was turned away costs nothing. One that was cut off costs at least what was reported.
	end := endRecord{Usage: &llm.Usage{}}
	if reply != nil {
		*end.Usage = reply.Usage
	}
	if end.Usage.Unknown = begun || ctx.Err() != nil; info.Price != nil && end.Usage.Total() > 0 {
		end.Cost = new(info.Price.Cost(*end.Usage))
	}
	if text != "" {
		end.Output = strictjson.Must(storedReply{Message: llm.NewMessage(llm.Assistant, text), Stop: llm.StopOther})
	}
	return end, a.err
}

// storedReply is an llm.Reply without its usage, which the end record holds.
type storedReply struct {
	Message *llm.Message `json:"message"`
	Stop    llm.Stop     `json:"stop"`
}

func replyRecord(given *llm.Reply, price *llm.Price) (endRecord, error) {
	reply := *given // a model may give the same reply twice
	reply.Message.Role = llm.Assistant
	reply.Message.Parts = append([]llm.Part(nil), reply.Message.Parts...)
	for i := range reply.Message.Parts {
		p := &reply.Message.Parts[i]
		if p.Text = strings.ToValidUTF8(p.Text, "\uFFFD"); p.Kind != llm.CallPart {
			continue
		}
		if p.ID == "" {
			p.ID = "call_" + strconv.Itoa(i+1)
		}
		var args bytes.Buffer // as the journal will give them back
		if len(p.Args) > 0 && json.Compact(&args, p.Args) != nil {
			p.Text = string(p.Args)
		}
		p.Args = args.Bytes()
		if len(p.Args) == 0 {
			p.Args = json.RawMessage("{}")
		}
	}
	end := endRecord{Usage: &reply.Usage}
	if price != nil && (!reply.Usage.Unknown || *price == llm.Price{}) {
		end.Cost = new(price.Cost(reply.Usage))
	}
	var err error
	if end.Output, err = marshal(storedReply{&reply.Message, reply.Stop}, "the reply"); err == nil {
		end.decoded = &reply
	}
	return end, err
}
