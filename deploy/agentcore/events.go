package agentcore

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockagentcore/types"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/text/clip"
	"github.com/synth/synth/llm"
)

// AWS takes 100 KB in a payload, and 100 payloads and 10 MB in an event.
const (
	pieceBytes    = 60_000
	piecesInEvent = 50
	textBytes     = 60_000
	textsInEvent  = 50
)

// A piece is part of the JSON of the messages that one Sync sent.
type piece struct {
	// Seq is the number of the batch's first message, since AWS's own order has ties.
	Seq int `json:"seq"`
	// Batch is a digest of the whole, of which this is piece Index out of Count.
	Batch string `json:"batch"`
	Index int    `json:"index"`
	Count int    `json:"count"`
	Data  []byte `json:"-"`
}

// A blob is "synth/1 HEADER DATA", with a piece's header as JSON and its data in base64.
// It is a string, so that nothing on the way can reorder keys or round numbers.
const blobKind, blobVersion = "synth/", "1"

// A session is a thread's place in a memory.
type session struct {
	*service
	memory, endpoint string
	actor, id        string
}

func (s *session) atEndpoint(o *bedrockagentcore.Options) {
	if s.endpoint != "" {
		o.BaseEndpoint = &s.endpoint
	}
}

func digest(parts ...any) string { return fmt.Sprintf("%.20x", sha256.Sum256(strictjson.Must(parts))) }

// write stores messages from number seq on. Doing so again changes nothing.
func (s *session) write(ctx context.Context, seq int, messages []*llm.Message) error {
	data, err := strictjson.Marshal(messages)
	if err != nil {
		return err
	}
	var blobs []types.PayloadType
	header := piece{Seq: seq, Batch: digest(seq, []byte(data)), Count: (len(data) + pieceBytes - 1) / pieceBytes}
	for part := range slices.Chunk(data, pieceBytes) {
		blob := fmt.Sprint(blobKind, blobVersion, " ", string(strictjson.Must(header)), " ", base64.StdEncoding.EncodeToString(part))
		blobs = append(blobs, &types.PayloadTypeMemberBlob{Value: document.NewLazyDocument(blob)})
		header.Index++
	}
	said := payloadsOf(messages)
	for n := 0; len(blobs)+len(said) > 0; n++ {
		b, t := min(len(blobs), piecesInEvent), min(len(said), textsInEvent)
		_, err := s.CreateEvent(ctx, &bedrockagentcore.CreateEventInput{
			MemoryId: &s.memory, ActorId: &s.actor, SessionId: &s.id, EventTimestamp: new(time.Now()),
			Payload: slices.Concat(said[:t], blobs[:b]), ClientToken: new(digest(s.actor, s.id, header.Batch, n)),
		}, s.atEndpoint)
		if err != nil {
			return s.Explain("writing to the memory "+s.memory, err)
		}
		blobs, said = blobs[b:], said[t:]
	}
	return nil
}

// payloadsOf returns what was said, for the memory's own strategies to draw on.
func payloadsOf(messages []*llm.Message) (said []types.PayloadType) {
	for _, m := range messages {
		role := map[llm.Role]types.Role{llm.User: types.RoleUser, llm.Assistant: types.RoleAssistant}[m.Role]
		if text := strings.TrimSpace(m.Text()); role != "" && text != "" {
			content := &types.ContentMemberText{Value: clip.Head(text, textBytes)}
			said = append(said, &types.PayloadTypeMemberConversational{Value: types.Conversational{Role: role, Content: content}})
		}
	}
	return said
}

// read returns the messages that have not expired, and the number of the next.
func (s *session) read(ctx context.Context) (messages []*llm.Message, next int, _ error) {
	batches, err := s.list(ctx)
	if err != nil {
		return nil, 0, err
	}
	for _, pieces := range batches {
		first, whole := pieces[0], []byte(nil)
		if len(pieces) < first.Count { // its start has expired, or its writer died
			continue
		}
		for _, p := range pieces {
			whole = append(whole, p.Data...)
		}
		var batch []*llm.Message
		if digest(first.Seq, whole) != first.Batch || json.Unmarshal(whole, &batch) != nil {
			return nil, 0, s.damaged("has a damaged event")
		}
		if messages == nil {
			next = first.Seq
		}
		if first.Seq > next {
			return nil, 0, s.damaged(fmt.Sprintf("lacks messages %d to %d", next+1, first.Seq))
		}
		// A write whose reply was lost is sent again, with whatever has been added since.
		batch = batch[min(len(batch), next-first.Seq):]
		messages, next = append(messages, batch...), next+len(batch)
	}
	return messages, next, nil
}

func (s *session) damaged(how string) error {
	return fault.New("store", "agentcore", "Start a new session.", "session %s in the memory %s %s", s.id, s.memory, how)
}

// list returns each batch's pieces, all in order. It passes over other programs' events.
func (s *session) list(ctx context.Context) ([][]piece, error) {
	found := map[string]map[int]piece{}
	query := bedrockagentcore.ListEventsInput{
		MemoryId: &s.memory, ActorId: &s.actor, SessionId: &s.id, IncludePayloads: new(true), MaxResults: new(int32(100)),
	}
	for more := true; more; more = aws.ToString(query.NextToken) != "" {
		page, err := s.ListEvents(ctx, &query, s.atEndpoint)
		if err != nil {
			return nil, s.Explain("reading the memory "+s.memory, err)
		}
		query.NextToken = page.NextToken
		for _, event := range page.Events {
			for _, payload := range event.Payload {
				p, err := s.pieceIn(payload)
				if err != nil {
					return nil, err
				}
				if p == nil {
					continue
				}
				if found[p.Batch] == nil {
					found[p.Batch] = map[int]piece{}
				}
				found[p.Batch][p.Index] = *p
			}
		}
	}
	var batches [][]piece
	for _, pieces := range found {
		batches = append(batches, slices.SortedFunc(maps.Values(pieces), func(x, y piece) int { return x.Index - y.Index }))
	}
	slices.SortFunc(batches, func(x, y []piece) int { return cmp.Or(x[0].Seq-y[0].Seq, strings.Compare(x[0].Batch, y[0].Batch)) })
	return batches, nil
}

func (s *session) pieceIn(payload types.PayloadType) (_ *piece, err error) {
	var text string
	if blob, ok := payload.(*types.PayloadTypeMemberBlob); !ok || blob.Value == nil || blob.Value.UnmarshalSmithyDocument(&text) != nil || !strings.HasPrefix(text, blobKind) {
		return nil, nil
	}
	p, fields := new(piece), strings.Split(text, " ")
	if fields[0] != blobKind+blobVersion {
		return nil, fault.New(synth.ErrConfig, "agentcore", "Upgrade Synth.",
			"the memory %s was written by a newer version of Synth", s.memory)
	}
	if p.Data, err = base64.StdEncoding.DecodeString(fields[len(fields)-1]); err != nil || len(fields) != 3 || json.Unmarshal([]byte(fields[1]), p) != nil {
		return nil, s.damaged("has a damaged event")
	}
	return p, nil
}
