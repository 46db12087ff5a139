package console

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/host"
	"github.com/synth/synth/internal/text/attachment"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/llm"
)

// maxInputBytes bounds a prompt on stdin, and each attached file.
const maxInputBytes = 20 << 20

// Bind adds the flags that set d.
func (d *Display) Bind(flags *pflag.FlagSet) {
	flags.BoolVar(&d.JSON, "json", false, "print the result as JSON")
	flags.BoolVar(&d.Events, "events", false, "print each event as a line of JSON")
	flags.BoolVarP(&d.Quiet, "quiet", "q", false, "show no progress")
	flags.BoolVar(&d.NoInput, "no-input", false, "pause rather than ask on the terminal")
}

// Check refuses flags that do not go together.
func (d *Display) Check() error {
	if d.JSON && d.Events {
		return Usage("Pass one of them. The last event holds the result.", "--json and --events do not go together")
	}
	return nil
}

// RunFlags are the flags that describe a new run.
type RunFlags struct {
	request   host.Request
	files     []string
	untrusted bool
}

// Bind adds the flags.
func (f *RunFlags) Bind(flags *pflag.FlagSet) {
	flags.StringVar(&f.request.Agent, "agent", "", "the entrypoint's `name`, if the target has several")
	flags.StringVar(&f.request.RunID, "run-id", "", "name the run; the same `id` again goes on where it stopped")
	flags.StringVar(&f.request.ThreadID, "thread", "", "continue the conversation with this `id`")
	flags.StringVar((*string)(&f.request.IfBusy), "if-busy", "", "if the thread's last run is not over: reject, queue, steer or interrupt (`choice`)")
	flags.StringToStringVar(&f.request.Labels, "label", nil, "label the run with `key=value`")
	flags.StringArrayVarP(&f.files, "file", "f", nil, "attach a `file`: an image, a PDF or text")
	flags.BoolVar(&f.untrusted, "untrusted", false, "an outsider could have written the attached files, and what is piped in")
}

// Request reads the input: the prompt, or stdin if that is left out or is "-".
// Beside a prompt, what is piped to stdin is attached as a file.
func (f *RunFlags) Request(ctx context.Context, c *Console, prompt []string) (host.Request, error) {
	req, text := f.request, strings.Join(prompt, " ")
	promptOnStdin := text == "-" || len(prompt) == 0 && !IsTerminal(c.In)
	if promptOnStdin {
		data, err := readBounded(utf8text.Reader(c.In), "stdin")
		if err = cmp.Or(err, attachment.CheckText("stdin", data)); err != nil {
			return req, err
		}
		text = strings.TrimRight(string(data), "\r\n")
	}
	req.Input = &synth.Value{Text: text}
	for _, path := range f.files {
		part, err := Attachment(path)
		if err != nil {
			return req, err
		}
		req.Input.Files = append(req.Input.Files, part)
	}
	if !promptOnStdin && !slices.Contains(f.files, "/dev/stdin") {
		data, err := c.piped(ctx)
		if err != nil {
			return req, err
		}
		if len(bytes.TrimSpace(data)) > 0 {
			part, err := attachment.New("stdin", "", data)
			if err != nil {
				return req, err
			}
			req.Input.Files = append(req.Input.Files, part)
		}
	}
	if f.untrusted && len(req.Input.Files) == 0 {
		return req, Usage("Give the prompt as an argument, and attach the text with --file or pipe it in.", "--untrusted marks attachments, and there are none")
	}
	for i := range req.Input.Files {
		req.Input.Files[i].Untrusted = f.untrusted
	}
	if strings.TrimSpace(text) == "" && len(req.Input.Files) == 0 {
		return req, Usage("Give it after the target, or on stdin.", "there is no prompt")
	}
	return req, nil
}

// Attachment reads a file as part of a message.
func Attachment(path string) (llm.Part, error) {
	file, err := os.Open(path)
	if err != nil {
		return llm.Part{}, Usage("Check the path.", "%v", err)
	}
	defer file.Close()
	data, err := readBounded(file, path)
	if err != nil {
		return llm.Part{}, err
	}
	return attachment.New(filepath.Base(path), "", data)
}

func readBounded(r io.Reader, name string) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxInputBytes+1))
	if err != nil {
		return nil, Usage("Check the path.", "reading %s: %v", name, err)
	}
	if len(data) > maxInputBytes {
		return nil, Usage("Give the agent read_file, and name the file instead.", "%s is larger than %d MiB", name, maxInputBytes>>20)
	}
	return data, nil
}

// AnswerFlags are the flags that answer pending items.
type AnswerFlags struct{ Answers []synth.Answer }

// Bind adds the flags, each of which may be repeated.
func (f *AnswerFlags) Bind(flags *pflag.FlagSet) {
	for action, usage := range map[synth.Action]string{
		synth.Approve: "approve the item with this `ID`, or of the step with this name; ID=JSON edits a call's arguments",
		synth.Reject:  "reject an item: `ID`, or ID=REASON",
		synth.Reply:   "answer a question, or give a client call its result: `ID=VALUE`",
		synth.Retry:   "run the step in doubt with this `ID` again",
		synth.Settle:  "give a step in doubt its result: `ID=RESULT`",
	} {
		flags.Func(string(action), usage, func(text string) error {
			id, value, hasValue := strings.Cut(text, "=")
			answer := synth.Answer{ID: id, Action: action, By: Person()}
			if hasValue {
				answer.Value = value
			} else if action == synth.Reply || action == synth.Settle {
				return Usage("", "write it as ID=VALUE")
			}
			f.Answers = append(f.Answers, answer)
			return nil
		})
	}
}
