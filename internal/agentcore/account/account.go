// Package account is how Synth's AgentCore code reaches AWS: configuration, signed
// requests, and errors that name a cure and hold no credential.
package account

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/logging"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/codec/strictjson"
	"github.com/synth/synth/internal/protocol/awsendpoint"
	"github.com/synth/synth/internal/text/clip"
)

// An Account is credentials in a region.
type Account struct{ aws.Config }

// Open reads AWS's variables and files. A region or profile that is given replaces theirs.
func Open(ctx context.Context, region, profile string) (Account, error) {
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRegion(region), config.WithSharedConfigProfile(profile),
		config.WithLogger(logging.Nop{}), config.WithRetryer(func() aws.Retryer { return Retryer() }))
	switch {
	case err != nil:
		return Account{}, fault.New(synth.ErrConfig, "agentcore", "Check the profile's name, and the files in ~/.aws.",
			"the AWS configuration cannot be read: %v", err)
	case cfg.Region == "":
		return Account{}, fault.New(synth.ErrConfig, "agentcore", "Set AWS_REGION, such as us-east-1.", "no AWS region is set")
	}
	return Account{cfg}, nil
}

// Retryer tries often and soon, since AgentCore's quotas are a few calls a second.
func Retryer(changes ...func(*retry.StandardOptions)) aws.Retryer {
	return retry.NewStandard(append(changes, func(o *retry.StandardOptions) {
		o.MaxAttempts, o.RateLimiter = 8, ratelimit.None
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
			wait := 20 * time.Millisecond << attempt
			return wait + rand.N(wait), nil
		})
	})...)
}

// Sign adds a Signature Version 4 to a request with this body.
func (a Account) Sign(req *http.Request, service string, body []byte) error {
	credentials, err := a.Credentials.Retrieve(req.Context())
	if err != nil {
		return err
	}
	sum := sha256.Sum256(body)
	return v4.NewSigner().SignHTTP(req.Context(), credentials, req, hex.EncodeToString(sum[:]), service, a.Region, time.Now())
}

// A Service is one of which Synth needs too little to link its SDK.
type Service struct {
	endpoint    awsendpoint.Service
	signingName string
	// targetPrefix comes before an operation's name, for a service that has only one path.
	targetPrefix string
}

// The services that [Account.Call] reaches.
var (
	Bedrock        = Service{awsendpoint.Service{ID: "Bedrock", Host: "bedrock"}, "bedrock", ""}
	XRay           = Service{awsendpoint.Service{ID: "XRay", Host: "xray"}, "xray", ""}
	Logs           = Service{awsendpoint.Service{ID: "CloudWatch Logs", Host: "logs"}, "logs", "Logs_20140328."}
	SSM            = Service{awsendpoint.Service{ID: "SSM", Host: "ssm"}, "ssm", "AmazonSSM."}
	SecretsManager = Service{awsendpoint.Service{ID: "Secrets Manager", Host: "secretsmanager"}, "secretsmanager", "secretsmanager."}
	ECR            = Service{awsendpoint.Service{ID: "ECR", Host: "api.ecr", DualStackHost: "ecr"}, "ecr", "AmazonEC2ContainerRegistry_V20150921."}
)

// A Request is a JSON call to a service.
type Request struct {
	Service Service
	// A request has a Path, or an Operation if the service has only one path.
	Path, Operation string
	// Body makes it a POST.
	Body any
}

// Call signs and sends a request, with retries, and decodes the reply.
func (a Account) Call(ctx context.Context, r Request, reply any) error {
	retryer := Retryer()
	for attempt := 1; ; attempt++ {
		err := a.send(ctx, r, reply)
		if err == nil || attempt == retryer.MaxAttempts() || !retryer.IsErrorRetryable(err) {
			return err
		}
		wait, _ := retryer.RetryDelay(attempt, err) // ours has no error
		if err := Wait(ctx, wait); err != nil {
			return err
		}
	}
}

func (a Account) send(ctx context.Context, r Request, reply any) error {
	const maxReply = 32 << 20
	method, body := http.MethodGet, []byte(nil)
	if r.Body != nil {
		method, body = http.MethodPost, strictjson.Must(r.Body)
	}
	base, err := awsendpoint.Resolve(a.Config, r.Service.endpoint)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(base, "/")+cmp.Or(r.Path, "/"), bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	if r.Operation != "" {
		req.Header.Set("Content-Type", "application/x-amz-json-1.1")
		req.Header.Set("X-Amz-Target", r.Service.targetPrefix+r.Operation)
	}
	if err := a.Sign(req, r.Service.signingName, body); err != nil {
		return err
	}
	resp, err := signedClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxReply))
	if err != nil {
		return err
	}
	if resp.StatusCode == http.StatusOK {
		if reply == nil {
			return nil
		}
		return json.Unmarshal(data, reply)
	}
	var fault struct {
		Type    string `json:"__type"`
		Message string
	}
	_ = json.Unmarshal(data, &fault) // it may be text
	code, _, _ := strings.Cut(cmp.Or(resp.Header.Get("X-Amzn-Errortype"), fault.Type, resp.Status), ":")
	code = code[strings.LastIndexByte(code, '#')+1:]
	return refusal{&smithy.GenericAPIError{Code: code, Message: cmp.Or(fault.Message, clip.Line(string(data), 500))}, resp.StatusCode}
}

// signedClient follows no redirect, which would take the session's token along.
var signedClient = &http.Client{Timeout: time.Minute, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

type refusal struct {
	smithy.APIError
	status int
}

func (r refusal) HTTPStatusCode() int { return r.status }

// Wait sleeps, unless ctx ends first.
func Wait(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
