package tools

import (
	"testing"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
)

// Any rule is either refused or usable, and denying a rule beats allowing it.
func FuzzPermissionRule(f *testing.F) {
	f.Add("shell(git status*)", "git status && echo $(id) > out")
	f.Add("edit_file(docs/**/[a-z]*.md)", "docs/../docs/a.md")
	f.Add("web_fetch(https://*.example.com:8443/a*)", "https://user@www.example.com:8443/a?b")
	f.Fuzz(func(t *testing.T, rule, argument string) {
		allowed, err := Permissions{Default: "ask", Allow: []string{rule}}.Policy()
		if err != nil {
			return
		}
		both, err := Permissions{Default: "ask", Allow: []string{rule}, Deny: []string{rule}}.Policy()
		if err != nil {
			t.Fatal(err)
		}
		for tool, field := range map[string]string{"shell": "command", "edit_file": "path", "web_fetch": "url"} {
			call := synth.ToolCall{Name: tool, Args: strictjson.Must(map[string]string{field: argument})}
			if allowed(t.Context(), call) == (synth.Ruling{}) && !both(t.Context(), call).Deny {
				t.Fatalf("the rule allows %s%s, but does not deny it", tool, call.Args)
			}
		}
	})
}

// No text around a command gets it past a list that does not allow it.
func FuzzShellLine(f *testing.F) {
	f.Add("echo a")
	f.Add(`echo "$(echo 'b')" | echo <<<c`)
	policy, err := Permissions{Default: "ask", Allow: []string{"shell(echo *)"}}.Policy()
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, line string) {
		// The blank line ends a continued one, and a line that leaves a quote open cannot be read.
		call := synth.ToolCall{Name: "shell", Args: strictjson.Must(map[string]string{"command": line + "\n\nforbidden now"})}
		if policy(t.Context(), call) == (synth.Ruling{}) {
			t.Fatalf("%s is allowed", call.Args)
		}
	})
}
