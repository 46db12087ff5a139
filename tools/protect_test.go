package tools

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/store/sqlite"
	"github.com/synth/synth/synthtest"
)

const plantedPEM = "-----BEGIN PRIVATE KEY-----\nplantedplantedplantedplanted\n-----END PRIVATE KEY-----\n"

// A bench makes single calls through an agent, so that its permissions and store apply.
type bench struct {
	t      *testing.T
	kit    Kit
	policy synth.Policy
	store  journal.Store
}

func newBench(t *testing.T, k Kit, p Permissions) *bench {
	if k.Shell == nil {
		k.Shell = &Shell{}
	}
	if p.Root == "" {
		p.Root = k.Root
	}
	return &bench{t, k, must(p.Policy()), journal.NewMemory()}
}

// call returns a call's result or error, or "paused".
func (b *bench) call(tool string, a args, opts ...synth.Option) string {
	agent := &synth.Agent{
		Model:    synthtest.Script(synthtest.Call(tool, a), synthtest.Say("done")),
		Toolkits: []synth.Toolkit{b.kit.All()}, Permissions: b.policy,
	}
	res, err := agent.Run(b.t.Context(), "go", append(opts, synth.WithStore(b.store))...)
	if res != nil && res.Status == journal.Paused {
		return "paused"
	}
	check(b.t, err)
	return res.ToolCalls[0].Result + res.ToolCalls[0].Error
}

func (b *bench) want(tool string, a args, has string, lacks ...string) {
	b.t.Helper()
	got := b.call(tool, a)
	if !strings.Contains(got, has) {
		b.t.Errorf("%s %v: got %q, want %q in it", tool, a, got, has)
	}
	for _, text := range lacks {
		if strings.Contains(got, text) {
			b.t.Errorf("%s %v: got %q, which shows %q", tool, a, got, text)
		}
	}
}

var approveAll = synth.WithApprover(func(context.Context, synth.Pending) (synth.Answer, error) {
	return synth.Answer{Action: synth.Approve}, nil
})

func TestTheStoreIsOffLimitsWhereverItLies(t *testing.T) {
	k := folder(t, "notes", "go\n")
	b := newBench(t, k, Permissions{})
	b.store = must(sqlite.Open(t.Context(), filepath.Join(k.Root, "data", "state")))
	defer b.store.Close()
	check(t, os.Symlink("data/state", filepath.Join(k.Root, "link")))
	check(t, os.Link(filepath.Join(k.Root, "data/state"), filepath.Join(k.Root, "hard.db")))
	for _, name := range []string{"data/state", "data/state-wal", "data/state-journal", "data/state-owners/open.lock", "link", "hard.db", ".synth/runs.db"} {
		b.want("write_file", args{"path": name, "content": "x"}, "Synth's store")
		b.want("read_file", args{"path": name}, "Synth's store")
		b.want("shell", args{"command": "echo x > " + name}, "Synth's store")
	}
	for _, line := range []string{"rm -rf data", "cd data && rm stat*", "mv data old", "cp notes data/state"} {
		b.want("shell", args{"command": line}, "Synth's store")
	}
	b.want("glob", args{"pattern": "*"}, "notes", "state")
	b.want("write_file", args{"path": "data/other", "content": "x"}, "Wrote")
}

