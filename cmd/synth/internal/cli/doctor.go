package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/cmd/synth/internal/doctor"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
)

func (in *invocation) doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check this machine and folder, and say how to mend each fault", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			done := in.Busy("Checking")
			findings := doctor.Run(cmd.Context(), append(doctor.Machine(), in.checkStore, checkAgentFiles, checkAgentCore))
			done()
			var err error
			if asJSON {
				err = in.PrintJSON(findings)
			} else {
				in.printFindings(findings)
			}
			if err == nil && slices.ContainsFunc(findings, func(f doctor.Finding) bool { return f.Status == doctor.Fault }) {
				return console.Exit(console.ExitFailed)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return cmd
}

func (in *invocation) printFindings(findings []doctor.Finding) {
	for _, f := range findings {
		mark := map[doctor.Status]string{doctor.OK: "✓", doctor.Absent: "-", doctor.Warning: "!", doctor.Fault: "✗"}[f.Status]
		style := map[doctor.Status]console.Style{doctor.OK: console.Green, doctor.Absent: console.Dim, doctor.Warning: console.Yellow, doctor.Fault: console.Red}[f.Status]
		fmt.Fprintln(in.Out, hanging(in.Out, console.Paint(in.Out, style, fmt.Sprintf("%s %-11s", mark, f.Name)), strings.TrimSpace(f.Detail+"\n"+f.Cure)))
	}
}

func (in *invocation) checkStore(ctx context.Context) []doctor.Finding {
	const cure = "Check --store or SYNTH_STORE, and that the folder can be written."
	address := in.storeAddress()
	if _, err := os.Stat(address); os.IsNotExist(err) && !strings.Contains(address, ":") {
		return doctor.Outcome("Store", address+" will be created by the first run", canCreate(address), cure)
	}
	db, err := in.openStore(ctx)
	if err == nil {
		_, err = db.List(ctx, journal.Query{Limit: 1})
	}
	return doctor.Outcome("Store", redacted(address), err, cure)
}

// canCreate tries the nearest folder above path that exists.
func canCreate(path string) error {
	dir := filepath.Dir(path)
	if _, err := os.Stat(dir); os.IsNotExist(err) && dir != path {
		return canCreate(dir)
	}
	trial, err := os.MkdirTemp(dir, ".synth-")
	if err != nil {
		return err
	}
	return os.Remove(trial)
}

func checkAgentFiles(ctx context.Context) (findings []doctor.Finding) {
	for _, path := range agentfile.Find(".") {
		file, err := agentfile.Load(ctx, path, agentfile.Options{})
		if err == nil {
			err = file.Ready()
			file.Close()
		}
		findings = append(findings, doctor.Outcome("Agent file", path, err, "See docs/agent-files.md.")...)
	}
	return findings
}
