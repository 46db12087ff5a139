package acp

import (
	"cmp"
	"context"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/command/console"
	"github.com/synth/synth/internal/view/display"
)

// An option's id is the action that it takes, or one of these.
const (
	always sdk.PermissionOptionId = "always"
	later  sdk.PermissionOptionId = "later"
)

// askAbout puts to the person those of a run's pending items that a choice can answer.
func (t *turn) askAbout(ctx context.Context, res *synth.Result) (answers []synth.Answer, _ error) {
	for _, item := range res.Pending {
		answer := synth.Answer{ID: item.ID, Action: synth.Approve, By: console.Person()}
		if takesText(item) && item.Validate(answer) != nil {
			continue
		}
		choice := always
		if !t.session.allowed.Cover(item) {
			var err error
			if choice, err = t.requestPermission(ctx, res.RunID, item); err != nil {
				return nil, err
			}
		}
		switch choice {
		case later:
			continue
		case always:
			t.session.allowed.Add(item)
		default:
			answer.Action = synth.Action(choice)
		}
		if item.Kind == synth.KindQuestion { // no tool's result will end it
			t.send(sdk.UpdateToolCall(callID(res.RunID, item.Step), sdk.WithUpdateStatus(sdk.ToolCallStatusCompleted)))
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

func optionsFor(item synth.Pending) []sdk.PermissionOption {
	allow := sdk.PermissionOption{OptionId: sdk.PermissionOptionId(synth.Approve), Kind: sdk.PermissionOptionKindAllowOnce, Name: "Allow"}
	reject := sdk.PermissionOption{OptionId: sdk.PermissionOptionId(synth.Reject), Kind: sdk.PermissionOptionKindRejectOnce, Name: "Reject"}
	switch {
	case item.Kind == synth.KindInDoubt:
		return []sdk.PermissionOption{
			{OptionId: sdk.PermissionOptionId(synth.Retry), Kind: sdk.PermissionOptionKindAllowOnce, Name: "Run it again"},
			{OptionId: later, Kind: sdk.PermissionOptionKindRejectOnce, Name: "Decide later"},
		}
	case item.Kind == synth.KindQuestion:
		allow.Name = "Approve"
		return []sdk.PermissionOption{allow, reject, {OptionId: later, Kind: sdk.PermissionOptionKindRejectOnce, Name: "Answer in the chat"}}
	case console.CanAlwaysAllow(item):
		return []sdk.PermissionOption{
			allow, {OptionId: always, Kind: sdk.PermissionOptionKindAllowAlways, Name: "Always allow " + console.AllowanceScope(item)}, reject,
		}
	default:
		return []sdk.PermissionOption{allow, reject}
	}
}

func (t *turn) requestPermission(ctx context.Context, runID string, item synth.Pending) (sdk.PermissionOptionId, error) {
	id := callID(runID, item.Step)
	t.showCall(id, cmp.Or(item.Tool, item.Step), item.Args, sdk.ToolCallStatusPending)
	// An approval covers all of the arguments, and an editor may not show the raw input.
	reasons := append([]string{item.Prompt}, display.Untrusted(item.Untrusted)...)
	change, err := display.ChangeOf(item)
	if err != nil {
		reasons = append(reasons, "There is no diff: "+err.Error())
	}
	if change == nil && len(item.Args) > 0 && string(item.Args) != "null" {
		reasons = append(reasons, string(item.Args))
	}
	if item.Default != nil && string(item.Default) != string(item.Args) {
		reasons = append(reasons, "Approving answers: "+string(item.Default))
	}
	content := textContent(strings.Join(reasons, "\n"))
	if change != nil && change.Exists {
		content = append(content, sdk.ToolDiffContent(change.Path, change.After, change.Before))
	} else if change != nil {
		content = append(content, sdk.ToolDiffContent(change.Path, change.After))
	}
	options := optionsFor(item)
	reply, err := t.editor.RequestPermission(ctx, sdk.RequestPermissionRequest{
		SessionId: t.id, Options: options,
		ToolCall: sdk.ToolCallUpdate{
			ToolCallId: id, Title: sdk.PatchSet(titleOf(cmp.Or(item.Tool, item.Step), item.Args)), Kind: sdk.PatchSet(kindOf(item.Tool)),
			RawInput: sdk.PatchSet(item.Args), Content: sdk.PatchSet(content),
		},
	})
	if err != nil {
		return "", err
	}
	for _, option := range options {
		if selected := reply.Outcome.Selected; selected != nil && selected.OptionId == option.OptionId {
			return option.OptionId, nil
		}
	}
	return "", errDismissed
}