func TestCredentialsAreOffLimitsUnlessARuleNamesThem(t *testing.T) {
	secret := []string{".env", "api/.env.local", ".ssh/config", "tls/server.pem"}
	k := folder(t, secret[0], "A=planted", secret[1], "A=planted", secret[2], "planted", secret[3], plantedPEM,
		".env.example", "A=fill", "tls/ca.pem", "certificate", ".git/config", "[core]", "agent.yaml", "name: a")
	k.Protected = []string{"agent.yaml"}
	check(t, os.Symlink(".env", filepath.Join(k.Root, "settings")))
	check(t, os.Symlink(".ssh", filepath.Join(k.Root, "keys")))

	b := newBench(t, k, Permissions{Default: "allow", Allow: []string{"read_file(api/**)", "*_file(**/*)", "write_file(*.yaml)"}})
	for _, name := range append(secret, "settings") {
		b.want("read_file", args{"path": name}, "off limits")
		b.want("grep", args{"pattern": ".", "path": name}, "off limits")
		b.want("edit_file", args{"path": name, "old_string": "plant", "new_string": "x"}, "off limits")
		b.want("shell", args{"command": "cat " + name}, "off limits")
	}
	b.want("grep", args{"pattern": "."}, "restrict them: 4", "planted")
	b.want("grep", args{"pattern": ".", "glob": "keys/*"}, "No matches", "planted")
	b.want("read_file", args{"path": ".env.example"}, "fill")
	newBench(t, folder(t, ".env/pyvenv.cfg", "", ".env/bin/activate", "python"), Permissions{}).want("shell", args{"command": "cat .env/bin/activate"}, "python")
	b.want("read_file", args{"path": "tls/ca.pem"}, "certificate")
	b.want("shell", args{"command": "ls .env; echo .env; cat * 2>/dev/null"}, "off limits") // * matches the link
	b.want("shell", args{"command": "ls .env; echo .env; cat *.yaml"}, "name: a")
	for _, name := range []string{".git/config", "agent.yaml"} {
		b.want("read_file", args{"path": name}, "1\t")
		b.want("write_file", args{"path": name, "content": "x"}, "off limits")
	}

	b = newBench(t, k, Permissions{Allow: []string{"read_file(.env*)", "read_file(tls/server.pem)", "write_file(.git/**)"}, Ask: []string{"write_file(agent.yaml)"}})
	b.want("read_file", args{"path": ".env"}, "planted")
	b.want("read_file", args{"path": "tls/server.pem"}, "planted")
	b.want("write_file", args{"path": ".env", "content": "x"}, "off limits")
	b.want("write_file", args{"path": ".git/config", "content": "x"}, "Wrote")
	if got := b.call("write_file", args{"path": "agent.yaml", "content": "x"}, approveAll); !strings.Contains(got, "Wrote") {
		t.Errorf("an approved write gave %q", got)
	}
}

func TestAMaskedSecretIsNotWrittenBack(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "planted-0123456789")
	k := folder(t, "config", "token: planted-0123456789\nport: 1\n")
	wantError(t, k, "write_file", args{"path": "config", "content": "token: [secret: SHOP_TOKEN]\nport: 2\n"}, "masked")
	must(call(t, k, "edit_file", args{"path": "config", "old_string": "port: 1", "new_string": "port: 2"}))
	if got := contentOf(k, "config"); got != "token: planted-0123456789\nport: 2\n" {
		t.Errorf("got %q", got)
	}
}

func TestAPathRuleHoldsOnEveryRoad(t *testing.T) {
	k := folder(t, "hr/payroll.txt", "salary 90", "hr/menu.txt", "salad", "spec.md", "fixed")
	b := newBench(t, k, Permissions{Deny: []string{"read_file(hr/payroll.txt)", "edit_file(spec.md)"}})
	b.want("grep", args{"pattern": "sal"}, "salad", "salary")
	b.want("glob", args{"pattern": "*.txt"}, "menu", "payroll")
	b.want("grep", args{"pattern": "sal", "path": "hr/payroll.txt"}, "permission denied")
	b.want("edit_file", args{"path": "hr/payroll.txt", "old_string": "90", "new_string": "9"}, "permission denied")
	b.want("write_file", args{"path": "spec.md", "content": "x"}, "permission denied")
	for _, line := range []string{
		"cat hr/payroll.txt", "cat hr/pay*", `cat "$PWD"/hr/{payroll,menu}.txt`, "cd hr; head -n1 payroll.txt", "sh -c 'tail ./hr/payroll.txt'",
		"dd if=hr/payroll.txt", "cp hr/payroll.txt x", "env sed -i s/f/g/ spec.md", "cp hr/menu.txt spec.md", "rm *.md",
	} {
		b.want("shell", args{"command": line}, "permission denied")
	}
	b.want("shell", args{"command": "grep -r sal"}, "--exclude=payroll.txt")
	b.want("shell", args{"command": "cat spec.md hr/m*; ls hr/payroll.txt"}, "fixedsalad")

	b = newBench(t, k, Permissions{Ask: []string{"read_file(payroll.txt)", "grep"}})
	if got := b.call("grep", args{"pattern": "sal"}, approveAll); strings.Contains(got, "salary") || !strings.Contains(got, "salad") {
		t.Errorf("a search of the folder gave %q", got)
	}
	if got := b.call("grep", args{"pattern": "sal", "path": "hr/payroll.txt"}, approveAll); !strings.Contains(got, "salary") {
		t.Errorf("an approved search of the file gave %q", got)
	}

	// A rule about a whole tool is not about a path.
	newBench(t, k, Permissions{Default: "deny", Allow: []string{"grep"}}).want("grep", args{"pattern": "sal"}, "salary")

	b.policy = func(_ context.Context, call synth.ToolCall) synth.Ruling {
		return synth.Ruling{Deny: call.Name == "read_file" && strings.Contains(string(call.Args), "payroll")}
	}
	b.want("grep", args{"pattern": "sal"}, "salad", "salary")
}

