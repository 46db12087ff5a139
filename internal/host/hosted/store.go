package hosted

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"syscall"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// open sends a call and reads its first reply.
func (g *Guest) open(ctx context.Context, c call) (out reply, more *gob.Decoder, body io.ReadCloser, err error) {
	var data bytes.Buffer
	if err = gob.NewEncoder(&data).Encode(c); err == nil {
		body, err = g.post(ctx, "/store", data.Bytes())
	}
	if err == nil {
		more = gob.NewDecoder(body)
		if err = more.Decode(&out); err == nil && out.Err == nil {
			return out, more, body, nil
		}
		body.Close()
	}
	switch {
	case out.Err != nil:
		return out, nil, nil, out.Err
	case ctx.Err() != nil:
		return out, nil, nil, ctx.Err()
	}
	return out, nil, nil, errors.Join(fault.New(journal.ErrStore, "store", "Resume the run.", "the host's store cannot be reached"), err)
}

func (g *Guest) do(ctx context.Context, c call) (reply, error) {
	out, _, body, err := g.open(ctx, c)
	if err == nil {
		_, _ = io.Copy(io.Discard, body) // so that the connection is kept
		body.Close()
	}
	return out, err
}

func (g *Guest) Head(ctx context.Context, id string) (journal.Head, error) {
	out, err := g.do(ctx, call{Op: "head", ID: id})
	if err != nil {
		return journal.Head{}, err
	}
	return out.Heads[0], nil
}

func (g *Guest) Read(ctx context.Context, id string, from int64, limit int) ([]journal.Record, error) {
	out, err := g.do(ctx, call{Op: "read", ID: id, From: from, Limit: limit})
	return out.Records, err
}

func (g *Guest) List(ctx context.Context, q journal.Query) ([]journal.Head, error) {
	out, err := g.do(ctx, call{Op: "list", Query: q})
	return out.Heads, err
}

func (g *Guest) Post(ctx context.Context, id, key string, data []byte) ([]byte, error) {
	out, err := g.do(ctx, call{Op: "post", ID: id, Key: key, Data: data})
	return out.Data, err
}

func (g *Guest) Delete(ctx context.Context, id string) error {
	_, err := g.do(ctx, call{Op: "delete", ID: id})
	return err
}

func (g *Guest) Get(ctx context.Context, space, key string) ([]byte, error) {
	out, err := g.do(ctx, call{Op: "get", ID: space, Key: key})
	return out.Data, err
}

func (g *Guest) Put(ctx context.Context, space, key string, value []byte) error {
	_, err := g.do(ctx, call{Op: "put", ID: space, Key: key, Data: value})
	return err
}

func (g *Guest) Add(ctx context.Context, space, key string, value []byte) error {
	_, err := g.do(ctx, call{Op: "add", ID: space, Key: key, Data: value})
	return err
}

func (g *Guest) Remove(ctx context.Context, space, key string) error {
	_, err := g.do(ctx, call{Op: "remove", ID: space, Key: key})
	return err
}

func (g *Guest) Scan(ctx context.Context, space, after string, limit int) ([]journal.Entry, error) {
	out, err := g.do(ctx, call{Op: "scan", ID: space, Key: after, Limit: limit})
	return out.Entries, err
}

func (g *Guest) Close() error {
	g.http.CloseIdleConnections()
	return nil
}

func (g *Guest) Claim(ctx context.Context, id string, notify func()) (journal.Writer, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	out, more, body, err := g.open(context.WithoutCancel(ctx), call{Op: "claim", ID: id})
	if err != nil {
		return nil, err
	}
	if notify != nil {
		go func() {
			for more.Decode(new(reply)) == nil {
				notify()
			}
			notify() // the claim is lost, unless it was released
		}()
	}
	return &writer{guest: g, claim: out.Claim, seq: out.Seq, body: body}, nil
}

type writer struct {
	guest      *Guest
	claim, seq int64
	body       io.Closer
}

func (w *writer) Seq() int64 { return w.seq }

func (w *writer) Append(ctx context.Context, b journal.Batch) error {
	_, err := w.guest.do(context.WithoutCancel(ctx), call{Op: "append", Claim: w.claim, Batch: b})
	if errors.Is(err, syscall.ECONNREFUSED) {
		return errClaimLost // it ended with the host
	}
	if err == nil {
		w.seq += int64(len(b.Records))
	}
	return err
}

func (w *writer) Inbox(ctx context.Context) ([]journal.Entry, error) {
	out, err := w.guest.do(ctx, call{Op: "inbox", Claim: w.claim})
	return out.Entries, err
}

func (w *writer) Release(ctx context.Context) error {
	_, _ = w.guest.do(context.WithoutCancel(ctx), call{Op: "release", Claim: w.claim}) // closing releases it too, a moment later
	return w.body.Close()
}
