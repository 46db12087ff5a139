package modeltest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/synth/synth/llm"
)

// ErrContract is what [Generate] wraps when a model breaks the contract of [llm.Model].
var ErrContract = errors.New("the model breaks its contract")

// Generate is [llm.Collect] for tests. It returns the model's reply or its error,
// unless the stream, the reply or the error is not as agents rely on it to be.
func Generate(ctx context.Context, model llm.Model, req *llm.Request) (*llm.Reply, error) {
	before := snapshot(req)
	var text strings.Builder
	var reply *llm.Reply
	var failure error
	for chunk, err := range model.Generate(ctx, req) {
		if reply != nil || failure != nil {
			return nil, broken("a chunk follows the reply or the error")
		}
		text.WriteString(chunk.Text)
		reply, failure = chunk.Reply, err
	}
	switch {
	case !bytes.Equal(before, snapshot(req)):
		return nil, broken("it changed the request")
	case failure != nil:
		return nil, checkFailure(ctx, failure)
	case reply == nil:
		return nil, broken("the stream ended with neither a reply nor an error")
	case reply.Message.Text() != text.String():
		return nil, broken("the chunks say %q, and the reply %q", text.String(), reply.Message.Text())
	}
	if err := checkReply(reply); err != nil {
		return nil, err
	}
	return reply, nil
}

func broken(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrContract, fmt.Sprintf(format, args...))
}

func snapshot(req *llm.Request) []byte {
	data, _ := json.Marshal(req) // a request that is not JSON is for the model to refuse
	return data
}

func checkFailure(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return err
	}
	if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Kind == "" || failure.Message == "" {
		return broken("the error %q is neither the context's nor an *llm.Error with a kind and a message", err)
	}
	return err
}

func checkReply(reply *llm.Reply) error {
	if reply.Message.Role != llm.Assistant {
		return broken("the reply's role is %q", reply.Message.Role)
	}
	if _, err := json.Marshal(reply); err != nil {
		return broken("the reply cannot be stored: %v", err)
	}
	ids := map[string]bool{}
	for _, call := range reply.Message.Calls() {
		if call.ID == "" || ids[call.ID] {
			return broken("the call id %q is empty or repeated", call.ID)
		}
		if ids[call.ID] = true; !bytes.HasPrefix(bytes.TrimSpace(call.Args), []byte("{")) {
			return broken("the arguments %q are not a JSON object", call.Args)
		}
	}
	switch reply.Stop {
	case llm.StopEnd, llm.StopTools:
		if calls := len(ids); calls > 0 != (reply.Stop == llm.StopTools) {
			return broken("a reply with %d calls stops with %q", calls, reply.Stop)
		}
	case llm.StopLength, llm.StopRefusal, llm.StopOther:
	default:
		return broken("the stop %q is unknown", reply.Stop)
	}
	if u := reply.Usage; min(u.Cached, u.CacheWrite, u.Reasoning) < 0 || u.Cached+u.CacheWrite > u.Input || u.Reasoning > u.Output {
		return broken("input must include cached tokens, and output reasoning: %+v", u)
	}
	return nil
}
