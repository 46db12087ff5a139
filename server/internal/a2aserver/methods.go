package a2aserver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/synth/synth"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/protocol/a2awire"
	"github.com/synth/synth/journal"
)

// tasks answers the protocol's methods from the journal, so that there is no second store.
type tasks struct{ *Handler }

// refusal gives one of Synth's errors a code of the protocol.
func refusal(err error) error {
	described := synth.AsError(err)
	code := map[synth.ErrorKind]error{
		synth.ErrNotFound: sdk.ErrTaskNotFound, synth.ErrConfig: sdk.ErrInvalidParams, synth.ErrConflict: sdk.ErrInvalidParams,
		"bad_request": sdk.ErrInvalidParams, "auth": sdk.ErrUnauthorized,
	}[described.Kind]
	return sdk.NewError(cmp.Or(code, sdk.ErrInternalError), described.Message)
}

func (t tasks) load(ctx context.Context, id sdk.TaskID) (*synth.Result, error) {
	res, err := t.Host.Load(ctx, string(id))
	if err != nil {
		return nil, refusal(err)
	}
	if res.Name != t.Spec.Name {
		return nil, sdk.ErrTaskNotFound
	}
	return res, nil
}

func (t tasks) GetTask(ctx context.Context, req *sdk.GetTaskRequest) (*sdk.Task, error) {
	res, err := t.load(ctx, req.ID)
	if err != nil {
		return nil, err
	}
	return taskOf(res), nil
}

func (t tasks) CancelTask(ctx context.Context, req *sdk.CancelTaskRequest) (*sdk.Task, error) {
	res, err := t.load(ctx, req.ID)
	if err != nil {
		return nil, err
	}
	if state := taskOf(res).Status.State; state == sdk.TaskStateCompleted || state == sdk.TaskStateFailed {
		return nil, sdk.ErrTaskNotCancelable
	}
	if res, err = t.Host.Cancel(ctx, res.RunID); err != nil {
		return nil, refusal(err)
	}
	return taskOf(res), nil
}

// accept returns a message's task as it begins, and the events of its run.
func (t tasks) accept(ctx context.Context, m *sdk.Message) (*sdk.Task, iter.Seq2[synth.Event, error], error) {
	if m == nil || m.ID == "" || len(m.Parts) == 0 {
		return nil, nil, fmt.Errorf("a message needs an id and a part: %w", sdk.ErrInvalidParams)
	}
	said := a2awire.ValueOf(m.Parts)
	task := &sdk.Task{ID: m.TaskID, Status: sdk.TaskStatus{State: sdk.TaskStateWorking}}
	if m.TaskID == "" {
		// The same message is the same task, so a client may safely send it again.
		sum := sha256.Sum256(strictjson.Must([]any{t.Host.Caller(ctx), t.Entrypoint, m.ID, m.ContextID, said}))
		task.ID, task.ContextID = sdk.TaskID(fmt.Sprintf("%x", sum[:12])), cmp.Or(m.ContextID, fmt.Sprintf("%x", sum[12:24]))
		if said.Text != "" && said.JSON != nil {
			said.Text, said.JSON = said.Text+"\n"+string(said.JSON), nil
		}
		return task, t.Host.Begin(ctx, t.Entrypoint, string(task.ID), task.ContextID, said), nil
	}
	res, err := t.load(ctx, m.TaskID)
	if err != nil {
		return nil, nil, err
	}
	task.ContextID = taskOf(res).ContextID
	if res.Status != journal.Paused {
		return nil, nil, fmt.Errorf("the task is %s, and takes no message: %w", res.Status, sdk.ErrUnsupportedOperation)
	}
	answers, err := answersOf(said, res.Pending)
	if err != nil {
		return nil, nil, err
	}
	return task, t.Host.Resume(ctx, res.RunID, answers...), nil
}

