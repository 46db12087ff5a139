package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"mvdan.cc/sh/v3/shell"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/proc"
)

// shell reads commands until the person leaves. Without a terminal it prints the help.
func (in *invocation) shell(root *cobra.Command, _ []string) error {
	if !in.Interactive() || !console.IsTerminal(in.Out) {
		return root.Help()
	}
	// Ctrl-C is for the command that is running.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	ctx, stop := signal.NotifyContext(context.WithoutCancel(root.Context()), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	in.banner()
	in.Say(console.Dim, "Type a command, such as init, dev or help. Tab completes, and exit leaves.")
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{clearOnCtrlC{in.In}, in.Err}, "synth> ")
	editor.AutoCompleteCallback = func(line string, at int, key rune) (string, int, bool) {
		if key != '\t' {
			return "", 0, false
		}
		start := complete(root, line[:at])
		return start + line[at:], len(start), true
	}
	for {
		line, err := in.editLine(ctx, editor)
		if errors.Is(err, io.EOF) {
			in.Say(console.Plain, "")
			return nil
		} else if err != nil {
			return err
		}
		words, err := shell.Fields(line, nil)
		if len(words) > 0 && words[0] == "synth" {
			words = words[1:]
		}
		switch {
		case err != nil:
			err = console.Usage("Put quotes around text that holds ', | or >.", "%v", err)
		case len(words) == 0:
		case words[0] == "exit" || words[0] == "quit":
			return nil
		case words[0] == "cd" && len(words) == 2:
			err = os.Chdir(words[1])
		default:
			err = in.runSelf(ctx, words)
		}
		in.Report(err)
	}
}

// clearOnCtrlC makes Ctrl-C empty the line, as in other shells. The line editor would take it for the end of input.
type clearOnCtrlC struct{ io.Reader }

func (r clearOnCtrlC) Read(keys []byte) (int, error) {
	const ctrlC, toEndAndErase = "\x03", "\x05\x15"
	n, err := r.Reader.Read(keys[:len(keys)/len(toEndAndErase)])
	return copy(keys, strings.ReplaceAll(string(keys[:n]), ctrlC, toEndAndErase)), err
}

func (in *invocation) editLine(ctx context.Context, editor *term.Terminal) (string, error) {
	fd := int(in.In.(*os.File).Fd())
	state, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(fd, state) }() // it may have been closed
	if width, height, err := term.GetSize(fd); err == nil && width > 0 {
		_ = editor.SetSize(width, height) // the read reports a terminal that has gone
	}
	var line string
	read := make(chan error, 1)
	go func() {
		var err error
		line, err = editor.ReadLine()
		read <- err
	}()
	select {
	case err := <-read:
		return line, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// runSelf runs a command in a process of its own, which reads .env afresh and leaves nothing behind.
func (in *invocation) runSelf(ctx context.Context, args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if in.storeURL != "" {
		args = append([]string{"--store", in.storeURL}, args...)
	}
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = in.In, in.Out, in.Err, []string{"SYNTH_NO_BANNER=1"}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); in.env[name] == "" && !strings.HasPrefix(name, proc.DotEnvVar) {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	err = cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return console.Exit(exit.ExitCode())
	}
	return err
}

// complete extends the last word of a line as far as its commands, or else files, agree.
func complete(root *cobra.Command, line string) string {
	cut := strings.LastIndex(line, " ") + 1
	word := line[cut:]
	var matches []string
	if cmd, rest, err := root.Find(strings.Fields(line[:cut])); err == nil && len(rest) == 0 && cmd.HasSubCommands() {
		for _, sub := range cmd.Commands() {
			if !sub.Hidden && strings.HasPrefix(sub.Name(), word) {
				matches = append(matches, sub.Name()+" ")
			}
		}
	} else {
		matches, _ = filepath.Glob(word + "*")
	}
	if len(matches) == 0 {
		return line
	}
	common := []rune(matches[0])
	for _, match := range matches {
		for !strings.HasPrefix(match, string(common)) {
			common = common[:len(common)-1]
		}
	}
	return line[:cut] + max(word, console.Safe(string(common)))
}
