package tools

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/synthtest"
)

func TestCacheKeepsUsersApart(t *testing.T) {
	calls := 0
	balance := synth.NewTool("balance", "The user's balance.", func(context.Context, struct{}) (int, error) {
		calls++
		return calls, nil
	}, synth.Read)
	agent := synth.Func("bank", func(ctx context.Context, _ string) (synth.Value, error) {
		return synth.CallTool(ctx, "ask", "balance", nil)
	})
	agent.Tools = []synth.Tool{Cache(10, time.Minute)(balance)}
	for _, c := range []struct{ caller, user, want string }{
		{"", "one", "1"}, {"", "two", "2"}, {"", "", "3"}, {"shop", "one", "4"}, {"", "one", "1"}, {"", "", "3"},
	} {
		res, err := agent.Run(t.Context(), "go", synth.WithOrigin(synth.Origin{Caller: c.caller}), synth.WithLabels(map[string]string{"user": c.user}))
		if err != nil || res.Text != c.want {
			t.Errorf("%+v: got %q, %v", c, res.Text, err)
		}
	}
}

func TestCacheKeepsThreadsAndRulesApart(t *testing.T) {
	calls := 0
	recall := synth.NewTool("recall", "The thread's notes.", func(context.Context, struct{}) (int, error) {
		calls++
		return calls, nil
	}, synth.Read)
	cache := Cache(10, time.Minute)
	k := folder(t, "payroll.txt", "salary")
	run := func(tool string, a args, thread string, deny ...string) string {
		agent := &synth.Agent{
			Model: synthtest.Script(synthtest.Call(tool, a), synthtest.Say("done")),
			Tools: []synth.Tool{recall}, Toolkits: []synth.Toolkit{k.All()}, Middleware: []synth.Middleware{cache},
			Permissions: must(Permissions{Root: k.Root, Deny: deny}.Policy()),
		}
		return must(agent.Run(t.Context(), "go", synth.WithStore(journal.NewMemory()), synth.WithThread(thread))).ToolCalls[0].Result
	}
	got := run("recall", args{}, "a") + run("recall", args{}, "b") + run("recall", args{}, "a") + run("recall", args{}, "a", "web_fetch(x)")
	if got != "1213" {
		t.Errorf("got %s", got)
	}
	run("grep", args{"pattern": "sal"}, "a")
	if got := run("grep", args{"pattern": "sal"}, "a", "read_file(payroll.txt)"); strings.Contains(got, "salary") {
		t.Errorf("got %s", got)
	}
}
