package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/synth/synth/client"
	"github.com/synth/synth/internal/command/console"
)

// A deployment is one use of the deploy command.
type deployment struct {
	// target is the TARGET, or a bundle's file.
	target string
	packageFlags
}

// A destination is a value of --target. It adds its own flags, and returns what deploys there.
type destination func(*cobra.Command) func(context.Context, deployment) error

// onlyFor annotates a flag with the destination that it belongs to.
const onlyFor = "destination"

func (in *invocation) destinations() map[string]destination {
	return map[string]destination{
		"server":    in.toServer,
		"agentcore": in.toAgentCore,
	}
}

func (in *invocation) deployCommand() *cobra.Command {
	var d deployment
	var where string
	cmd := &cobra.Command{
		Use: "deploy [TARGET | BUNDLE]", Short: "Package an agent and deploy it", Args: cobra.MaximumNArgs(1),
		Example: "  SYNTH_API_KEY=secret synth deploy agent.yaml --target server --url https://agents.example.com\n  synth deploy --target agentcore --create-role",
	}
	deployers := map[string]func(context.Context, deployment) error{}
	for name, bind := range in.destinations() {
		deployers[name] = bind(cmd)
	}
	names := strings.Join(slices.Sorted(maps.Keys(deployers)), " or ")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		deploy := deployers[strings.ToLower(where)]
		d.target = append(args, ".")[0]
		if deploy == nil {
			return console.Usage("Use "+names+".", "there is no deployment target %q", where)
		}
		var misplaced error
		cmd.Flags().Visit(func(f *pflag.Flag) { // to pass over --dry-run would be to deploy
			if own := f.Annotations[onlyFor]; own != nil && !strings.EqualFold(own[0], where) {
				misplaced = console.Usage("Add --target "+own[0]+", or leave it out.", "--%s is not for the target %s", f.Name, where)
			}
		})
		if misplaced != nil {
			return misplaced
		}
		return deploy(cmd.Context(), d)
	}
	cmd.Flags().StringVar(&where, "target", "server", "`where` to deploy: "+names)
	d.bind(cmd)
	return cmd
}

// bundleIn returns a file's content if it is a bundle, and otherwise nil.
func bundleIn(path string) []byte {
	if data, err := os.ReadFile(path); err == nil && bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return data
	}
	return nil
}

// bundleOf reads a deployment's bundle, or makes it.
func (in *invocation) bundleOf(ctx context.Context, d deployment) ([]byte, error) {
	if data := bundleIn(d.target); data != nil {
		if d.name+d.version != "" {
			return nil, console.Usage("Give them to `synth package`.", "a bundle already has its name and version")
		}
		return data, nil
	}
	_, data, err := in.pack(ctx, d.target, d.packageFlags, "")
	return data, err
}

func (in *invocation) toServer(cmd *cobra.Command) func(context.Context, deployment) error {
	server := in.serverFlag(cmd.Flags())
	return func(ctx context.Context, d deployment) error {
		data, err := in.bundleOf(ctx, d)
		if err != nil {
			return err
		}
		deployed, err := server().Deploy(ctx, bytes.NewReader(data))
		if err != nil {
			return err
		}
		in.Say(console.Dim, `Start runs with POST /v1/runs {"agent": %q, "input": …}`, deployed.Name)
		return in.Print(fmt.Sprint(deployed.Name, "@", deployed.Version))
	}
}

// serverFlag adds --url, and returns what gives a client of that server.
func (in *invocation) serverFlag(flags *pflag.FlagSet) func() *client.Client {
	url := flags.String("url", "", "the server's `URL` (default $SYNTH_URL, or http://127.0.0.1:8080)")
	return func() *client.Client {
		return &client.Client{URL: cmp.Or(*url, os.Getenv("SYNTH_URL"), "http://127.0.0.1:8080"), APIKey: os.Getenv("SYNTH_API_KEY"), Tenant: in.tenant}
	}
}
