//go:build unix

package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/synth/synth/memory"
)

// project returns a folder with an agent file for the test model.
func project(t *testing.T, agent string) string {
	t.Parallel()
	dir := t.TempDir()
	save(t, filepath.Join(dir, "agent.yaml"), "model: test\n"+agent)
	return dir
}

func chatIn(t *testing.T, dir string, args ...string) *person {
	t.Helper()
	return sit(t, command(t, dir, "synth", append([]string{"dev"}, args...)...)).sees("Chatting with")
}

func call(tool, input string) string { return fmt.Sprintf(`{"tool":%q,"input":%s}`, tool, input) }

func (p *person) says(line string) *person { return p.types(line + "\r") }

func (p *person) quits() { p.says("/quit").exits(0) }

func storedThread(t *testing.T, dir, id string) (thread memory.Thread) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, command(t, dir, "synth", "threads", "export", id))), &thread); err != nil {
		t.Fatal(err)
	}
	return thread
}

func missing(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); err == nil {
		t.Errorf("%s exists", path)
	}
}

const (
	askingShell = "tools: [shell]\npermissions: {ask: [shell]}\n"
	// gated has a write that lasts until the file `open` exists, and a read that does not end.
	gated = `tools:
  - {name: gate, description: Waits., command: [sh, -c, 'echo waiting for $((6*7)) >&2; until rm open; do sleep 0.02; done 2>/dev/null; echo through']}
  - {name: slow, description: Waits., command: [sleep, 600], effect: read}
`
)

func TestMessagesToARunThatWorks(t *testing.T) {
	dir := project(t, gated)
	p := chatIn(t, dir, "--thread", "t").says(call("gate", "{}")).sees("waiting for 42")
	p.says("/steer steered").sees("reads it before its next turn").says("/queue queued").sees("when this run is over").says("held").sees("1 to send next")
	save(t, filepath.Join(dir, "open"), "")
	p.sees("← gate", "steered", "queued", "> held", "held")
	p.says(call("slow", "{}")).sees("→ slow").says("/interrupt instead").sees("The run was cancelled", "instead").quits()

	var said []string
	for _, m := range storedThread(t, dir, "t").Messages {
		if text := m.Text(); text != "" && text[0] != '{' && m.Role != "context" {
			said = append(said, string(m.Role[0])+":"+text)
		}
	}
	if got, want := strings.Join(said, " "), "u:steered a:steered u:queued a:queued u:held a:held u:instead a:instead"; got != want {
		t.Errorf("the thread is %q, want %q", got, want)
	}
}

func TestMessagesWhileAnApprovalWaits(t *testing.T) {
	dir := project(t, askingShell)
	p := chatIn(t, dir).says(call("shell", `{"command":"touch first"}`)).sees("Allow it?")
	p.says("/steer any news").sees("Stored", "any news", "Approval:", "Allow it?").says("l").sees("The run is paused")
	p.says("and now").sees("> and now", "and now", "Approval:", "Allow it?").says("/queue afterwards").sees("Stored", "Allow it?")
	p.says("y").sees("← shell", "afterwards")
	holds(t, filepath.Join(dir, "first"))
	p.says(call("shell", `{"command":"touch second"}`)).sees("Approval:", "Allow it?").says("/interrupt forget it").sees("Stored", "forget it")
	p.says("/resume").sees("no run to go on with").quits()
	missing(t, filepath.Join(dir, "second"))
}

func TestMessagesReachAGoTarget(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	succeed(t, command(t, dir, "synth", "init", "-y", "--name", "shop", "--format", "go", "--tools", "shell"))
	p := chatIn(t, dir, "--model", "test").says(call("shell", `{"command":"echo $((6*7))nd; until rm open; do sleep 0.02; done 2>/dev/null"}`))
	p.sees("Allow it?").says("/steer any news").sees("Stored", "any news", "Approval:", "Allow it?").says("y").sees("42nd")
	p.says("/interrupt instead").sees("Stored")
	save(t, filepath.Join(dir, "open"), "")
	p.sees("The run was cancelled", "instead").quits()
}