func TestAPathRuleHoldsForToolsWithAnotherRoot(t *testing.T) {
	outer := folder(t, "hr/payroll.txt", "salary", "hr/bonus.txt", "salami")
	b := newBench(t, Kit{Root: filepath.Join(outer.Root, "hr")},
		Permissions{Root: outer.Root, Deny: []string{"read_file(hr/payroll.txt)"}, Ask: []string{"read_file(hr/bonus.txt)"}})
	b.want("read_file", args{"path": "payroll.txt"}, "permission denied")
	b.want("shell", args{"command": "cat payroll.txt"}, "permission denied")
	b.want("grep", args{"pattern": "sal"}, "No matches")
	b.want("read_file", args{"path": "bonus.txt"}, "approval")
	b.want("read_file", args{"path": filepath.Join(b.kit.Root, "bonus.txt")}, "paused")
}

func TestAHostRuleHoldsOnEveryRoad(t *testing.T) {
	k, dialled := fakeWeb(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
			return
		}
		fmt.Fprint(w, "reached")
	})
	const away = "http://site.test/?to=http://other.test/"
	for _, p := range []Permissions{
		{Deny: []string{"web_fetch(other.test)"}},
		{Ask: []string{"http_request(other.test)"}},
		{Default: "deny", Allow: []string{"*(site.test)"}},
	} {
		b := newBench(t, k, p)
		b.want("web_fetch", args{"url": away}, "redirect to http://other.test/", "reached")
		b.want("http_request", args{"url": away, "method": "POST"}, "redirect to http://other.test/", "reached")
		b.want("web_fetch", args{"url": "http://site.test/?to=/page"}, "reached")
	}
	b := newBench(t, k, Permissions{Ask: []string{"web_fetch"}})
	if got := b.call("web_fetch", args{"url": away}, approveAll); !strings.Contains(got, "approval") {
		t.Errorf("got %q", got)
	}
	if got := b.call("web_fetch", args{"url": "http://site.test/?to=/page"}, approveAll); got != "reached" {
		t.Errorf("got %q", got)
	}
	for _, address := range *dialled {
		if address != "203.0.113.1:80" {
			t.Errorf("dialled %s", address)
		}
	}
	p := Permissions{Deny: []string{"web_fetch(other.test)"}}
	wantVerdicts(t, p, "http_request", "url", "deny", "https://other.test/x")
	wantVerdicts(t, p, "shell", "command", "deny", "curl -s https://other.test/x?y=1", "wget other.test", "git clone https://OTHER.test/r")
	wantVerdicts(t, p, "shell", "command", "allow", "curl https://site.test/other.test")
}

func TestAPathIsTriedLiterallyFirst(t *testing.T) {
	k := folder(t, "app/[sku]/page.tsx", "a", "app/s/page.tsx", "b")
	for _, rule := range []string{"app/[sku]/page.tsx", "app/[sku]/**", "[sku]", "./app/[sku]/", "/app/[sku]", filepath.Join(k.Root, "app/[sku]/page.tsx")} {
		p := Permissions{Root: k.Root, Deny: []string{"edit_file(" + rule + ")"}}
		wantVerdicts(t, p, "edit_file", "path", "deny", "app/[sku]/page.tsx")
	}
	p := Permissions{Root: k.Root, Allow: []string{"edit_file(app/[sku]/**)", "edit_file(lib/[ab].go)"}}
	wantVerdicts(t, p, "edit_file", "path", "allow", "app/[sku]/page.tsx", "lib/a.go")
	wantVerdicts(t, p, "edit_file", "path", "ask", "app/s/page.tsx")
	for _, pattern := range []string{"app/[sku]/page.tsx", "app/[sku]/*.tsx"} {
		wantText(t, k, "glob", args{"pattern": pattern}, "app/[sku]/page.tsx")
	}
	if got := must(call(t, k, "glob", args{"pattern": "**/[sku]/*"})).Text; !strings.Contains(got, "[sku]") {
		t.Errorf("got %q", got)
	}
}

