package bedrock

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/smithy-go/logging"

	"github.com/synth/synth/internal/protocol/awsendpoint"
	"github.com/synth/synth/llm"
	"github.com/synth/synth/provider/internal/adapter"
)

const credentialsCure = "Set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or log in to an AWS_PROFILE."

// ownHost is exact because anyone can have a name under amazonaws.com, such as a load balancer's.
var ownHost = regexp.MustCompile(`(^|\.)bedrock-runtime(-fips)?\.[a-z]+(-[a-z]+)+-\d+\.(vpce\.)?amazonaws\.com$`)

func (c Config) endpoint() adapter.Endpoint {
	e := adapter.Endpoint{Provider: "bedrock", Advice: map[llm.ErrorKind]string{
		llm.ErrAuth:     "Check that the AWS credentials are current, and may invoke this model in this region.",
		llm.ErrNotFound: "Check the model's id, and that this region offers it.",
	}}
	// This reads variables and files. Credentials are fetched at the first call, and
	// the defaults mode is fixed because "auto" would ask the instance metadata service.
	shared, err := config.LoadDefaultConfig(context.Background(), config.WithRegion(c.Region),
		config.WithSharedConfigProfile(c.Profile), config.WithLogger(logging.Nop{}), config.WithDefaultsMode(aws.DefaultsModeLegacy))
	if err != nil {
		e.Fail("the AWS configuration cannot be read: "+err.Error(), "Check AWS_PROFILE and the files in ~/.aws.")
		return e
	}
	if shared.Region == "" && c.BaseURL == "" {
		e.Fail("no AWS region is set", "Set AWS_REGION, such as us-east-1.")
		return e
	}
	shared.Region = cmp.Or(shared.Region, "us-east-1")
	usual, err := awsendpoint.Resolve(shared, awsendpoint.Service{ID: "Bedrock Runtime", Host: "bedrock-runtime"})
	if err != nil {
		e.Fail(err.Error(), "Check AWS_REGION and AWS_ENDPOINT_URL_BEDROCK_RUNTIME.")
		return e
	}
	if !e.SetURL(cmp.Or(c.BaseURL, usual)) {
		return e
	}

	trusted := e.At(usual) || e.Loopback() || ownHost.MatchString(strings.ToLower(e.URL.Hostname()))
	key := c.APIKey
	if trusted {
		key = cmp.Or(key, os.Getenv("AWS_BEARER_TOKEN_BEDROCK"))
	}
	key = strings.TrimSpace(key)
	e.Protect(key, c.Header, c.AllowHTTP)
	signs := key == "" && trusted
	if signs {
		e.RequireTLS(c.AllowHTTP)
		e.Secrets = append(e.Secrets, os.Getenv("AWS_SECRET_ACCESS_KEY"), os.Getenv("AWS_SESSION_TOKEN"))
	}
	base, client, signer := e.URL, adapter.Client(c.HTTPClient), v4.NewSigner()
	e.Send = func(ctx context.Context, path string, body []byte) (*http.Response, error) {
		req, err := adapter.NewRequest(ctx, base, path, c.Header, body)
		if err != nil {
			return nil, err
		}
		if key != "" {
			req.Header.Set("Authorization", "Bearer "+key)
		}
		if !signs {
			return client.Do(req)
		}
		credentials, err := shared.Credentials.Retrieve(ctx)
		if err == nil {
			sum := sha256.Sum256(body)
			err = signer.SignHTTP(ctx, credentials, req, hex.EncodeToString(sum[:]), "bedrock", shared.Region, time.Now())
		}
		if err != nil {
			return nil, adapter.ConfigError("there are no AWS credentials: "+err.Error(), credentialsCure)
		}
		resp, err := client.Do(req)
		if err == nil && resp.StatusCode == http.StatusForbidden {
			// A refused signature is explained by quoting the request, token and all.
			adapter.Redact(resp, credentials.SessionToken)
		}
		return resp, err
	}
	return e
}