func TestApprovalsCanBeEditedRefusedAndGivenForGood(t *testing.T) {
	dir := project(t, "tools: [shell, write_file]\npermissions: {ask: [shell, write_file], deny: ['shell(rm *)']}\n")
	const erase = "\x15"
	touch := call("shell", `{"command":"echo >>first"}`)
	p := chatIn(t, dir).says(touch).sees("Allow it?").says("no, it is too late").sees("✗ shell", "it is too late")
	p.says(touch).sees("Approval:", "Allow it?").says("e").sees("as JSON", ">>first").says(erase+`{"command":7}`).sees("the edited arguments", "Allow it?")
	p.says("e").sees("as JSON").says(erase + `{"command":"touch edited"}`).sees("← shell")
	p.says(touch).sees("Approval:", "Allow it?").says("e").sees("as JSON").says(erase + `{"command":"rm edited"}`).sees("permission denied")
	holds(t, filepath.Join(dir, "edited"))
	missing(t, filepath.Join(dir, "first"))

	p.says(touch).sees("Approval:", "[a]lways for this command").says("a").sees("← shell").says(touch).sees("← shell")
	holds(t, filepath.Join(dir, "first"), "\n\n")
	p.says(call("shell", `{"command":"touch other"}`)).sees("Approval:", "Allow it?").says("n").sees("✗ shell")
	p.says(call("write_file", `{"path":"a","content":"1"}`)).sees("[a]lways for write_file").says("always").sees("← write_file")
	p.says(call("write_file", `{"path":"b","content":"2"}`)).sees("← write_file")
	p.says("/clear").sees("new conversation").says(touch).sees("Approval:", "Allow it?").says("l").sees("paused").quits()
}

func TestAnApprovalShowsTheChangeToTheFileOnDisk(t *testing.T) {
	dir := project(t, "workdir: src\ntools: [write_file, edit_file]\npermissions: {default: ask}\n")
	path := filepath.Join(dir, "src", "a.txt")
	save(t, path, strings.Repeat("same\n", 20)+"x one\n"+strings.Repeat("same\n", 20)+"x two\n")
	p := chatIn(t, dir).says(call("edit_file", `{"path":"a.txt","old_string":"x ","new_string":"y ","replace_all":true}`))
	p.sees("@@ -18,7 +18,7 @@", "-x one", "+y one", "@@ -39,4", "-x two", "+y two", "Allow it?").says("l").sees("paused")
	save(t, path, "x three\nlast\n")
	p.says("/resume").sees("-x three", "+y three", "Allow it?").says("n").sees("✗ edit_file").quits()

	p = sit(t, command(t, dir, "synth", "run", ".", call("write_file", `{"path":"a.txt","content":"only\n"}`)))
	p.sees("-x three", "-last", "+only", "Allow it?").says("y").exits(0)
}

func TestRulesThatAreSavedWhileAnApprovalWaitsApply(t *testing.T) {
	dir := project(t, askingShell)
	p := chatIn(t, dir).says(call("shell", `{"command":"touch ran"}`)).sees("Allow it?")
	save(t, filepath.Join(dir, "agent.yaml"), "model: test\ntools: [shell]\npermissions: {deny: [shell}\n")
	p.says("y").sees("Your answer was not sent").says("/resume").sees("Approval:", "Allow it?")
	save(t, filepath.Join(dir, "agent.yaml"), "model: test\ntools: [shell]\npermissions: {deny: [shell]}\n")
	p.says("y").sees("Reloaded", "permission denied").quits()

	save(t, filepath.Join(dir, "agent.yaml"), "model: test\n"+askingShell)
	p = sit(t, command(t, dir, "synth", "run", ".", call("shell", `{"command":"touch ran"}`))).sees("Allow it?")
	save(t, filepath.Join(dir, "agent.yaml"), "model: test\ntools: [shell]\npermissions: {deny: [shell]}\n")
	p.says("y").sees("permission denied").exits(0)
	missing(t, filepath.Join(dir, "ran"))
}

func TestAPausedRunBelongsToItsThread(t *testing.T) {
	dir := project(t, askingShell)
	p := chatIn(t, dir).says("about tea").sees("> about tea", "about tea").says("/clear").sees("new conversation")
	p.says(call("shell", `{"command":"touch ran"}`)).sees("Allow it?").says("l").sees("The run is paused")
	p.says("/clear").sees("new conversation").says("/resume").sees("no run to go on with").quits()
	missing(t, filepath.Join(dir, "ran"))

	p = chatIn(t, dir, "--continue").sees("Its last run is paused").says("/resume").sees("Allow it?").says("y").sees("← shell")
	holds(t, filepath.Join(dir, "ran"))
	p.says("/threads").sees(" 2 ", "about tea", "goes on with one").says("/threads 2").sees("2 earlier messages", "> about tea", "% of").quits()
}