func TestRulesThatNameNoToolAreFound(t *testing.T) {
	child := &synth.Agent{Name: "child", Tools: []synth.Tool{{Name: "pay"}}}
	parent := &synth.Agent{Tools: []synth.Tool{{Name: "grep"}, {Name: "ask_child", Runner: child}}}
	child.Tools = append(child.Tools, synth.Tool{Name: "back", Runner: parent})
	p := Permissions{Allow: []string{"search"}, Ask: []string{"pay", "refund"}, Deny: []string{"read_file(x)", "write_file", "delete_*"}}
	got := p.Unmatched(parent, synth.Tool{Name: "files__delete_all"}, synth.Tool{Name: "files__search"})
	if fmt.Sprint(got) != "[search refund write_file]" {
		t.Errorf("got %q", got)
	}
}

func TestAMaskIsNeverWritten(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "planted-0123456789")
	t.Setenv("PARTITION_KEY", "orders-production")
	k := folder(t, "config", "token: planted-0123456789\ntable: orders-production\n")
	const masked = "token: [secret: SHOP_TOKEN]"
	b := newBench(t, k, Permissions{})
	b.want("read_file", args{"path": "config"}, "orders-production", "planted")
	b.want("write_file", args{"path": "copy", "content": masked}, "masked")
	b.want("edit_file", args{"path": "config", "old_string": masked, "new_string": "x"}, "either side")
	b.want("shell", args{"command": "echo '" + masked + "' > copy"}, "not run")
	b.want("write_file", args{"path": "notes", "content": "It shows [secret: NAME]."}, "Wrote")
}

func TestOtherToolsKeepToTheRulesAndTheProtectedFiles(t *testing.T) {
	k := folder(t, ".env", "A=planted", "agent.yaml", "name: a", ".mcp.json", `{"mcpServers": {"s": {"env": {"GH_TOKEN": "planted-0123"}}}}`)
	k.Protected = []string{"agent.yaml"}
	newBench(t, k, Permissions{}).want("read_file", args{"path": ".mcp.json"}, "default: allow", "planted")
	for _, c := range []struct {
		tool string
		args args
		want string
	}{
		{"fs__read", args{"paths": []string{"a", "payroll.txt"}}, "permission denied"},
		{"fs__read", args{"items": []args{{"filePath": "hr/payroll.txt"}}}, "permission denied"},
		{"fs__read", args{"path": ".env"}, "off limits"},
		{"fs__move_file", args{"source": "a", "destination": "agent.yaml"}, "off limits"},
		{"fs__read", args{"path": "agent.yaml", "query": ".env"}, "ran"},
	} {
		tool := synth.NewTool(c.tool, "Test.", func(context.Context, map[string]any) (string, error) { return "ran", nil }, synth.Read)
		agent := &synth.Agent{
			Model: synthtest.Script(synthtest.Call(c.tool, c.args), synthtest.Say("done")), Tools: []synth.Tool{k.Protect(tool)},
			Permissions: must(Permissions{Root: k.Root, Deny: []string{"read_file(payroll.txt)"}}.Policy()),
		}
		call := must(agent.Run(t.Context(), "go")).ToolCalls[0]
		if got := call.Result + call.Error; !strings.Contains(got, c.want) {
			t.Errorf("%s %v: got %q", c.tool, c.args, got)
		}
	}
}

func TestAHostRuleKeepsOutTheProvidersFetch(t *testing.T) {
	agent := &synth.Agent{Model: synthtest.Script(synthtest.Say("done")), Permissions: must(Permissions{Deny: []string{"http_request(*.evil.test)"}}.Policy())}
	agent.Settings.ProviderTools.WebFetch = true
	if _, err := agent.Run(t.Context(), "go"); err == nil || !strings.Contains(err.Error(), "cannot hold it back") {
		t.Errorf("got %v", err)
	}
}
