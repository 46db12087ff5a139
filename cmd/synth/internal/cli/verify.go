package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/text/utf8text"
	"github.com/synth/synth/provider"
	"github.com/synth/synth/verify"
)

const (
	maxRowBytes = 16 << 20
	rowForm     = `Write one object a line: {"input": "…", "output": "…", "sources": ["…"]}.`
)

type verifyFlags struct {
	json          bool
	judge, failOn string
}

func (in *invocation) verifyCommand() *cobra.Command {
	var flags verifyFlags
	v := &verify.Verifier{}
	cmd := &cobra.Command{
		Use: "verify FILE", Short: "Score answers against their sources", Args: cobra.ExactArgs(1),
		Long: "Score answers against their sources. FILE is JSON Lines, or - for stdin.\n" + rowForm,
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.failOn != "" && flags.failOn != string(verify.Flag) && flags.failOn != string(verify.Block) {
				return console.Usage("Use flag or block.", "--fail-on cannot be %q", flags.failOn)
			}
			if flags.judge != "" {
				judge, err := provider.New(provider.Config{Model: flags.judge, Progress: in.Err})
				if err != nil {
					return err
				}
				if closer, ok := judge.(io.Closer); ok {
					in.cleanups = append(in.cleanups, closer.Close)
				}
				v.Judge = judge
			}
			if err := v.Validate(); err != nil {
				return err
			}
			rows := in.In
			if args[0] != "-" {
				file, err := os.Open(args[0])
				if err != nil {
					return console.Usage("Check the path.", "%v", err)
				}
				defer file.Close()
				rows = file
			}
			return in.verifyRows(cmd.Context(), v, rows, flags)
		},
	}
	cmd.Flags().BoolVar(&flags.json, "json", false, "print a line of JSON for each row")
	cmd.Flags().StringVar(&flags.judge, "judge", "", "have the model of this `name` judge the claims that are not decided without one")
	cmd.Flags().StringVar(&flags.failOn, "fail-on", "", "exit with status 1 if a row gets this `action` or worse: flag or block")
	cmd.Flags().DurationVar(&v.Timeout, "timeout", time.Minute, "time for one row")
	return cmd
}

// A scoredRow has either a verdict or an error.
type scoredRow struct {
	Line int             `json:"line"`
	ID   json.RawMessage `json:"id,omitempty"`
	*verify.Verdict
	Fault string `json:"error,omitempty"`
}

func (in *invocation) verifyRows(ctx context.Context, v *verify.Verifier, rows io.Reader, flags verifyFlags) error {
	lines := bufio.NewScanner(utf8text.Reader(rows))
	lines.Buffer(nil, maxRowBytes)
	var t rowTally
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		if t.rows == 0 && (line[0] == '[' || len(line) == 1) {
			return console.Usage(rowForm, "the file is a JSON array or indented JSON, not JSON Lines")
		}
		c, id, err := readRow(line)
		row := scoredRow{Line: number, ID: id}
		if err != nil {
			row.Fault = err.Error()
			in.Say(console.Red, "line %d: %v", number, err)
		} else if row.Verdict = v.Verify(ctx, c); ctx.Err() != nil {
			return console.Exit(console.ExitInterrupted)
		}
		if t.add(row, c); flags.json {
			err = in.PrintJSON(row)
		} else {
			err = in.Print(row.describe())
		}
		if err != nil {
			return err
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return console.Usage("Give it fewer sources.", "line %d is over %d MiB", number, maxRowBytes>>20)
	} else if err != nil || t.rows == 0 {
		return console.Usage(rowForm, "%v", cmp.Or(err, errors.New("the file has no rows")))
	}
	return in.sumUpRows(t, flags.failOn)
}

type rowTally struct{ rows, passed, flagged, blocked, unreadable, unsourced, failedChecks int }

func (t *rowTally) add(row scoredRow, c verify.Case) {
	if t.rows++; row.Verdict == nil {
		t.unreadable++
		return
	}
	*map[verify.Action]*int{verify.Pass: &t.passed, verify.Flag: &t.flagged, verify.Block: &t.blocked}[row.Action]++
	if len(c.Sources) == 0 && c.Truth == "" {
		t.unsourced++
	}
	for _, f := range row.Findings {
		if f.Error != "" {
			t.failedChecks++
		}
	}
}

func (in *invocation) sumUpRows(t rowTally, failOn string) error {
	in.Say(console.Dim, "%d passed, %d flagged, %d blocked", t.passed, t.flagged, t.blocked)
	if t.unsourced > 0 {
		in.Say(console.Yellow, `Warning: rows without "sources" or "truth" were not checked for support: %d of %d.`, t.unsourced, t.rows)
	}
	switch {
	case t.unreadable > 0:
		return console.Usage(rowForm, "%d of %d rows could not be read", t.unreadable, t.rows)
	case t.failedChecks > 0:
		return fmt.Errorf("checks that could not be carried out: %d; their rows are unverified", t.failedChecks)
	case failOn != "" && t.blocked > 0 || failOn == string(verify.Flag) && t.flagged > 0:
		return console.Exit(console.ExitFailed)
	}
	return nil
}

func readRow(line []byte) (_ verify.Case, id json.RawMessage, _ error) {
	var row struct {
		ID, Input, Output, Sources, Truth, Schema json.RawMessage
		History                                   []verify.Turn
	}
	if err := json.Unmarshal(line, &row); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return verify.Case{}, row.ID, errors.New(`"history" must be a list of {"input": "…", "output": "…"}`)
		}
		return verify.Case{}, nil, fmt.Errorf("it is not a JSON object: %w", err)
	}
	if row.Output == nil || string(row.Output) == "null" {
		return verify.Case{}, row.ID, errors.New(`it has no "output"`)
	}
	c := verify.Case{Input: asText(row.Input), Output: asText(row.Output), Truth: asText(row.Truth), Schema: row.Schema, History: row.History}
	var sources []json.RawMessage
	if json.Unmarshal(row.Sources, &sources) != nil {
		sources = []json.RawMessage{row.Sources}
	}
	for _, source := range sources {
		if text := asText(source); text != "" {
			c.Sources = append(c.Sources, text)
		}
	}
	return c, row.ID, nil
}

// asText returns a string's content, and any other value as JSON.
func asText(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

func (r scoredRow) describe() string {
	head := strings.TrimSpace(fmt.Sprintf("line %d %s", r.Line, asText(r.ID)))
	if r.Verdict == nil {
		return head + ": unreadable"
	}
	text := head + ": " + string(r.Action)
	if r.Confidence != nil {
		text += fmt.Sprintf(" %.2f", *r.Confidence)
	}
	if r.Severe {
		text += ", severe"
	}
	if r.Unverified {
		text += ", unverified"
	}
	for _, f := range r.Findings {
		if f.Error != "" {
			text += "\n  " + f.Check + " could not be checked: " + f.Error
		} else if r.Action != verify.Pass {
			for _, problem := range f.Problems {
				text += "\n  " + f.Check + ": " + problem
			}
		}
	}
	return text
}