func TestEscReturnsWaitingMessagesToTheInput(t *testing.T) {
	dir := project(t, gated)
	p := chatIn(t, dir, "--thread", "t").says(call("slow", "{}")).sees("→ slow").says("half").sees("1 to send next")
	p.types("\x1b").sees("Interrupted").says(" and the rest").sees("> half and the rest", "half and the rest").quits()
	for _, m := range storedThread(t, dir, "t").Messages {
		if m.Text() == "half" {
			t.Error("Esc sent the message")
		}
	}
}

func TestPastesAndMentionsArriveWhole(t *testing.T) {
	dir := project(t, "")
	save(t, filepath.Join(dir, "notes.txt"), "the notes")
	paste := func(text string) string { return "\x1b[200~" + text + "\x1b[201~" }
	p := chatIn(t, dir, "--thread", "t").says(paste("\tif a {\r\n\t\tb @notes.txt\r\n}\r\n\r\n"+strings.Repeat("x\r", 12000)+"end")).sees("12005 lines]", "x end")
	p.says("Read @no\tand ask @alice.").sees("Attached notes.txt", "Read @notes.txt").quits()
	messages := storedThread(t, dir, "t").Messages
	if got := messages[0].Text(); got != "\tif a {\n\t\tb @notes.txt\n}\n\n"+strings.Repeat("x\n", 12000)+"end" || len(messages[0].Parts) != 1 {
		t.Errorf("the paste arrived in %d parts, with %d bytes: %.60q", len(messages[0].Parts), len(got), got)
	}
	if parts := messages[2].Parts; len(parts) != 2 || string(parts[0].Data)+string(parts[1].Data) != "the notes" {
		t.Errorf("the mention arrived as %+v", parts)
	}
}

func TestUndoTakesBackATurnAtATime(t *testing.T) {
	dir := project(t, "tools: [write_file]\npermissions: {default: allow}\n")
	p := chatIn(t, dir, "--thread", "t")
	for _, content := range []string{"one", "two"} {
		p.says(call("write_file", `{"path":"a","content":"`+content+`"}`)).sees("← write_file", "Wrote")
	}
	p.says("/undo").sees("None of its writes is left")
	holds(t, filepath.Join(dir, "a"), "one")
	p.says("/undo").sees("None of its writes is left").says("/undo").sees("no run for that").says("next").sees("> next", "next").quits()
	missing(t, filepath.Join(dir, "a"))
	if thread := storedThread(t, dir, "t"); strings.Count(thread.Markdown(), "The user has undone") != 2 {
		t.Errorf("the agent is not told:\n%s", thread.Markdown())
	}
}

func TestCompactTheGaugeAndAnotherModel(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var requests []string
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body json.RawMessage
		_ = json.NewDecoder(r.Body).Decode(&body)
		mu.Lock()
		defer mu.Unlock()
		requests = append(requests, string(body))
		fmt.Fprintf(w, `{"choices":[{"message":{"content":"reply-%d"},"finish_reason":"stop"}],"usage":{"prompt_tokens":24000,"completion_tokens":1000}}`, len(requests))
	}))
	defer model.Close()
	dir := t.TempDir()
	save(t, filepath.Join(dir, "agent.yaml"), "model: openai-chat/mock\nstream: false\ncontext: {max_tokens: 100000}\nbase_url: "+model.URL)
	p := chatIn(t, dir).says("/compact").sees("has no messages").says("opening").sees("context 25% of 100k").says("a detail").sees("reply-2")
	p.says("/compact").sees("replaced by a summary").says("third").sees("(compaction)", "reply-4").says("fourth").sees("reply-5")
	p.says("/model test").sees("The model is test").says("echoed").sees("> echoed", "echoed")
	p.says("/model default").sees("The model is", "mock").quits()
	mu.Lock()
	defer mu.Unlock()
	if len(requests) != 5 || !strings.Contains(requests[2], "a detail") {
		t.Fatalf("the requests are %q", requests)
	}
	for _, request := range requests[3:] {
		if strings.Contains(request, "a detail") || !strings.Contains(request, "reply-3") || !strings.Contains(request, "third") {
			t.Errorf("after the summary it sent %s", request)
		}
	}
}

func TestAModelThatDoesNotLoadIsNotUsed(t *testing.T) {
	chatIn(t, project(t, "")).says("/model nonsense/x").sees("Error").says("/model").sees("The model is test").quits()
}

func TestCtrlCInTheShellEmptiesTheLine(t *testing.T) {
	p := sit(t, command(t, project(t, ""), "synth")).sees("synth>").types("half typed").sees("half typed")
	p.types("\x1b[D\x03").says("run . hello").sees("tokens", "synth>").says("exit").exits(0)
}