func (t tasks) SendMessage(ctx context.Context, req *sdk.SendMessageRequest) (sdk.SendMessageResult, error) {
	task, events, err := t.accept(ctx, req.Message)
	if err != nil {
		return nil, err
	}
	for event, err := range events {
		switch {
		case event.Result != nil:
			return taskOf(event.Result), nil
		case err != nil:
			return nil, refusal(err)
		case req.Config != nil && req.Config.ReturnImmediately:
			return task, nil
		}
	}
	return nil, refusal(errors.New("the run's events broke off"))
}

func (t tasks) SendStreamingMessage(ctx context.Context, req *sdk.SendMessageRequest) iter.Seq2[sdk.Event, error] {
	return func(yield func(sdk.Event, error) bool) {
		if task, events, err := t.accept(ctx, req.Message); err != nil {
			yield(nil, err)
		} else {
			relay(task, false, events, yield)
		}
	}
}

func (t tasks) SubscribeToTask(ctx context.Context, req *sdk.SubscribeToTaskRequest) iter.Seq2[sdk.Event, error] {
	return func(yield func(sdk.Event, error) bool) {
		res, err := t.load(ctx, req.ID)
		if err != nil {
			yield(nil, err)
		} else if task := taskOf(res); task.Status.State.Terminal() {
			yield(nil, fmt.Errorf("the task has ended: %w", sdk.ErrUnsupportedOperation))
		} else if yield(task, nil) && res.Status != journal.Paused {
			relay(task, true, t.Host.Events(ctx, res.RunID, int64(len(res.Journal))), yield)
		}
	}
}

// relay streams the task, its text as it is written, its whole answer, and its last status.
func relay(task *sdk.Task, announced bool, events iter.Seq2[synth.Event, error], yield func(sdk.Event, error) bool) {
	writing := "" // the step whose text the artifact holds
	for event, err := range events {
		if err != nil && event.Result == nil {
			yield(nil, refusal(err))
			return
		}
		if !announced && !yield(task, nil) {
			return
		}
		announced = true
		update := &sdk.TaskArtifactUpdateEvent{TaskID: task.ID, ContextID: task.ContextID}
		switch {
		case event.Result != nil:
			last := taskOf(event.Result)
			if len(last.Artifacts) > 0 {
				update.Artifact, update.LastChunk = last.Artifacts[0], true
				if !yield(update, nil) {
					return
				}
			}
			yield(&sdk.TaskStatusUpdateEvent{TaskID: task.ID, ContextID: task.ContextID, Status: last.Status}, nil)
			return
		case event.Type == synth.EventText && event.Depth == 0:
			update.Artifact = &sdk.Artifact{ID: answerArtifact, Name: answerArtifact, Parts: []*sdk.Part{sdk.NewTextPart(event.Text)}}
			// Another step's text, such as a retry's, replaces what came before.
			update.Append, writing = writing == event.Step, event.Step
			if !yield(update, nil) {
				return
			}
		}
	}
}

func (tasks) ListTasks(context.Context, *sdk.ListTasksRequest) (*sdk.ListTasksResponse, error) {
	return nil, fmt.Errorf("tasks are runs, which GET /v1/runs lists: %w", sdk.ErrUnsupportedOperation)
}

func (tasks) GetTaskPushConfig(context.Context, *sdk.GetTaskPushConfigRequest) (*sdk.PushConfig, error) {
	return nil, sdk.ErrPushNotificationNotSupported
}

func (tasks) ListTaskPushConfigs(context.Context, *sdk.ListTaskPushConfigRequest) (*sdk.ListTaskPushConfigResponse, error) {
	return nil, sdk.ErrPushNotificationNotSupported
}

func (tasks) CreateTaskPushConfig(context.Context, *sdk.PushConfig) (*sdk.PushConfig, error) {
	return nil, sdk.ErrPushNotificationNotSupported
}

func (tasks) DeleteTaskPushConfig(context.Context, *sdk.DeleteTaskPushConfigRequest) error {
	return sdk.ErrPushNotificationNotSupported
}

func (tasks) GetExtendedAgentCard(context.Context, *sdk.GetExtendedAgentCardRequest) (*sdk.AgentCard, error) {
	return nil, sdk.ErrExtendedCardNotConfigured
}
