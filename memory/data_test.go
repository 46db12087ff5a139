package memory_test

import (
	"fmt"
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
