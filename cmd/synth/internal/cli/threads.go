package cli

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/provider"
)

func (in *invocation) threadsCommand() *cobra.Command {
	return group("threads", "List, read, fork, export and delete conversations",
		in.listThreadsCommand(), in.showThreadCommand(), in.forkThreadCommand(), in.titleThreadCommand(),
		in.exportThreadCommand(), in.importThreadCommand(), in.removeThreadsCommand(),
	)
}

func (in *invocation) withThreads(body func(context.Context, memory.Threads, []string) error) func(*cobra.Command, []string) error {
	return in.withStore(func(ctx context.Context, db journal.Store, args []string) error {
		return body(ctx, memory.Threads{Store: db}, args)
	})
}

func (in *invocation) listThreadsCommand() *cobra.Command {
	var limit uint
	var asJSON bool
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List threads, newest first", Args: cobra.NoArgs,
		RunE: in.withThreads(func(ctx context.Context, threads memory.Threads, _ []string) error {
			listed, rows := []*memory.Thread{}, [][]string{{"THREAD", "UPDATED", "TITLE"}}
			for t, err := range threads.List(ctx) {
				if err != nil {
					return err
				}
				if limit > 0 && uint(len(listed)) == limit {
					defer in.Say(console.Dim, "These are the newest %d. --limit shows more.", limit)
					break
				}
				listed, rows = append(listed, t), append(rows, []string{t.ID, t.Updated.Local().Format("Jan 02 15:04"), t.Title})
			}
			if asJSON {
				return in.PrintJSON(listed)
			}
			if len(listed) == 0 {
				in.Say(console.Plain, "There are no threads.")
				return nil
			}
			return in.table(rows)
		}),
	}
	cmd.Flags().UintVarP(&limit, "limit", "n", 100, "the most threads to list; 0 for all")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return cmd
}

func (in *invocation) showThreadCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "show THREAD", Short: "Show a thread's messages", Args: cobra.ExactArgs(1),
		RunE: in.withThreads(func(ctx context.Context, threads memory.Threads, args []string) error {
			t, err := threads.Get(ctx, args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return in.PrintJSON(t)
			}
			return in.Print(t.Markdown())
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the thread as JSON")
	return cmd
}

func (in *invocation) forkThreadCommand() *cobra.Command {
	var at int
	var id string
	cmd := &cobra.Command{Use: "fork THREAD", Short: "Copy a thread up to a message, as a new thread", Args: cobra.ExactArgs(1)}
	cmd.RunE = in.withThreads(func(ctx context.Context, threads memory.Threads, args []string) error {
		switch {
		case !cmd.Flags().Changed("at"):
			at = -1
		case at < 0:
			return console.Usage("Give a message's number from `synth threads show`.", "--at cannot be negative")
		}
		fork, err := threads.Fork(ctx, args[0], at, id)
		if err != nil {
			return err
		}
		return in.Print(fork.ID)
	})
	cmd.Flags().IntVar(&at, "at", 0, "the `number` of the last message to copy (default all)")
	cmd.Flags().StringVar(&id, "thread", "", "the new thread's `id`")
	return cmd
}

func (in *invocation) titleThreadCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use: "title THREAD [TITLE]", Short: "Set a thread's title, or have a model write one", Args: cobra.RangeArgs(1, 2),
		RunE: in.withThreads(func(ctx context.Context, threads memory.Threads, args []string) error {
			if (len(args) == 2) == (name != "") {
				return console.Usage("--model auto takes the first provider that is configured.", "give either a title or --model")
			}
			if len(args) == 2 {
				return threads.SetTitle(ctx, args[0], args[1])
			}
			model, err := provider.New(provider.Config{Model: name, Progress: in.Err})
			if err != nil {
				return err
			}
			if closer, ok := model.(io.Closer); ok {
				in.cleanups = append(in.cleanups, closer.Close)
			}
			title, err := threads.WriteTitle(ctx, args[0], model)
			if err != nil {
				return err
			}
			return in.Print(title)
		}),
	}
	cmd.Flags().StringVar(&name, "model", "", "the `name` of a model to write it")
	return cmd
}

func (in *invocation) exportThreadCommand() *cobra.Command {
	var to outputFile
	cmd := &cobra.Command{
		Use: "export THREAD", Short: "Write a thread as JSON", Args: cobra.ExactArgs(1),
		RunE: in.withThreads(func(ctx context.Context, threads memory.Threads, args []string) error {
			t, err := threads.Get(ctx, args[0])
			if err != nil {
				return err
			}
			if to.path == "" {
				return in.PrintJSON(t)
			}
			return in.output(to, t.ID, append(strictjson.Must(t), '\n'))
		}),
	}
	to.bind(cmd, "the `file` to write, in place of stdout")
	return cmd
}

func (in *invocation) importThreadCommand() *cobra.Command {
	var id string
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Store a thread that was exported", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := in.readFile(args[0])
			if err != nil {
				return err
			}
			var exported memory.Thread
			if err := strictjson.Unmarshal(data, &exported); err != nil {
				return console.Usage("Give a file that `synth threads export` wrote.", "%s: %v", args[0], err)
			}
			db, err := in.openStore(cmd.Context())
			if err != nil {
				return err
			}
			exported.ID = cmp.Or(id, exported.ID)
			t, err := memory.Threads{Store: db}.Import(cmd.Context(), exported)
			if err != nil {
				return err
			}
			return in.Print(t.ID)
		},
	}
	cmd.Flags().StringVar(&id, "thread", "", "store it under this `id`")
	return cmd
}

func (in *invocation) removeThreadsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rm THREAD...", Short: "Delete threads, with their runs and notes", Args: cobra.MinimumNArgs(1),
		RunE: in.withThreads(func(ctx context.Context, threads memory.Threads, ids []string) (failed error) {
			for _, id := range ids {
				err := deleteThread(ctx, threads.Store, id)
				failed = errors.Join(failed, err)
				if err == nil {
					in.Say(console.Plain, "Deleted %s", id)
				}
			}
			return failed
		}),
	}
}
