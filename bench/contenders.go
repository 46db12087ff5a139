package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/synth/synth/bench/internal/job"
)

// buildDir holds the contenders' binaries and Python's packages.
const buildDir = ".build"

// A contender is a program of its own, so that none pays for another's heap.
type contender struct {
	name string
	// program is a folder of contender/, and arg its argument.
	program, arg string
	// peer marks another framework.
	peer bool
	// apis are those that it speaks beside Chat Completions.
	apis []string
}

var otherAPIs = []string{"anthropic", "responses"}

var contenders = []contender{
	{name: "Synth", program: "synth", apis: otherAPIs},
	{name: "Synth on SQLite", program: "synth", arg: "sqlite", apis: otherAPIs},
	{name: "Synth on SQLite with write tools", program: "synth", arg: "sqlite-write"},
	{name: "hand-written", program: "handwritten"},
	{name: "hand-written with syncs", program: "handwritten", arg: "sync"},
	{name: "Eino", program: "eino", peer: true},
	{name: "DBOS on SQLite", program: "dbos", peer: true},
	{name: "Fantasy", program: "fantasy", peer: true, apis: otherAPIs},
	{name: "Genkit", program: "genkit", peer: true},
	{name: "Pydantic AI", program: "python", arg: "pydantic-ai", peer: true},
	{name: "synth-agent-sdk", program: "python", arg: "synth-agent-sdk", peer: true},
	{name: "LangGraph on SQLite", program: "python", arg: "langgraph", peer: true},
}

func (c contender) python() bool { return c.program == "python" }

func (c contender) enters(w workload) bool {
	if w.job.Resume {
		return c.arg == "sqlite"
	}
	if w.job.Open && c.program == "dbos" {
		return false // its runs take turns
	}
	return w.job.API == "chat" || slices.Contains(c.apis, w.job.API)
}

func (c contender) build() error {
	// Some are modules of their own, so each is built from its folder.
	commands := [][]string{{"go", "-C", "contender/" + c.program, "build", "-o", filepath.Join("../..", buildDir, c.program)}}
	if c.python() {
		commands = [][]string{
			{"python3", "-m", "venv", buildDir + "/python"},
			{buildDir + "/python/bin/pip", "install", "-q", "--disable-pip-version-check", "-r", "contender/python/requirements.txt"},
		}
	}
	for _, args := range commands {
		if out, err := exec.Command(args[0], args[1:]...).CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", c.name, err, out)
		}
	}
	return nil
}

// A process is a contender that waits for jobs.
type process struct {
	cmd     *exec.Cmd
	jobs    io.Writer
	reports *json.Decoder
	// dir is the folder for its store.
	dir string
}

func (c contender) start() (*process, error) {
	cmd := exec.Command(filepath.Join(buildDir, c.program), c.arg)
	if c.python() {
		cmd = exec.Command(buildDir+"/python/bin/python", "contender/python/contender.py", c.arg)
	}
	// Keys, proxies and tracing settings stay out.
	cmd.Env, cmd.Stderr = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.TempDir()}, os.Stderr
	jobs, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	reports, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(buildDir, "store-")
	if err != nil {
		return nil, err
	}
	return &process{cmd, jobs, json.NewDecoder(reports), dir}, cmd.Start()
}

func (p *process) do(j job.Job) (report job.Report, err error) {
	j.Dir = p.dir
	if err = json.NewEncoder(p.jobs).Encode(j); err == nil {
		err = p.reports.Decode(&report)
	}
	return report, err
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill() // it may have ended
	_ = p.cmd.Wait()
	_ = os.RemoveAll(p.dir)
}
