package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/trace"
	"github.com/synth/synth/trace/otlp"
)

// tracer exports runs to the collector that the environment names, if any.
func (in *invocation) tracer(ctx context.Context) (synth.Tracer, error) {
	tracer, err := otlp.New(ctx, otlp.Config{})
	if err != nil {
		return nil, err
	}
	in.cleanups = append(in.cleanups, func() error {
		const patience = 2 * time.Second
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		return tracer.Shutdown(ctx)
	})
	return tracer, nil
}

func (in *invocation) traceCommand() *cobra.Command {
	var format string
	var to outputFile
	var content, asJSON, noOpen bool
	cmd := &cobra.Command{
		Use: "trace RUN_ID", Short: "Open a run's timeline, or print its tree, lineage or spans", Args: cobra.ExactArgs(1),
		RunE: in.withStore(func(ctx context.Context, db journal.Store, args []string) error {
			res, err := synth.Load(ctx, db, args[0])
			if err != nil {
				return err
			}
			var out bytes.Buffer
			switch format = strings.ToLower(format); {
			case format == "html":
				return in.showTimeline(res, to, !noOpen && console.IsTerminal(in.Out))
			case format == "lineage" && asJSON:
				err = (&console.Console{Out: &out}).PrintJSON(trace.LineageOf(res))
			case format == "lineage":
				out.WriteString(trace.LineageOf(res).String())
			case format == "tree":
				out.WriteString(trace.Tree(res))
			case format == "otlp":
				err = trace.WriteOTLP(&out, res, trace.OTLPOptions{Content: content})
			default:
				err = console.Usage("Use html, tree, lineage or otlp.", "there is no format %q", format)
			}
			if err != nil {
				return err
			}
			return in.output(to, res.RunID, out.Bytes())
		}),
	}
	cmd.Flags().StringVar(&format, "format", "html", "html, tree, lineage or otlp")
	to.bind(cmd, "the `file` to write")
	cmd.Flags().BoolVar(&content, "content", false, "put inputs, answers and results in the OTLP spans")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the lineage as JSON")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "do not open a browser")
	return cmd
}

// showTimeline writes a run's timeline, prints its path, and opens it if asked.
func (in *invocation) showTimeline(res *synth.Result, to outputFile, open bool) error {
	var page bytes.Buffer
	err := trace.WriteHTML(&page, res)
	if to.path == "" && err == nil {
		to = outputFile{path: timelinePath(res.RunID), force: true}
		err = os.MkdirAll(filepath.Dir(to.path), 0o700)
	}
	if err == nil {
		err = in.output(to, res.RunID, page.Bytes())
	}
	if err != nil {
		return err
	}
	if open {
		browse(browser.OpenFile, to.path)
	}
	return in.Print(to.path)
}

func browse(open func(string) error, place string) {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	_ = open(place) // without a browser, the place has been printed
}

// fileName returns an id as letters, digits and underscores.
func fileName(id string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, id)
}
