// Package fakeaws is AWS for tests, at one address on loopback. It checks every signature,
// passes the older services on to moto, and mocks the rest with their documented names,
// limits, paging and errors.
package fakeaws

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// The dummy account.
const (
	KeyID     = "testing"
	SecretKey = "a-dummy-secret-key-for-tests"
	Token     = "a-dummy-session-token-for-tests"
	Account   = "123456789012"
)

type object = map[string]any

// AWS is the server. Hold its lock to touch its fields while requests may come.
type AWS struct {
	URL string
	sync.Mutex
	// Calls counts the mocked operations that were answered, and Throttled those that were not.
	Calls     map[string]int
	Throttled int
	// ThrottleEvery, if positive, refuses every so many mocked calls.
	ThrottleEvery int
	// Before, if set, may refuse an operation, and After may lose the reply of one that took effect.
	Before, After func(operation string) *Refusal

	Memory
	Tools
	Control
	Scores

	t      testing.TB
	mux    *http.ServeMux
	moto   http.Handler
	serial int
}

// A Refusal is an error as AWS gives it.
type Refusal struct {
	Status        int
	Code, Message string
}

func invalid(format string, args ...any) *Refusal {
	return &Refusal{http.StatusBadRequest, "ValidationException", fmt.Sprintf(format, args...)}
}

func notFound(what string) *Refusal {
	return &Refusal{http.StatusNotFound, "ResourceNotFoundException", what + " not found"}
}

func (r *Refusal) send(w http.ResponseWriter) {
	w.Header().Set("X-Amzn-Errortype", r.Code)
	w.WriteHeader(r.Status)
	_ = json.NewEncoder(w).Encode(object{"message": r.Message})
}

// Start starts the server, without moto.
func Start(t testing.TB) *AWS {
	a := &AWS{t: t, mux: http.NewServeMux(), Calls: map[string]int{}}
	a.addMemory()
	a.addTools()
	a.addControl()
	a.addScores()
	server := httptest.NewServer(a)
	t.Cleanup(server.Close)
	a.URL = server.URL
	return a
}

// Env returns the variables that lead every AWS client here, and to none of this machine's settings.
func (a *AWS) Env() []string {
	return []string{
		"AWS_ENDPOINT_URL=" + a.URL, "AWS_EC2_METADATA_DISABLED=true", "AWS_CONFIG_FILE=/dev/null", "AWS_SHARED_CREDENTIALS_FILE=/dev/null", "AWS_PROFILE=",
		"AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=" + KeyID, "AWS_SECRET_ACCESS_KEY=" + SecretKey, "AWS_SESSION_TOKEN=" + Token,
	}
}

// Use is Start for clients in this process.
func Use(t testing.TB) *AWS {
	a := Start(t)
	for _, entry := range a.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return a
}

// Count returns how often an operation was answered.
func (a *AWS) Count(operation string) int {
	a.Lock()
	defer a.Unlock()
	return a.Calls[operation]
}

// With runs a function under the lock.
func (a *AWS) With(do func()) {
	a.Lock()
	defer a.Unlock()
	do()
}

var authorization = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=[^/]+/\d+/([^/]+)/([^/]+)/aws4_request, SignedHeaders=([^,]+), `)

func (a *AWS) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	signed := authorization.FindStringSubmatch(r.Header.Get("Authorization"))
	switch {
	case signed == nil || !signatureHolds(r, body, signed[1], signed[2], strings.Split(signed[3], ";")):
		// AWS, too, quotes the request.
		(&Refusal{http.StatusForbidden, "InvalidSignatureException", "The canonical string was x-amz-security-token:" + r.Header.Get("X-Amz-Security-Token")}).send(w)
	case slices.Contains([]string{"sts", "iam", "ecr", "ssm", "secretsmanager"}, signed[2]) && a.moto != nil:
		a.moto.ServeHTTP(w, r)
	default:
		r.Host = signed[2] // the routes are those of the service that was signed for
		a.mux.ServeHTTP(w, r)
	}
}

func signatureHolds(r *http.Request, body []byte, region, service string, headers []string) bool {
	again, _ := http.NewRequest(r.Method, "http://"+r.Host+r.RequestURI, bytes.NewReader(body))
	for _, name := range headers {
		if values := r.Header.Values(name); values != nil && name != "content-length" {
			again.Header[http.CanonicalHeaderKey(name)] = values
		}
	}
	at, _ := time.Parse("20060102T150405Z", r.Header.Get("X-Amz-Date"))
	sum := sha256.Sum256(body)
	credentials := aws.Credentials{AccessKeyID: KeyID, SecretAccessKey: SecretKey, SessionToken: Token}
	err := v4.NewSigner().SignHTTP(r.Context(), credentials, again, hex.EncodeToString(sum[:]), service, region, at)
	return err == nil && again.Header.Get("Authorization") == r.Header.Get("Authorization")
}

// mock adds an operation, whose answer is JSON or else an http.HandlerFunc.
func mock[In any](a *AWS, operation, pattern string, answer func(*http.Request, In) (any, *Refusal)) {
	a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		var in In
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&in); err != nil && err != io.EOF {
			invalid("%v", err).send(w)
			return
		}
		a.Lock()
		defer a.Unlock()
		var out any
		var refused *Refusal
		if a.serial++; a.ThrottleEvery > 0 && a.serial%a.ThrottleEvery == 0 {
			a.Throttled++
			refused = &Refusal{http.StatusTooManyRequests, "ThrottledException", "Rate exceeded"}
		} else if a.Before != nil {
			refused = a.Before(operation)
		}
		if refused == nil {
			out, refused = answer(r, in)
		}
		if refused == nil {
			if a.Calls[operation]++; a.After != nil {
				refused = a.After(operation)
			}
		}
		if handler, raw := out.(http.HandlerFunc); refused != nil {
			refused.send(w)
		} else if raw {
			handler(w, r)
		} else {
			_ = json.NewEncoder(w).Encode(out)
		}
	})
}

// page returns some items, fewer than were asked for as AWS may, and the token of the rest.
func page[T any](items []T, token string, asked, most int) (_ []T, next *string, _ *Refusal) {
	from, _ := strconv.Atoi(token)
	if asked < 0 || asked > 100 || from > len(items) {
		return nil, nil, invalid("maxResults must be between 1 and 100, and nextToken one that was given")
	}
	if asked == 0 {
		asked = 20
	}
	to := min(len(items), from+min(asked, most))
	if to < len(items) {
		next = new(strconv.Itoa(to))
	}
	return append([]T{}, items[from:to]...), next, nil
}

func matches(pattern, text string) bool {
	return regexp.MustCompile("^(?:" + pattern + ")$").MatchString(text)
}
