// Package cli is the synth command. Each command has a file of its own.
package cli

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9/logging"
	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/command/usage"
	"github.com/synth/synth/journal"
)

// An invocation is one use of the command, with what its subcommands share.
type invocation struct {
	*console.Console
	storeURL string
	// tenant is whose view of the store the command has. wholeStore is the store itself, once it is open.
	tenant     string
	wholeStore journal.Store
	env        dotEnv
	// warnings are those about .env files that have been shown.
	warnings []string
	// offline is set for a command that can go on without an address from an untrusted .env.
	offline bool
	// cleanups run when the command has ended, last first.
	cleanups []func() error
}

// Main runs the command and returns its exit status.
func Main(args []string) int {
	logging.Disable() // go-redis would print every failed dial; the store reports an outage once
	ctx, stop := console.Interruptible(context.Background())
	defer stop()
	return execute(ctx, console.Standard(), args)
}

func execute(ctx context.Context, c *console.Console, args []string) int {
	in := &invocation{Console: c}
	defer in.cleanUp()
	root, parsed := in.root(), false
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		if err := cmd.ValidateRequiredFlags(); err != nil {
			return err
		}
		parsed = true
		if cmd.Name() == "trust" {
			return nil
		}
		in.offline = slices.Contains(offlineCommands, topCommand(cmd))
		if err := in.loadEnv("."); err != nil {
			return err
		}
		return console.ExpandRunIDs(cmd.Context(), cmd.Use, args, in.existingStore)
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !parsed {
		err = console.Usage("Usage: "+cmd.UseLine()+"\nSee `"+cmd.CommandPath()+" --help`.", "%v", err)
	}
	return in.Report(err)
}

func (in *invocation) root() *cobra.Command {
	root := &cobra.Command{
		Use: "synth", Short: "Build, test and run LLM agents that survive a crash.",
		SilenceErrors: true, SilenceUsage: true, RunE: in.shell, Version: versionLine(),
	}
	root.SetVersionTemplate("{{.Version}}\n")
	in.shortenHelp(root)
	usage.Tidy(root)
	root.SetIn(in.In)
	root.SetOut(in.Out)
	root.SetErr(in.Err)
	root.PersistentFlags().StringVar(&in.storeURL, "store", "", "where runs are kept: a SQLite file or a `URL` (default $SYNTH_STORE, or "+console.DefaultStore+")")
	root.PersistentFlags().StringVar(&in.tenant, "tenant", "", "work on the data of the tenant with this `name`")
	root.AddCommand(
		in.initCommand(),
		in.createCommand(),
		in.editCommand(),
		in.generateCommand(),
		in.devCommand(),
		in.uiCommand(),
		in.doctorCommand(),
		in.infoCommand(),
		in.trustCommand(),
		in.schemaCommand(),
		in.versionCommand(),
		in.runCommand(),
		in.resumeCommand(),
		in.runsCommand(),
		in.verifyCommand(),
		in.knowledgeCommand(),
		in.threadsCommand(),
		in.serveCommand(),
		in.mcpCommand(),
		in.acpCommand(),
		in.workerCommand(),
		in.keysCommand(),
		in.usageCommand(),
		in.budgetsCommand(),
		in.eraseCommand(),
		in.storeCommand(),
		in.schedulesCommand(),
		in.packageCommand(),
		in.deployCommand(),
		in.hostedCommand(),
		in.runtimeCommand(),
		in.inspectCommand(),
		in.traceCommand(),
		in.evalCommand(),
		in.benchCommand(),
	)
	return root
}

// group returns a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

func (in *invocation) cleanUp() {
	for i := len(in.cleanups) - 1; i >= 0; i-- {
		if err := in.cleanups[i](); err != nil {
			in.Say(console.Yellow, "Warning: %v", err)
		}
	}
	in.cleanups = nil
}
