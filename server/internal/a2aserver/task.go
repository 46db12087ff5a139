package a2aserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/protocol/a2awire"
	"github.com/synth/synth/journal"
)

const answerArtifact = "answer"

// A run that is interrupted or waiting goes on by itself, so its task is still working.
var states = map[journal.Status]sdk.TaskState{
	journal.Queued: sdk.TaskStateSubmitted, journal.Running: sdk.TaskStateWorking, journal.Interrupted: sdk.TaskStateWorking,
	journal.Paused: sdk.TaskStateInputRequired, journal.Done: sdk.TaskStateCompleted,
	journal.Failed: sdk.TaskStateFailed, journal.Cancelled: sdk.TaskStateCanceled,
	journal.Waiting: sdk.TaskStateWorking, journal.Undone: sdk.TaskStateCanceled,
}

func taskOf(res *synth.Result) *sdk.Task {
	task := &sdk.Task{ID: sdk.TaskID(res.RunID), ContextID: cmp.Or(res.ThreadID, res.RunID), Status: sdk.TaskStatus{State: states[res.Status]}}
	say := func(id string, parts ...*sdk.Part) {
		task.Status.Message = sdk.NewMessageForTask(sdk.MessageRoleAgent, task, parts...)
		task.Status.Message.ID = res.RunID + "-" + id
	}
	switch {
	case res.Status == journal.Done:
		parts := a2awire.PartsOf(synth.Value{Text: res.Text, JSON: res.Output, Files: res.Files})
		task.Artifacts = []*sdk.Artifact{{ID: answerArtifact, Name: answerArtifact, Parts: parts, Metadata: map[string]any{a2awire.StopKey: string(res.Stop)}}}
	case res.Status == journal.Paused:
		var ids, prompts []string
		for _, item := range res.Pending {
			ids, prompts = append(ids, item.ID), append(prompts, item.Prompt)
		}
		say(strings.Join(ids, "-"), sdk.NewTextPart(strings.Join(prompts, "\n")), sdk.NewDataPart(a2awire.PendingData{Pending: res.Pending}))
	case res.Status == journal.Failed && res.Error != nil:
		say("error", sdk.NewTextPart(res.Error.Message))
	case res.Status == journal.Undone && res.Error != nil && res.Error.Kind != synth.ErrCancelled:
		task.Status.State = sdk.TaskStateFailed
		say("error", sdk.NewTextPart(res.Error.Message))
	}
	return task
}

var verdicts = map[string]synth.Action{
	"approve": synth.Approve, "approved": synth.Approve, "yes": synth.Approve, "y": synth.Approve,
	"reject": synth.Reject, "rejected": synth.Reject, "no": synth.Reject, "n": synth.Reject,
}

// answersOf reads a message to a paused task. Plain words decide all of its approvals
// at once, or else its first item.
func answersOf(said synth.Value, items []synth.Pending) ([]synth.Answer, error) {
	var given struct{ Answers []synth.Answer }
	if json.Unmarshal([]byte(cmp.Or(string(said.JSON), said.Text)), &given) == nil && len(given.Answers) > 0 {
		return given.Answers, nil
	}
	if !a2awire.AllApprovals(items) {
		items = items[:min(1, len(items))]
	}
	word := strings.ToLower(strings.Trim(said.Text, " \t\r\n.!"))
	for _, item := range items {
		answer := synth.Answer{ID: item.ID, Action: synth.Reply, Value: said.Text}
		switch {
		case item.Kind == synth.KindApproval && verdicts[word] != "":
			answer = synth.Answer{ID: item.ID, Action: verdicts[word]}
		case item.Kind == synth.KindInDoubt && word == string(synth.Retry):
			answer = synth.Answer{ID: item.ID, Action: synth.Retry}
		case item.Kind != synth.KindQuestion && item.Kind != synth.KindClientCall:
			return nil, fmt.Errorf(`say "approve" or "reject" to an approval and "retry" to a write in doubt, or send the data {"answers": [{"id", "action", "value"}]}: %w`, sdk.ErrInvalidParams)
		case said.JSON != nil:
			answer.Value = said.JSON
		}
		given.Answers = append(given.Answers, answer)
	}
	return given.Answers, nil
}
