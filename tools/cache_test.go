package tools

import (
	"context"
	"testing"
	"time"

	"github.com/synth/synth"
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
