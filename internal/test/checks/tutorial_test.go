package checks

import (
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/synth/synth/internal/proc"
	"github.com/synth/synth/internal/test/testenv"
)

// A tutorial is a page's code blocks as one shell script. A console block is a session, a diff adds
// to agent.go, an sh block is only shown, and any other is the file that its first line names.
type tutorial struct {
	script  strings.Builder
	files   map[string]string
	session []string // a command, then what it prints
}

const (
	tutorialPage = "docs/tutorial.md"
	endOfCommand = "[end of command]\n"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```")
	duration  = regexp.MustCompile(`\b[\d.]+m?s\b`)
	logLine   = regexp.MustCompile(`(?m)^[\d/]+ [\d:]+ (INFO|WARN) .*\n`)
)

func (p *tutorial) write(name, text string) {
	p.files[name] = text
	fmt.Fprintf(&p.script, "mkdir -p %s\ncat >%s <<'END'\n%sEND\n", path.Dir(name), name, text)
}

func (p *tutorial) add(t *testing.T, language, text string) {
	switch language {
	case "console":
		for _, command := range strings.Split("\n"+strings.TrimSuffix(text, "\n"), "\n$ ")[1:] {
			line, _, _ := strings.Cut(command, "\n")
			p.session = append(p.session, command)
			fmt.Fprintf(&p.script, "%s\nprintf '%s'\n", line, endOfCommand)
		}
	case "sh":
	case "diff":
		var before, after string
		for line := range strings.Lines(text) {
			if after += line[1:]; line[0] != '+' {
				before += line[1:]
			}
		}
		if strings.Count(p.files["agent.go"], before) != 1 {
			t.Fatalf("this has no one place in agent.go:\n%s", text)
		}
		p.write("agent.go", strings.Replace(p.files["agent.go"], before, after, 1))
	default:
		p.write(strings.Fields(text)[1], text)
	}
}

func readTutorial(t *testing.T, page, address string) *tutorial {
	p := &tutorial{files: map[string]string{}}
	for _, block := range codeBlock.FindAllStringSubmatch(read(t, page), -1) {
		p.add(t, block[1], strings.ReplaceAll(block[2], "127.0.0.1:8080", address))
	}
	return p
}

var followTutorial = flag.Bool("tutorial", false, "run every command of the tutorial, which links seven programs")

func TestTheTutorialWorksAsWritten(t *testing.T) {
	if !*followTutorial {
		t.Skip("needs -tutorial; without it the code is only compiled")
	}
	bin, engine := t.TempDir(), testenv.Program(t, "bwrap")
	run(t, testenv.Root(t), []string{"GOBIN=" + bin}, "go", "install", "./cmd/synth")
	p := readTutorial(t, filepath.Join(testenv.Root(t), tutorialPage), freeAddress(t))
	p.follow(t, t.TempDir(), "SYNTH_SOURCE="+testenv.Root(t), "PATH="+bin+":"+os.Getenv("PATH")+":"+filepath.Dir(engine))
}

func freeAddress(t *testing.T) string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer free.Close()
	return free.Addr().String()
}

// follow runs the script in dir, and compares what each command prints with the page.
func (p *tutorial) follow(t *testing.T, dir string, environment ...string) {
	var output strings.Builder
	cmd := exec.Command("bash", "-c", `export GOCACHE=$(go env GOCACHE) XDG_CACHE_HOME=$PWD/cache GOPROXY=off`+"\n"+p.script.String()+"wait")
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &output, &output
	cmd.Env = append(proc.Environ(), environment...)
	err := proc.Run(t.Context(), cmd)
	printed := strings.Split(logLine.ReplaceAllString(output.String(), ""), endOfCommand)
	if err != nil || len(printed) != len(p.session)+1 || len(p.session) == 0 {
		t.Fatalf("the script broke off: %v\n%s", err, &output)
	}
	for i, shown := range p.session {
		command, want, _ := strings.Cut(shown, "\n")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(duration.ReplaceAllString(want, "0ms")), "…", ".*")
		if !regexp.MustCompile("(?s)^" + pattern + "\n?$").MatchString(duration.ReplaceAllString(printed[i], "0ms")) {
			t.Errorf("$ %s\nprints:\n%s\nThe page has:\n%s", command, printed[i], want)
		}
	}
}
