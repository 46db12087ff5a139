package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/flow"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/synthtest"
)

const browseTask = "Read http://site.test/ and keep notes.md"

func fetching(address string) synthtest.Reply {
	return synthtest.Call("web_fetch", args{"url": address})
}

func commanding(line string) synthtest.Reply { return synthtest.Call("shell", args{"command": line}) }

// browser returns an agent with the built-in tools, whose every page links to one other.
func browser(t *testing.T, allow []string, replies ...synthtest.Reply) *synth.Agent {
	k, _ := fakeWeb(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "See [more](http://other.test/more?page=2).")
	})
	k.Root, k.Shell = t.TempDir(), &Shell{}
	agent := &synth.Agent{Name: "browser", Model: synthtest.Script(append(replies, synthtest.Say("done"))...), Toolkits: []synth.Toolkit{k.All()}}
	if allow != nil {
		var err error
		agent.Permissions, err = Permissions{Default: "allow", Allow: allow}.Policy()
		check(t, err)
	}
	return agent
}

func wantAsk(t *testing.T, agent *synth.Agent, asks bool) {
	t.Helper()
	if _, err := agent.Run(t.Context(), browseTask); errors.Is(err, synth.ErrPaused) != asks || err != nil && !asks {
		t.Fatalf("got %v", err)
	}
}

func TestTheDefaultAfterWebContent(t *testing.T) {
	page, composed := fetching("http://site.test/"), fetching("http://other.test/more?page=secret")
	request := synthtest.Call("http_request", args{"url": "http://site.test/"})
	write := synthtest.Call("write_file", args{"path": "notes.md", "content": "http://other.test/more?page=X"})
	edit := synthtest.Call("edit_file", args{"path": "notes.md", "old_string": "X", "new_string": "secret"})
	read := synthtest.Call("read_file", args{"path": "notes.md"})
	type replies = []synthtest.Reply
	for name, c := range map[string]struct {
		replies replies
		allow   []string
		asks    bool
	}{
		"the shell first":                {replies{commanding("echo"), composed}, nil, false},
		"a link of the page":             {replies{page, fetching("http://other.test/more?page=2")}, nil, false},
		"the user's address again":       {replies{page, page}, nil, false},
		"a file":                         {replies{page, write}, nil, false},
		"the shell":                      {replies{page, commanding("echo")}, nil, true},
		"the shell after a request":      {replies{request, commanding("echo")}, nil, true},
		"a request":                      {replies{page, request}, nil, true},
		"a composed address":             {replies{page, composed}, nil, true},
		"an address composed in a file":  {replies{page, write, edit, read, composed}, nil, true},
		"default: allow":                 {replies{page, commanding("echo")}, []string{}, true},
		"a rule for every tool":          {replies{page, commanding("echo")}, []string{"*"}, true},
		"a rule for the tool":            {replies{page, commanding("echo"), request}, []string{"shell", "http_request"}, false},
		"a rule for the command":         {replies{page, commanding("echo a")}, []string{"shell(echo *)"}, false},
		"a rule for a part of the line":  {replies{page, commanding("echo a; pwd")}, []string{"shell(echo *)"}, true},
		"a rule for the host":            {replies{page, composed}, []string{"web_fetch(other.test)"}, false},
		"a rule for another host's page": {replies{page, composed}, []string{"web_fetch(site.test)"}, true},
	} {
		t.Run(name, func(t *testing.T) { wantAsk(t, browser(t, c.allow, c.replies...), c.asks) })
	}
}

func TestAChildsRuleCoversOnlyWhatItRead(t *testing.T) {
	page, delegate := fetching("http://site.test/"), synthtest.Call("child", args{"input": "go"})
	for _, parentReads := range []bool{true, false} {
		parent, child := browser(t, nil, delegate), browser(t, []string{"shell"}, page, commanding("echo"))
		if parentReads {
			parent = browser(t, nil, page, delegate)
		}
		parent.Tools = []synth.Tool{flow.Tool(child, flow.Delegation{Name: "child"})}
		wantAsk(t, parent, parentReads)
	}
}

func TestNoAllowRuleLiftsADeclaredSource(t *testing.T) {
	agent := browser(t, []string{"web_fetch"}, fetching("http://site.test/"), fetching("http://other.test/more?page=2"))
	agent.Trust.Untrusted = []string{"web_fetch"}
	wantAsk(t, agent, true)
}

func TestACachedResultKeepsItsMark(t *testing.T) {
	reads := 0
	agent := browser(t, nil, synthtest.Call("recall", nil), commanding("echo"))
	agent.Middleware = []synth.Middleware{Cache(10, time.Hour)}
	agent.Tools = []synth.Tool{synth.NewTool("recall", "Recalls.", func(ctx context.Context, _ struct{}) (int, error) {
		synth.AddMark(ctx, llm.MarkWeb)
		reads++
		return reads, nil
	}, synth.Read)}
	for range 2 {
		agent.Model = synthtest.Script(synthtest.Call("recall", nil), commanding("echo"), synthtest.Say("done"))
		wantAsk(t, agent, true)
	}
	if reads != 1 {
		t.Fatalf("the tool ran %d times", reads)
	}
}
