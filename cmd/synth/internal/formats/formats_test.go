package formats

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/synth/synth"
	"github.com/synth/synth/agentfile"
	"github.com/synth/synth/cmd/synth/internal/cli"
	"github.com/synth/synth/eval"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/host/bundle"
	"github.com/synth/synth/internal/test/testenv"
	"github.com/synth/synth/journal"
	"github.com/synth/synth/memory"
	"github.com/synth/synth/server"
	"github.com/synth/synth/store"
	"github.com/synth/synth/synthtest"
)

var write = flag.String("write", "", "the new `folder` of testdata to write")

// A backend starts a store from the file at a path, or empty if there is none, and can save it there.
type backend func(t *testing.T, path string) (address string, save func())

var backends = map[string]backend{
	"sqlite.db": func(t *testing.T, path string) (string, func()) {
		live := filepath.Join(t.TempDir(), "runs.db")
		copyIfThere(t, path, live)
		return live, func() { copyIfThere(t, live, path) }
	},
	"postgres.sql": func(t *testing.T, path string) (string, func()) {
		address := testenv.Postgres(t).URL
		if _, err := os.Stat(path); err == nil {
			command(t, "psql", "-v", "ON_ERROR_STOP=1", "-f", path, address)
		}
		return address, func() { command(t, "pg_dump", "--no-owner", "--restrict-key", "fixed", "-f", path, address) }
	},
	"redis.rdb": func(t *testing.T, path string) (string, func()) {
		dir := t.TempDir()
		copyIfThere(t, path, filepath.Join(dir, "dump.rdb"))
		address := testenv.Redis(t, "--dir", dir, "--appendonly", "no").URL
		return address, func() {
			client := redis.NewClient(get(redis.ParseURL(address))(t))
			defer client.Close()
			check(t, client.Save(t.Context()).Err())
			copyIfThere(t, filepath.Join(dir, "dump.rdb"), path)
		}
	},
}

func copyIfThere(t *testing.T, from, to string) {
	if data, err := os.ReadFile(from); err == nil {
		check(t, os.WriteFile(to, data, 0o644))
	}
}

func command(t *testing.T, name string, args ...string) {
	if out, err := exec.CommandContext(t.Context(), testenv.Program(t, name), args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, out)
	}
}

// serve returns a function that sends "METHOD /path" to a server on db.
func serve(t *testing.T, db journal.Store) func(line string, body []byte) json.RawMessage {
	srv := get(server.New(server.Config{Store: db, APIKey: "key", Workers: -1, Containers: &server.Containers{}, Logger: slog.New(slog.DiscardHandler)}))(t)
	t.Cleanup(func() { srv.Close() })
	return func(line string, body []byte) json.RawMessage {
		method, path, _ := strings.Cut(line, " ")
		req, reply := httptest.NewRequest(method, path, bytes.NewReader(body)), httptest.NewRecorder()
		req.Header.Set("Authorization", "Bearer key")
		if srv.ServeHTTP(reply, req); reply.Code != http.StatusOK {
			t.Fatalf("%s: %s", line, reply.Body)
		}
		return reply.Body.Bytes()
	}
}

var clock = regexp.MustCompile(`"20\d\d-[\d-]+T[\d:.]+Z"|("latency_ns":)\d+`)

// contents returns all that a store shows its users, with every time made the same.
func contents(t *testing.T, db journal.Store) []byte {
	ctx, send := t.Context(), serve(t, db)
	all := map[string]any{
		"data":  get(memory.Data{Store: db}.Get(ctx, "shared", sampleKey))(t),
		"notes": get((&memory.Semantic{Store: db, Embedder: letters{}}).Recall(ctx, "shared", "aa", 5))(t),
		"keys":  get(server.Keys(ctx, db))(t),
	}
	for _, path := range []string{"runs", "runs?label=" + url.QueryEscape("user=7"), "pending", "threads", "threads/talk", "bundles", "documents/prompts"} {
		all[path] = send("GET /v1/"+path, nil)
	}
	for _, id := range []string{"done", "paused", "doubt", "failed", "fork", "graph", "four"} {
		all[id] = send("GET /v1/runs/"+id, nil)
	}
	return clock.ReplaceAll(strictjson.Must(all), []byte(`$1"time"`))
}

