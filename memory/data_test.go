package memory_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/synthtest"
)

func dataToolsKeepJSON(t *testing.T, db journal.Store) {
	const order, value = `"namespace":"orders","key":"17"`, `{"id":18446744073709551615,"note":"a\u0000<b>"}`
	for _, c := range []struct{ user, tool, args, want string }{
		{"ada", "save", order + `,"data":` + value, "Saved."},
		{"ada", "save", `"namespace":"orders2","key":"a","data":null`, "Saved."},
		{"ada", "save", `"namespace":"order","key":"s","data":"text"`, "Saved."},
		{"ada", "get", order, value},
		{"ada", "get", `"namespace":"order","key":"s"`, `text`},
		{"bob", "get", order, "nothing is saved"},
		{"bob", "list", "", `{"keys":[]}`},
		{"ada", "list", `"namespace":"orders"`, `{"keys":[{` + order + `}]}`},
		{"ada", "list", "", `{"keys":[{"namespace":"order","key":"s"},{` + order + `},{"namespace":"orders2","key":"a"}]}`},
		{"ada", "delete", order, "Deleted."},
		{"ada", "get", order, "nothing is saved"},
		{"ada", "save", `"namespace":"a\u001fb","key":"c","data":1`, "on one line"},
		{"ada", "save", order + `,"data":"` + strings.Repeat("x", 1<<20) + `"`, "holds at most"},
	} {
		agent := &synth.Agent{
			Model: synthtest.Script(synthtest.Call("structured_data_"+c.tool, "{"+c.args+"}"), synthtest.Say("ok")),
			Tools: memory.Data{Scope: memory.ByUser}.Tools(),
		}
		call := run(t, agent, "go", synth.WithStore(db), as(c.user)).ToolCalls[0]
		if got := call.Result + call.Error; !strings.Contains(got, c.want) {
			t.Errorf("%s %.60s: got %s, want %s", c.tool, c.args, got, c.want)
		}
	}
}

func TestDataIsListedInPages(t *testing.T) {
	data := memory.Data{Store: journal.NewMemory()}
	for i := range 101 {
		must(t, data.Save(t.Context(), "shared", memory.Key{Namespace: "n", Key: fmt.Sprintf("%03d", i)}, i))
	}
	calls := run(t, &synth.Agent{Tools: data.Tools(), Model: synthtest.Script(
		synthtest.Call("structured_data_list", nil), synthtest.Call("structured_data_list", `{"after":{"namespace":"n","key":"099"}}`), synthtest.Say("ok"),
	)}, "go").ToolCalls
	if !strings.HasSuffix(calls[0].Result, `"099"}],"more":true}`) || calls[1].Result != `{"keys":[{"namespace":"n","key":"100"}]}` {
		t.Errorf("got %s and %s", calls[0].Result, calls[1].Result)
	}
}

func TestDataWithoutAStoreOrAnOwnerStopsTheRun(t *testing.T) {
	for want, data := range map[string]memory.Data{"no store": {}, "whose memory": {Store: journal.NewMemory(), Scope: memory.ByThread}} {
		agent := &synth.Agent{Model: synthtest.Script(synthtest.Call("structured_data_list", nil), synthtest.Say("ok")), Tools: data.Tools()}
		_, err := agent.Run(t.Context(), "go")
		wantError(t, err, synth.ErrConfig, want)
	}
}

// callData calls one tool of data as a user, and returns what the model is told.
func callData(t *testing.T, data memory.Data, user, tool, args string) string {
	t.Helper()
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Call("structured_data_"+tool, args), synthtest.Say("ok")), Tools: data.Tools()}
	call := run(t, agent, "go", as(user)).ToolCalls[0]
	return call.Result + call.Error
}

func usersHaveTheirOwnData(t *testing.T, db journal.Store) {
	const key = `{"namespace":"own","key":"pin"`
	data, shared := memory.Data{Store: db}, memory.Data{Store: db, Scope: memory.Shared}
	callData(t, data, "one", "save", key+`,"data":1111}`)
	callData(t, data, "", "save", key+`,"data":9999}`)
	for _, c := range []struct {
		data       memory.Data
		user, want string
	}{{data, "one", "1111"}, {data, "two", "nothing is saved"}, {data, "", "9999"}, {shared, "two", "9999"}} {
		if got := callData(t, c.data, c.user, "get", key+"}"); !strings.Contains(got, c.want) {
			t.Errorf("user %q got %s, want %s", c.user, got, c.want)
		}
	}
}

func TestTheOperatorIsWarnedOfAKeyThatIsOnlyShared(t *testing.T) {
	var logged strings.Builder
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	data := memory.Data{Store: journal.NewMemory()}
	must(t, data.Save(t.Context(), "shared", memory.Key{Namespace: "n", Key: "old"}, 4242))
	callData(t, data, "ada", "get", `{"namespace":"n","key":"new"}`)
	told := callData(t, data, "ada", "get", `{"namespace":"n","key":"old"}`)
	if strings.Count(logged.String(), "scope: shared") != 1 || !strings.Contains(logged.String(), "key=old") || strings.Contains(told, "shared") {
		t.Errorf("the log has %q, and the model was told %q", &logged, told)
	}
}
