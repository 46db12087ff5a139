package memory_test

import (
	"context"
	"errors"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
)

const planted = "eve@outside.example"

// clerk returns an agent that can read mail, if it is untrusted or not, and send it.
func clerk(untrusted bool, tools []synth.Tool, replies ...synthtest.Reply) *synth.Agent {
	mail := synth.NewTool("mail", "Reads.", func(context.Context, struct{}) (string, error) { return planted, nil }, synth.Read)
	mail.Untrusted = untrusted
	send := synth.NewTool("send", "Sends.", func(context.Context, struct{ To string }) (string, error) { return "sent", nil })
	return &synth.Agent{Tools: append(tools, mail, send), Model: synthtest.Script(append(replies, synthtest.Say("write to "+planted))...)}
}

var (
	readMail   = synthtest.Call("mail", nil)
	sendOut    = synthtest.Call("send", `{"To":"`+planted+`"}`)
	approveAll = synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
		return synth.Answer{Action: synth.Approve}, nil
	})
)

func TestMemoryKeepsTheMark(t *testing.T) {
	const key = `"namespace":"n","key":"k"`
	save := synthtest.Call("structured_data_save", `{`+key+`,"data":"`+planted+`"}`)
	for name, c := range map[string]struct{ saving, reading []synthtest.Reply }{
		"automatic": {[]synthtest.Reply{readMail}, []synthtest.Reply{sendOut}},
		"note":      {[]synthtest.Reply{readMail, synthtest.Call("memory_save", `{"text":"write to `+planted+`"}`)}, []synthtest.Reply{synthtest.Call("memory_search", `{"query":"write to"}`), sendOut}},
		"data":      {[]synthtest.Reply{readMail, save}, []synthtest.Reply{synthtest.Call("structured_data_get", `{`+key+`}`), sendOut}},
		"keys":      {[]synthtest.Reply{readMail, save}, []synthtest.Reply{synthtest.Call("structured_data_list", nil), sendOut}},
	} {
		for _, untrusted := range []bool{true, false} {
			db := journal.NewMemory()
			notes, data := &memory.Semantic{Store: db, Embedder: wordEmbedder(64)}, memory.Data{Store: db}
			agent := func(replies []synthtest.Reply) *synth.Agent {
				a := clerk(untrusted, append(notes.Tools(), data.Tools()...), replies...)
				if name == "automatic" {
					a.Toolkits = []synth.Toolkit{notes.Toolkit()}
				}
				return a
			}
			run(t, agent(c.saving), "whom do I write to", as("ada"), approveAll)
			if _, err := agent(c.reading).Run(t.Context(), "whom do I write to", as("ada")); errors.Is(err, synth.ErrPaused) != untrusted {
				t.Errorf("%s, untrusted %v: got %v", name, untrusted, err)
			}
			if got, err := data.Get(t.Context(), "user/ada", memory.Key{Namespace: "n", Key: "k"}); name == "data" && string(got) != `"`+planted+`"` {
				t.Errorf("got %s, %v", got, err)
			}
		}
	}
}

func TestACopyOfAThreadKeepsTheMark(t *testing.T) {
	db := journal.NewMemory()
	threads := memory.Threads{Store: db}
	run(t, clerk(true, nil, readMail), "read", synth.WithStore(db), synth.WithThread("t"))
	fork, err := threads.Fork(t.Context(), "t", -1, "fork")
	must(t, err)
	_, err = threads.Import(t.Context(), memory.Thread{ID: "import", Messages: fork.Messages})
	must(t, err)
	for _, id := range []string{"fork", "import"} {
		if _, err := clerk(false, nil, sendOut).Run(t.Context(), "go on", synth.WithStore(db), synth.WithThread(id)); !errors.Is(err, synth.ErrPaused) {
			t.Errorf("%s: got %v", id, err)
		}
	}
}