func TestWrite(t *testing.T) {
	if *write == "" {
		t.Skip("needs -write")
	}
	dir := get(filepath.Abs(filepath.Join("testdata", *write)))(t)
	check(t, os.Mkdir(dir, 0o755))
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("agent.yaml", []byte("name: echo\nmodel: test\ninstructions: Be brief.\n"), 0o644))
	if cli.Main([]string{"package", "-o", filepath.Join(dir, "bundle.synth.tgz")}) != 0 {
		t.FailNow()
	}
	for name, start := range backends {
		address, save := start(t, filepath.Join(dir, name))
		db := get(store.Open(t.Context(), address))(t)
		fill(t, db)
		get(server.CreateKey(t.Context(), db, "reader", server.Read))(t)
		send := serve(t, db)
		send("POST /v1/bundles", get(os.ReadFile(filepath.Join(dir, "bundle.synth.tgz")))(t))
		send("POST /v1/documents/prompts/greeting", []byte(`{"value": {"text": "Hello, {{name}}"}}`))
		check(t, os.WriteFile(filepath.Join(dir, "contents.json"), contents(t, db), 0o644))
		check(t, synthtest.Record(filepath.Join(dir, "run.json"), get(synth.Load(t.Context(), db, "done"))(t)))
		check(t, os.WriteFile(filepath.Join(dir, "thread.json"), strictjson.Must(get(memory.Threads{Store: db}.Get(t.Context(), "talk"))(t)), 0o644))
		fillTenant(t, db)
		check(t, os.WriteFile(filepath.Join(dir, "tenant.json"), tenantContents(t, db), 0o644))
		if name == "sqlite.db" {
			saveEncrypted(t, db, filepath.Join(dir, "encrypted.db"))
		}
		check(t, db.Close())
		save()
	}
	report := get(eval.Suite{Cases: []eval.Case{{Input: "one", Expected: "one"}, {Input: "two", Expected: "three"}}}.Run(t.Context(), talker()))(t)
	check(t, report.Save(filepath.Join(dir, "report.json")))
}

func eachRelease(t *testing.T, test func(t *testing.T, dir string)) {
	releases := get(os.ReadDir("testdata"))(t)
	if len(releases) == 0 {
		t.Fatal("testdata is empty")
	}
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) { test(t, filepath.Join("testdata", release.Name())) })
	}
}

func TestStoresOpenWholeAndGoOn(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		for name, start := range backends {
			t.Run(name, func(t *testing.T) {
				address, _ := start(t, filepath.Join(dir, name))
				db := get(store.Open(t.Context(), address))(t)
				t.Cleanup(func() { db.Close() })
				opensWhole(t, db, dir)
			})
		}
	})
}

func opensWhole(t *testing.T, db journal.Store, dir string) {
	wantIndexed(t, db)
	holds(t, contents(t, db), filepath.Join(dir, "contents.json"))
	carryOn(t, db)
	if filepath.Base(dir) != "v1" { // which had no tenants
		holds(t, tenantContents(t, db), filepath.Join(dir, "tenant.json"))
		carryOn(t, journal.Tenant(db, sampleTenant))
	}
}

func TestFilesOpen(t *testing.T) {
	eachRelease(t, func(t *testing.T, dir string) {
		get(synthtest.Recording{Path: filepath.Join(dir, "run.json")}.Run(t, new(shop).clerk()))(t)
		holds(t, strictjson.Must(get(eval.LoadReport(filepath.Join(dir, "report.json")))(t)), filepath.Join(dir, "report.json"))

		var exported memory.Thread
		check(t, json.Unmarshal(get(os.ReadFile(filepath.Join(dir, "thread.json")))(t), &exported))
		threads := memory.Threads{Store: journal.NewMemory()}
		get(threads.Import(t.Context(), exported))(t)
		exported.Messages = get(threads.Get(t.Context(), "talk"))(t).Messages
		holds(t, strictjson.Must(exported), filepath.Join(dir, "thread.json"))

		data, unpacked := get(os.ReadFile(filepath.Join(dir, "bundle.synth.tgz")))(t), t.TempDir()
		manifest := get(bundle.Read(data))(t)
		check(t, bundle.Unpack(data, unpacked))
		file := get(agentfile.Load(t.Context(), filepath.Join(unpacked, manifest.Target), agentfile.Options{Progress: io.Discard}))(t)
		defer file.Close()
		if res := get(synth.Run(t.Context(), file.Runner, "hello"))(t); res.Name != "echo" || res.Text != "hello" {
			t.Errorf("the bundle's agent %s said %q", res.Name, res.Text)
		}
	})
}

// holds checks that got has all that the file has. Its objects may have gained fields.
func holds(t *testing.T, got []byte, path string) {
	t.Helper()
	var now, then any
	check(t, strictjson.Unmarshal(got, &now))
	check(t, strictjson.Unmarshal(get(os.ReadFile(path))(t), &then))
	compare(t, path+":", now, then)
}

func compare(t *testing.T, at string, now, then any) {
	t.Helper()
	object, _ := now.(map[string]any)
	list, _ := now.([]any)
	switch then := then.(type) {
	case map[string]any:
		for key := range then {
			compare(t, at+"/"+key, object[key], then[key])
		}
	case []any:
		if len(list) != len(then) {
			t.Fatalf("%s has %d items, and had %d", at, len(list), len(then))
		}
		for i := range then {
			compare(t, fmt.Sprint(at, "/", i), list[i], then[i])
		}
	default:
		if now != then {
			t.Errorf("%s is %v, and was %v", at, now, then)
		}
	}
}
