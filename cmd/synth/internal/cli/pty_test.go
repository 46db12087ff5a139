//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// patience covers the build of a Go target on a busy machine.
const patience = 2 * time.Minute

// A person sits at synth in a pseudo-terminal of 80 by 24.
type person struct {
	testing.TB
	terminal *os.File
	cmd      *exec.Cmd
	ended    chan struct{}

	mu  sync.Mutex
	raw []byte
	// seen is how much of the text has been matched.
	seen int
}

func sit(t testing.TB, cmd *exec.Cmd) *person {
	t.Helper()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	p := &person{TB: t, terminal: terminal, cmd: cmd, ended: make(chan struct{})}
	go func() {
		defer close(p.ended)
		for buffer := make([]byte, 4096); ; {
			n, err := terminal.Read(buffer)
			p.mu.Lock()
			p.raw = append(p.raw, buffer[:n]...)
			p.mu.Unlock()
			if err != nil {
				break
			}
		}
		_ = cmd.Wait()
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		terminal.Close()
		<-p.ended
	})
	return p
}

func (p *person) received() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.raw)
}

// squeeze drops white space, which a renderer may write as movements of the cursor.
func squeeze(text string) string { return strings.Join(strings.Fields(ansi.Strip(text)), "") }

// sees waits for each text in turn.
func (p *person) sees(texts ...string) *person {
	p.Helper()
	for deadline := time.Now().Add(patience); len(texts) > 0; {
		over := time.Now().After(deadline)
		select {
		case <-p.ended:
			over = true
		default:
		}
		shown, want := squeeze(p.received()), squeeze(texts[0])
		if i := strings.Index(shown[min(p.seen, len(shown)):], want); i >= 0 {
			p.seen, texts = p.seen+i+len(want), texts[1:]
		} else if time.Sleep(5 * time.Millisecond); over {
			p.Fatalf("%q did not appear in:\n%s", texts[0], ansi.Strip(p.received()))
		}
	}
	return p
}

func (p *person) types(keys string) *person {
	p.Helper()
	if _, err := p.terminal.WriteString(keys); err != nil {
		p.Fatal(err)
	}
	return p
}

// answers takes pairs of a question and the keys to press before Enter.
func (p *person) answers(pairs ...string) *person {
	p.Helper()
	for ; len(pairs) > 0; pairs = pairs[2:] {
		p.sees("┃ " + pairs[0]).types(pairs[1] + "\r")
	}
	return p
}

func (p *person) exits(status int) {
	p.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.Fatalf("it did not end:\n%s", ansi.Strip(p.received()))
	}
	if got := p.cmd.ProcessState.ExitCode(); got != status {
		p.Fatalf("exit status %d, want %d:\n%s", got, status, ansi.Strip(p.received()))
	}
}

const down = "\x1b[B"

func TestEnterThroughoutGivesAnAgentInDev(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "Travel Planner")
	save(t, filepath.Join(dir, "README.md"), "mine")
	p := sit(t, command(t, dir, "synth", "init")).sees("Synth")
	for _, question := range []string{
		"One agent", "Agent file", "Name", "Description", "Provider", "Model", "Instructions", "Anything more", "Add evals", "Deployment", "Create it", "Open it in",
	} {
		p.answers(question, "")
	}
	p.sees("Set ANTHROPIC_API_KEY", "It loads again")
	save(t, filepath.Join(dir, ".env"), "ANTHROPIC_API_KEY=not-a-key\n")
	p.sees("Reloaded travel_planner").types("\x04").exits(0)
	holds(t, filepath.Join(dir, "agent.yaml"), "name: travel_planner", "model: anthropic/claude-")
	holds(t, filepath.Join(dir, "README.md"), "mine")
}

func TestTheWizardMakesSeveralAgents(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	p := sit(t, command(t, dir, "synth", "init", "--format", "yaml", "--name", "trip", "--description", "Plans trips.", "--deploy", "none", "--evals"))
	p.answers("One agent", down, "Agents", "Solo").sees("one agent is not several").types("\x15Travel Planner, Booker\r")
	p.answers("How do they", down+down+down, "Pause after", "", "Models and tools", down,
		"Travel Planner: Description", "Plans.", "Travel Planner: Instructions", "Plan well.", "Travel Planner: Provider", down, "Travel Planner: Model", "gpt-x",
		"Travel Planner: Anything more", " "+down+down+" ", "Travel Planner: Which tools", " ", "Travel Planner: Which MCP", "", "Another MCP", "")
	p.answers("Booker: Description", "", "Booker: Instructions", "", "Booker: Provider", "", "Booker: Model", "", "Booker: Anything more", "")
	p.sees("travel_planner > booker").answers("Create it", "", "Open it in", down+down).exits(0)
	holds(t, filepath.Join(dir, "agent.yaml"), "pause_after: [travel_planner]")
	holds(t, filepath.Join(dir, "travel_planner.yaml"), "openai/gpt-x", "Plan well.", "- read_file")
	holds(t, filepath.Join(dir, "booker.yaml"), "anthropic/")
}

func TestLeavingTheWizardWritesNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sit(t, command(t, dir, "synth", "init")).answers("One agent", "").sees("┃ Agent file").types("\x03").exits(130)
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		t.Errorf("it wrote %v", entries)
	}
}

