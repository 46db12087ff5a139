package cli

import (
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/server"
)

const uiAddress = "127.0.0.1:8420"

type uiFlags struct {
	serveFlags
	noOpen bool
}

func (in *invocation) uiCommand() *cobra.Command {
	var flags uiFlags
	cmd := &cobra.Command{
		Use: "ui [TARGET...]", Short: "Open the dashboard, and reload its agents when you save",
		Example: "  synth ui\n  synth ui agent.yaml --offer ollama/qwen3 --no-open",
		RunE: func(cmd *cobra.Command, args []string) error {
			in.banner()
			return in.ui(cmd.Context(), &flags, args)
		},
	}
	flags.bind(cmd, uiAddress)
	cmd.Flags().BoolVar(&flags.noOpen, "no-open", false, "do not open a browser")
	return cmd
}

func (in *invocation) ui(ctx context.Context, flags *uiFlags, targets []string) error {
	if named := os.Getenv("SYNTH_AGENT_FILE"); len(targets) == 0 && named != "" {
		targets = []string{named}
	}
	live := &liveTargets{in: in, offers: flags.offers, found: len(targets) == 0}
	if live.found {
		targets = findTargets()
	}
	for _, path := range targets {
		ref, err := in.locate(targetRef{path: path, model: flags.ref.model})
		if err != nil {
			return err
		}
		live.targets = append(live.targets, &liveTarget{ref: ref})
	}
	var err error
	if live.base, err = in.serverConfig(ctx, &flags.serveFlags, nil); err != nil {
		return err
	}
	live.base.Notice = live.notice
	live.base.NoSchedules = true // opening a file to work on it must not set off its schedules
	if live.server, err = server.New(live.base); err != nil {
		return err
	}
	defer live.close()
	addAgentCorePanel(live.server, live.base.Store, targets)
	listener, err := live.server.Listen(ctx, flags.Addr)
	if err != nil && servesDashboard(ctx, flags.Addr) {
		in.Say(console.Plain, "Synth is already running at this address. --addr starts another beside it.")
		return in.showAddress(ctx, flags.Addr, !flags.noOpen)
	} else if err != nil {
		return err
	}
	defer listener.Close()
	if live.start(ctx); len(targets) == 0 {
		in.Say(console.Yellow, "There is no agent in this folder, so only stored runs are shown. `synth init` makes one.")
	}
	in.Say(console.Plain, "Save a file to reload it. Ctrl-C stops the dashboard.")
	if err := in.showAddress(ctx, listener.Addr().String(), !flags.noOpen); err != nil {
		return err
	}
	return live.server.Serve(ctx, listener)
}

func (in *invocation) showAddress(ctx context.Context, addr string, open bool) error {
	page := pageAt(addr)
	if open {
		opened := make(chan struct{})
		go func() {
			defer close(opened)
			browse(browser.OpenURL, page)
		}()
		select { // some openers last as long as the browser
		case <-opened:
		case <-ctx.Done():
		case <-time.After(500 * time.Millisecond):
		}
	}
	return in.Print(page)
}

// pageAt returns where a browser on this machine finds a server.
func pageAt(addr string) string {
	if host, port, err := net.SplitHostPort(addr); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		addr = net.JoinHostPort("127.0.0.1", port)
	}
	return "http://" + addr
}

// servesDashboard asks for the page, which takes no key.
func servesDashboard(ctx context.Context, addr string) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, pageAt(addr), nil)
	if err != nil {
		return false
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return false
	}
	defer resp.Body.Close()
	page, _ := io.ReadAll(io.LimitReader(resp.Body, 4096)) // what was read decides
	return strings.Contains(string(page), "<title>Synth</title>")
}
