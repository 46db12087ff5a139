package agentcore

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/settings"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/conversation"
	"github.com/synth/synth/journal"
)

// A Memory keeps threads in AgentCore Memory, so that a conversation outlives its container. A
// [Handler] uses one automatically when AGENTCORE_MEMORY_ID is set.
type Memory struct {
	// ID is the AgentCore Memory's id. The default is AGENTCORE_MEMORY_ID.
	ID string
	// Endpoint is the service's address. The default is AGENTCORE_MEMORY_ENDPOINT, or else the
	// region's endpoint.
	Endpoint string

	aws link
}

// A bookmark says that a store's first Local messages of a thread are in memory, where the next is number Remote.
type bookmark struct {
	Local  int `json:"local"`
	Remote int `json:"remote"`
}

const bookmarkSpace = "agentcore-memory"

// Sync copies a thread between store and the memory. If store lacks the thread, Sync fetches it.
// If store has newer messages, Sync sends them. Call it before and after each run on the thread.
//
// A threadID of the form USER:SESSION is kept as the session SESSION of the actor USER.
func (m *Memory) Sync(ctx context.Context, store journal.Store, threadID string) error {
	aws, err := m.aws.open(ctx)
	if err != nil {
		return err
	}
	remote := &session{service: aws, memory: cmp.Or(m.ID, os.Getenv(settings.MemoryVar)), endpoint: cmp.Or(m.Endpoint, os.Getenv(settings.MemoryEndpointVar))}
	remote.actor, remote.id = placeOf(threadID)
	if remote.memory == "" || threadID == "" {
		return fault.New(synth.ErrConfig, "agentcore", "Name the thread, and set "+settings.MemoryVar+".",
			"the memory or the thread has no id")
	}
	w, err := conversation.ClaimThread(ctx, store, threadID)
	if err != nil {
		return err
	}
	defer w.Release(ctx)
	local, err := conversation.LoadThread(ctx, store, threadID, w.Last)
	if err != nil {
		return err
	}
	var mark bookmark
	key := remote.memory + "/" + threadID
	keep := func() error { return store.Put(ctx, bookmarkSpace, key, strictjson.Must(mark)) }
	data, err := store.Get(ctx, bookmarkSpace, key)
	if err != nil && !errors.Is(err, journal.ErrNotFound) {
		return err
	}
	if json.Unmarshal(data, &mark) != nil || mark.Local > local.Len() {
		messages, next, err := remote.read(ctx)
		if err != nil {
			return err
		}
		mark = (bookmark{Remote: next})
		if local.Len() == 0 && w.Open == "" && len(messages) > 0 {
			// The bookmark goes first: after a crash between the two, the thread is fetched again.
			mark.Local = len(messages)
			if err := keep(); err != nil {
				return err
			}
			return w.Add(ctx, local, messages, conversation.Outlook{})
		}
		if err := keep(); err != nil {
			return err
		}
	}
	if mark.Local == local.Len() {
		return nil
	}
	if mark.Local < local.Base {
		if local, err = conversation.WholeThread(ctx, store, threadID); err != nil {
			return err
		}
	}
	fresh := local.Messages[mark.Local-local.Base:]
	if err := remote.write(ctx, mark.Remote, fresh); err != nil {
		return err
	}
	mark = bookmark{local.Len(), mark.Remote + len(fresh)}
	return keep()
}

// threadOf returns a session's thread, which no other user's session can share.
func threadOf(user, session string) string {
	if user == "" {
		return legal(session)
	}
	return legal(user) + ":" + legal(session)
}

// placeOf returns a thread's actor and session in memory.
func placeOf(threadID string) (actor, session string) {
	if user, session, ok := strings.Cut(threadID, ":"); ok {
		return legal(user), legal(session)
	}
	return ownPrefix + "anonymous", legal(threadID)
}

const ownPrefix = "synth-"

var legalID = regexp.MustCompile(`^[a-zA-Z0-9][\w-]*$`)

// legal returns an id as it is if both a thread and Memory can take it, and otherwise its digest.
func legal(id string) string {
	const longest = 96
	if len(id) <= longest && legalID.MatchString(id) && !strings.HasPrefix(id, ownPrefix) {
		return id
	}
	return fmt.Sprintf("%s%.20x", ownPrefix, sha256.Sum256([]byte(id)))
}
