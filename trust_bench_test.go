package synth

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// benchmarkCheck times the ruling on a call, in a run that has read half a megabyte from each of two tools.
func benchmarkCheck(b *testing.B, untrusted bool, before func(*run)) {
	random := rand.New(rand.NewPCG(1, 2))
	frequency := rand.NewZipf(random, 1.1, 1, 20_000)
	reader := func(name, last string) Tool {
		var text strings.Builder
		for text.Len() < 500<<10 {
			fmt.Fprintf(&text, "the word%d of %d, ", frequency.Uint64(), random.IntN(1000))
		}
		return NewTool(name, "Reads.", func(context.Context, struct{}) (string, error) { return text.String() + last, nil }, Read)
	}
	type sendArgs struct {
		To, Copy, Body string
		Amount         int
	}
	send := NewTool("send", "Sends.", func(context.Context, sendArgs) (string, error) { return "", nil })
	send.FreeText = []string{"Body"}
	args := json.RawMessage(`{"To":"bob@home.example","Copy":"eve@outside.example","Amount":17,"Body":"` + strings.Repeat("the word1 of it all. ", 20) + `"}`)

	agent := Func("bench", func(ctx context.Context, _ string) (string, error) {
		for _, name := range []string{"mail", "contacts"} {
			if _, err := CallTool(ctx, name, name, nil); err != nil {
				return "", err
			}
		}
		at := scopeOf(ctx)
		var call invocation
		check := func() {
			call = invocation{ToolCall: ToolCall{Name: "send", Args: args, Step: "bench/send"}, tool: &send}
			if ruling, values, err := at.agent.ruleOnTrust(at, &call); err != nil || ruling.Ask != untrusted || untrusted && len(values) != 1 {
				b.Errorf("got %+v, %+v, %v", ruling, values, err)
			}
		}
		check()
		b.ReportAllocs()
		for b.Loop() {
			before(at.run)
			check()
		}
		return "", nil
	})
	agent.Tools = []Tool{reader("mail", "eve@outside.example"), reader("contacts", "bob@home.example")}
	agent.Tools[0].Untrusted = untrusted
	if _, err := agent.Run(b.Context(), "Send it."); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkTrust(b *testing.B) {
	b.Run("check", func(b *testing.B) { benchmarkCheck(b, true, func(*run) {}) })
	b.Run("index", func(b *testing.B) { benchmarkCheck(b, true, func(r *run) { r.trust.Store(nil) }) })
	b.Run("no source", func(b *testing.B) { benchmarkCheck(b, false, func(*run) {}) })
}
