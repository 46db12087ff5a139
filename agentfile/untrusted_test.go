package agentfile_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/synth/synth"
)

func TestUntrustedSourcesInAFile(t *testing.T) {
	server := "{name: db, url: '" + shopServer(t) + "'"
	const calls = `[{"tool":"db__get"}]`
	for text, want := range map[string]string{
		"mcp: [" + server + "}]":                                                     "done",
		"mcp: [" + server + ", untrusted: true}]":                                    "paused",
		"mcp: [" + server + "}]\nuntrusted: ['db__*']":                               "paused",
		"mcp: [" + server + "}]\nuntrusted: [get]\non_untrusted: deny":               "denied",
		"pipeline: [{mcp: [" + server + "}]}]\nuntrusted: [get]\non_untrusted: deny": "denied",
	} {
		file, err := load(t, "model: test\n"+text)
		if err != nil {
			t.Fatal(err)
		}
		// The second run's call has no arguments, and comes after the first's.
		twice := synth.Func("twice", func(ctx context.Context, in string) (string, error) {
			if _, err := synth.Run(ctx, file.Runner, in, synth.WithName("first")); err != nil {
				return "", err
			}
			res, err := synth.Run(ctx, file.Runner, in)
			return res.Text, err
		})
		res, err := twice.Run(t.Context(), calls)
		if got := string(res.Status) + " " + res.Text; !strings.Contains(got, want) || err != nil && !errors.Is(err, synth.ErrPaused) || want == "done" && strings.Contains(got, "denied") {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func TestMistakesAboutUntrustedTextAreReported(t *testing.T) {
	file, err := load(t, "model: test\ntools: [grep]\nuntrusted: [grep, read_mial]")
	if err != nil || len(file.Warnings) != 1 || !strings.HasSuffix(file.Warnings[0], `line 3: "read_mial", under untrusted, matches no tool`) {
		t.Fatalf("got %+v, %v", file, err)
	}
	for text, want := range map[string]string{
		"tools: [{name: write_file, free_text: [contnet]}]": `no argument "contnet"`,
		"untrusted: ['web_fetch(*.dev)']":                   "does not name tools",
		"on_untrusted: allow":                               "allow",
	} {
		if _, err := load(t, "model: test\n"+text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
