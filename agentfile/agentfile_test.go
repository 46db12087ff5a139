package agentfile_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
)

func load(t *testing.T, text string, opts ...agentfile.Options) (*agentfile.File, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "support.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := agentfile.Load(t.Context(), path, append(opts, agentfile.Options{})[0])
	if err == nil {
		t.Cleanup(func() { file.Close() })
	}
	return file, err
}

func Example() {
	ctx := context.Background()
	file, err := agentfile.Load(ctx, "testdata/reader.yaml", agentfile.Options{Model: "direct"})
	if err != nil {
		panic(err)
	}
	defer file.Close()
	res, err := synth.Run(ctx, file.Runner, `{"tool": "glob", "input": {"pattern": "reader.*"}}`)
	fmt.Println(res.Text, err)
	// Output: reader.yaml <nil>
}

func TestFilesAsPeopleSaveThemGiveTheSameAgent(t *testing.T) {
	const clean = "model: test\ninstructions: Smile 😀\ntools: [read_file]\nlimits: {max_turns: 7, timeout: 90s}\noutput_schema: {type: object, maximum: 9007199254740993}\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean":     clean,
		"windows":   "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"utf-16":    utf16,
		"framed":    "# Support\n\n---\n" + clean + "\n---\n",
		"spellings": "Model: test\nINSTRUCTIONS: Smile 😀\ntools: Read-File\nlimits:\n  maxTurns: '7'\n  timeout: 1m 30s\noutput-schema: {type: object, maximum: 9007199254740993}\nskills:\n",
		"merged":    strings.Replace(clean, "max_turns: 7,", "<<: {max_turns: 7, timeout: 1s},", 1),
		"json": "{\n\t\"model\": \"test\", \"instructions\": \"Smile \\ud83d\\ude00\",\n\t\"tools\": [\"read_file\"], \"limits\": {\"max_turns\": 7, \"timeout\": \"90s\"},\n" +
			"\t\"output_schema\": {\"type\": \"object\", \"maximum\": 9007199254740993}\n}",
	} {
		file, err := load(t, text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		a := file.Runner.(*synth.Agent)
		if a.Name != "support" || a.Instructions != "Smile 😀" || a.Describe().Tools[0].Name != "read_file" ||
			a.Limits != (synth.Limits{MaxTurns: 7, Timeout: 90 * time.Second}) || string(a.OutputSchema) != `{"type":"object","maximum":9007199254740993}` {
			t.Errorf("%s: got %+v", name, a)
		}
	}
}

func TestTheToolTimeoutBoundsTheShell(t *testing.T) {
	for keys, want := range map[string]string{
		"limits: {tool_timeout: 20ms}":                       "timed out after 20ms",
		"limits: {tool_timeout: 1h}\nshell: {timeout: 30ms}": "timed out after 30ms",
	} {
		file, err := load(t, "model: direct\ntools: [shell]\n"+keys)
		if err != nil {
			t.Fatal(err)
		}
		res, err := synth.Run(t.Context(), file.Runner, `{"tool": "shell", "input": {"command": "sleep 5"}}`)
		if err != nil || !strings.Contains(res.Text, want) {
			t.Errorf("%s: got %q, %v", keys, res.Text, err)
		}
	}
}

func TestFaultsNameTheirLineAndCure(t *testing.T) {
	bomb := "output_schema:\n  a0: &a0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("  a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"":                                      "the file is empty",
		"- a\n":                                 "must be keys with values",
		"just words\n":                          "must be keys with values",
		"model: test\n\tname: x\n":              "line 2: this is not valid YAML",
		"```yaml\nmodel: test\n```\n":           "Remove the lines of ```",
		"name:\u00a0x\nmodel: test\n":           "no-break spaces",
		"{\n// mine\n\"model\": \"test\"}":      "Begin a comment with #",
		"model: test\nlimits:\n  max_turn: 3\n": `line 3: unknown key "max_turn" Did you mean "max_turns"`,
		"model: test\nModel: test\n":            `line 2: the key "Model" is also on line 1`,
		"model: test\n---\nmodel: test\n":       "a second document",
		"limits: {timeout: 30}\n":               "timeout is not a length of time Write it with a unit",
		"limits: {max_turns: 1.5}\n":            "Write a whole number",
		"temperature: 0,5\n":                    "such as 0.5",
		"instructions:\n  Rule: be brief\n":     "instructions must be text",
		"tools:\n  - grep\n  - red_file\n":      `line 3: there is no built-in tool "red_file" Did you mean "read_file"`,
		"tools: [{name: grep, effect: read}]\n": "takes no settings",
		"tools: [{name: a, command: [sh]}]\n":   "has no description",
		"tools: [{name: a, effect: delete}]\n":  "Use one of read, idempotent, write",
		"workdir: nowhere\n":                    "is not a folder",
		"output_schema: {type: 3}\n":            "line 1: output_schema",
		"permissions: {allow: ['shell(ls']}\n":  "shell(ls",
		"instructions_file: gone.md\n":          "gone.md: no such file",
		"output_schema: &a {properties: *a}\n":  "alias",
		bomb:                                    "alias",
		"name: " + strings.Repeat("x", 5<<20):   "larger than 4 MiB",
		"tools: [grep, {name: grep, description: Mine., command: [sh]}]": `two tools are named "grep"`,
	} {
		_, err := load(t, text)
		fault, ok := errors.AsType[*synth.Error](err)
		if !ok || fault.Kind != synth.ErrConfig || fault.Suggestion == "" || !strings.Contains(fault.Message+" "+fault.Suggestion, want) {
			t.Errorf("%.60q: want %s, got %+v", text, want, synth.AsError(err))
		}
	}
}

func TestAFileLoadsWithoutWhatARunNeeds(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "")
	for text, want := range map[string]string{
		"model: claude-sonnet-5-5\n":                                         "ANTHROPIC_API_KEY",
		"model: gpt-5\napi_key_env: sk-pasted-by-mistake\n":                  "api_key_env",
		"model: x\nbase_url: ${NOT_SET_ANYWHERE}\n":                          "NOT_SET_ANYWHERE",
		"model: test\ntools: [{name: a, description: A., command: 'ls -l'}]": "as a list",
	} {
		file, err := load(t, text)
		if err != nil {
			t.Fatal(err)
		}
		fault := synth.AsError(file.Ready())
		if fault == nil || !strings.Contains(fault.Message+fault.Suggestion, want) || strings.Contains(fault.Message, "sk-pasted") {
			t.Errorf("%q: want %s, got %+v", text, want, fault)
		}
	}
}

func TestAnotherProvidersModelDoesNotInheritTheAddress(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "dummy")
	for model, inherits := range map[string]bool{"openai-chat/other": true, "other": true, "claude-sonnet-5-5": false, "anthropic/x": false, "test": false} {
		file, err := load(t, "model: openai-chat/mine\nbase_url: ${NOT_SET_ANYWHERE}\n", agentfile.Options{Model: model})
		if err != nil || (file.Ready() != nil && strings.Contains(file.Ready().Error(), "NOT_SET")) != inherits {
			t.Errorf("%s: %v, %v", model, err, file.Ready())
		}
	}
}
