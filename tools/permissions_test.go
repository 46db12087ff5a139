package tools

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/synth/synth"
)

// wantVerdicts only asks the policy: nothing runs.
func wantVerdicts(t *testing.T, p Permissions, tool, key, want string, values ...string) {
	t.Helper()
	policy := must(p.Policy())
	for _, value := range values {
		ruling := policy(t.Context(), synth.ToolCall{Name: tool, Args: must(json.Marshal(args{key: value}))})
		got := "allow"
		if ruling.Deny {
			got = "deny"
		} else if ruling.Ask {
			got = "ask"
		}
		if got != want || got != "allow" && ruling.Reason == "" {
			t.Errorf("%s %q: got %s (%s), want %s", tool, value, got, ruling.Reason, want)
		}
	}
}

func TestACommandIsNotAllowedForStartingWithAnAllowedWord(t *testing.T) {
	for _, rule := range []string{"shell(ls)", "shell(ls*)", "shell(ls *)"} {
		p := Permissions{Allow: []string{rule}}
		wantVerdicts(t, p, "shell", "command", "allow", "ls", `ls "a;b"`, "ls && ls", "ls -l *.go 2>&1 >/dev/null", `'l's $HOME`, "ls $(ls) # touch m")
		wantVerdicts(t, p, "shell", "command", "ask",
			"ls && touch m", "ls; touch m", "ls | touch m", "ls\ntouch m", "ls & touch m", "ls $(touch m)", "ls `touch m`", `ls "${x:-$(touch m)}"`,
			"ls <(touch m)", "ls > m", "ls >> m", "ls &> m", "ls >& m", "> m", "{ ls; } > m", "ls < m", "ls <<E\n$(touch m)\nE", "lsblk", "./ls", "ls$x",
			"PATH=. ls", "for PATH in .; do ls; done", "export PATH=.; ls", "ls() { touch m; }; ls", "ls ${PATH:=.}", "ls $((x))", "ls ${x@P}",
			"ls &>/dev/null touch m", "ls \r# ; touch m", `ls "unclosed`, "")
	}
}

func TestADeniedCommandIsFoundWhereverItHides(t *testing.T) {
	p := Permissions{Deny: []string{"shell(rm)", "shell(git push*)", "write_file(.env)"}}
	wantVerdicts(t, p, "shell", "command", "deny", "rm x", "ls; rm x", `\rm x`, `"r"m x`, "/bin/rm x", "A=b rm x", "env A=b rm x", "ls | xargs -n1 rm",
		"find . -exec rm {} +", "bash -c 'rm x'", `sudo sh -ec "ls && rm x"`, "eval rm x", "if true; then git  'push' -f; fi", "echo x > sub/../.env")
	wantVerdicts(t, p, "shell", "command", "ask", "$cmd x", "r? x", "{rm,x}", "git $verb", "echo rm x | sh", `eval "$x"`, "echo x > $file", "if")
	wantVerdicts(t, p, "shell", "command", "allow", "rmdir x", "echo rm", "git status $x", "bash build.sh", "echo x > out", "[ -f x ]", "A=$B go test")
}

func TestDenyWinsThenTheMostSpecificRuleAndATieAsks(t *testing.T) {
	p := Permissions{
		Default: "deny",
		Deny:    []string{"delete_*"},
		Ask:     []string{"shell", "get_*", "tie", "shell(git status --porcelain)"},
		Allow:   []string{"delete_draft", "shell(git status*)", "shell(> out/*)", "get_order", "tie", `refund(*"currency":"EUR"*)`},
	}
	for tool, want := range map[string]string{"delete_draft": "deny", "DELETE_all": "deny", "get_order": "allow", "get_user": "ask", "tie": "ask", "other": "deny"} {
		wantVerdicts(t, p, tool, "id", want, "1")
	}
	wantVerdicts(t, p, "shell", "command", "allow", "git status", "git status -s > out/s")
	wantVerdicts(t, p, "shell", "command", "ask", "git push", "git status --porcelain", "git status > out/../s", "git status > out/$x")
	wantVerdicts(t, p, "refund", "currency", "allow", "EUR")
	wantVerdicts(t, p, "refund", "currency", "deny", "USD")
}

func TestRestrictionsMatchAServersToolByItsOwnName(t *testing.T) {
	p := Permissions{Deny: []string{"delete_*"}, Ask: []string{"refund"}, Allow: []string{"files__*"}}
	for tool, want := range map[string]string{"files__delete_all": "deny", "shop__refund": "ask", "files__undelete_all": "allow"} {
		wantVerdicts(t, p, tool, "id", want, "1")
	}
	p = Permissions{Default: "deny", Ask: []string{"refund"}, Allow: []string{"search"}}
	wantVerdicts(t, p, "shop__search", "id", "deny", "1")
	wantVerdicts(t, p, "shop__refund", "id", "deny", "1")
}

func TestPathRulesHoldUnderEverySpelling(t *testing.T) {
	k := folder(t, ".env", "", "docs/a.md", "", "main.go", "")
	check(t, os.Symlink("../.env", filepath.Join(k.Root, "docs/env")))
	check(t, os.Symlink("../main.go", filepath.Join(k.Root, "docs/main")))
	p := Permissions{Root: k.Root, Default: "ask", Deny: []string{"*_file(.env)"}, Allow: []string{"edit_file(docs/**)"}}
	wantVerdicts(t, p, "edit_file", "path", "deny", ".env", "./.env", "docs/../.env", "a/.ENV", "docs/env", filepath.Join(k.Root, ".env"))
	wantVerdicts(t, p, "edit_file", "Path", "deny", ".env")
	wantVerdicts(t, p, "edit_file", "path", "ask", "main.go", "docs/../main.go", "docs/main", "docs2/a")
	wantVerdicts(t, p, "edit_file", "path", "allow", "docs/a.md", "docs/new/b.md", filepath.Join(k.Root, "docs/a.md"))
}

func TestAddressRulesKeepHostAndPathApart(t *testing.T) {
	p := Permissions{Default: "deny", Allow: []string{"web_fetch(*.example.test)", "web_fetch(https://docs.test/api/*)"}}
	wantVerdicts(t, p, "web_fetch", "url", "allow", "https://A.example.test", "https://a.example.test/x?y", "https://docs.test/api/v1")
	wantVerdicts(t, p, "web_fetch", "url", "deny", "https://other.test/a.example.test/", "https://a.example.test@other.test/",
		"https://a.example.test.other.test/", "https://docs.test/api/../admin", "http://docs.test/api/v1")
}

func TestBadPermissionsAreRefused(t *testing.T) {
	for _, p := range []Permissions{{Default: "maybe"}, {Deny: []string{"shell(rm"}}, {Ask: []string{""}}, {Allow: []string{"git status"}}, {Deny: []string{"shell()"}}} {
		if _, err := p.Policy(); !errors.Is(err, synth.ErrConfig) {
			t.Errorf("%+v: got %v", p, err)
		}
	}
}

func TestAHugeLineAsks(t *testing.T) {
	wantVerdicts(t, Permissions{}, "shell", "command", "ask", strings.Repeat("(", 300_000), strings.Repeat("$(", 100_000))
}