func TestDev(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const agent = `
model: test
permissions: {ask: [edit_file]}
tools:
  - edit_file
  - {name: loud, description: "\e[8mPrints.", command: [printf, '\033]0;owned\007\033[2J&#27;[8m']}
  - {name: slow, description: Waits., command: [sleep, 600], effect: read}
`
	save(t, filepath.Join(dir, "first.yaml"), "model: test")
	save(t, filepath.Join(dir, "second.yaml"), agent)
	save(t, filepath.Join(dir, "note.txt"), "old\n")
	p := sit(t, command(t, dir, "synth", "dev")).answers("Which agent", down).sees("Chatting with second", "0 tokens")
	p.types("- **one**\r").sees("• one")

	p.types(`{"tool":"edit_file","input":{"path":"note.txt","old_string":"old","new_string":"new"}}`+"\r").sees("-old", "+new", "Allow it?")
	p.types("later\r").sees("The run is paused")
	p.types("/resume\r").sees("+new", "Allow it?").types("y\r").sees("← edit_file", "+new")
	holds(t, filepath.Join(dir, "note.txt"), "new")

	p.types(`{"tool":"loud","input":{}}`+"\r").sees("← loud", "␛]0;owned␇␛[2J&#27;[8m").types("/tools\r").sees("[8mPrints.")
	if raw := p.received(); strings.Contains(raw, "\x1b]0;owned") || strings.Contains(raw, "\x1b[8m") {
		t.Error("a tool or the model drove the terminal")
	}

	save(t, filepath.Join(dir, "second.yaml"), agent+"modle: x")
	p.sees("unknown key", "still in use").types("*two*\r").sees("> *two*", "two")
	save(t, filepath.Join(dir, "second.yaml"), agent+"name: third")
	p.sees("Reloaded third").types("/export all.md\r").sees("Wrote all.md")
	holds(t, filepath.Join(dir, "all.md"), "**one**", "*two*")
	p.types("\x1b[A\r").sees("file exists")
	p.types("/fork 1\r").sees("Forked after turn 1").types("/tr\t\r").sees("turn-1/model").types("/cost\r").sees("In all")
	p.types(`{"tool":"slow","input":{}}` + "\r").sees("→ slow").types("\x03").sees("Interrupted")
	p.types("/clear\r").sees("new conversation").types("/quit\r").exits(0)
	holds(t, filepath.Join(dir, ".synth/history"), `"*two*"`)
}

func TestTheShellRunsCommandsAndCanBeQuiet(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, filepath.Join(dir, "agent.yaml"), "model: test # why\n")
	cmd := command(t, dir, "synth")
	cmd.Env = append(cmd.Env, "NO_COLOR=1", "SYNTH_NO_BANNER=1")
	p := sit(t, cmd).sees("synth>").types("ru\t . 'two words'\r").sees("tokens", "synth>").types("nonsense\r").sees("unknown command", "synth>")
	if raw := p.received(); strings.Contains(raw, "\x1b[0m") || strings.Contains(raw, "∿") {
		t.Errorf("there is colour or a banner in %q", raw)
	}
	p.types("edit agent agent.yaml\r").answers("Instructions", "Be kind.", "Model", "", "Tools", " ", "MCP servers", "", "Another MCP", "")
	p.sees("+instructions: Be kind.").answers("Write it", "").sees("Wrote", "synth>").types("exit\r").exits(0)
	holds(t, filepath.Join(dir, "agent.yaml"), "# why", "Be kind.", "read_file")
}

// goChat opens dev on a new Go project, and returns a way to save it with another tool result.
func goChat(t testing.TB, synth string) (*person, func(result string)) {
	dir := t.TempDir()
	succeed(t, command(t, dir, synth, "init", "-y", "--name", "shop", "--format", "go", "--new-tools", "look"))
	path := filepath.Join(dir, "look_tool.go")
	source := holds(t, path, `"look was called with "`)
	p := sit(t, command(t, dir, synth, "dev", "--model", "test")).sees("Chatting with shop")
	return p, func(result string) { save(t, path, strings.Replace(source, `"look was called with "`, result, 1)) }
}

const callLook = `{"tool":"look","input":{"query":"!"}}` + "\r"

func TestDevReloadsGoAndOutlivesACompileError(t *testing.T) {
	t.Parallel()
	p, change := goChat(t, "synth")
	p.types(callLook).sees("look was called with !")
	change("nonsense")
	p.sees("undefined: nonsense", "still in use").types(callLook).sees("look was called with !")
	change(`"mended"`)
	p.sees("Reloaded shop").types(callLook).sees("mended!").types("/fork\r").sees("Forked after turn 3").types("/quit\r").exits(0)
}

func TestASecondCtrlCInDevCutsAnOpenWrite(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save(t, filepath.Join(dir, "agent.yaml"), "model: test\ntools: [{name: slow, description: Wait., command: [sh, -c, 'touch started; sleep 60']}]")
	p := sit(t, command(t, dir, "synth", "dev", "agent.yaml")).sees("Chatting").types(`{"tool":"slow"}` + "\r")
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(dir, "started")); err == nil {
			break
		}
	}
	p.types("\x03").sees("gets up to 10 s").types("\x03").exits(130)
}
