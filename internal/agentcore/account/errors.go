package account

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/smithy-go"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/text/pii"
)

// Code returns the name that AWS gave an error, or "" if AWS did not answer.
func Code(err error) string {
	if refused, ok := errors.AsType[smithy.APIError](err); ok {
		return refused.ErrorCode()
	}
	return ""
}

// SignInCure is the cure for credentials that are missing or refused.
const SignInCure = "Run `aws sso login` or `aws configure`, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."

var cures = []struct {
	words []string
	kind  synth.ErrorKind
	cure  string
}{
	{[]string{"ExpiredToken", "InvalidClientToken", "UnrecognizedClient", "Signature"}, "auth", SignInCure},
	{[]string{"AccessDenied", "Unauthorized", "Forbidden"}, "auth", "Allow that action to the role or user in IAM."},
	{[]string{"Throttl", "TooManyRequests"}, "rate_limit", "Try again in a moment."},
	{[]string{"NotFound", "NoSuch"}, synth.ErrNotFound, "Check its name, and the region."},
	{[]string{"Quota", "LimitExceeded"}, synth.ErrLimit, "Remove what is not needed, or ask AWS for a higher quota."},
	{[]string{"Conflict"}, synth.ErrConflict, "Wait for the other change to end, and try again."},
	{[]string{"Validation", "Invalid"}, "bad_request", "Mend the setting that AWS names."},
}

// Explain describes the failure of a call, given what it was doing. It returns nil for nil.
func (a Account) Explain(doing string, err error) error {
	if _, described := errors.AsType[*synth.Error](err); err == nil || described || errors.Is(err, context.Canceled) {
		return err
	}
	refused, answered := errors.AsType[smithy.APIError](err)
	if !answered {
		return fault.New("connection", "agentcore", "Check the network, the region and the credentials.",
			"%s: %s", doing, a.Scrub(err.Error()))
	}
	message := fmt.Sprintf("%s: %s: %s", doing, refused.ErrorCode(), a.Scrub(refused.ErrorMessage()))
	for _, c := range cures {
		if slices.ContainsFunc(c.words, func(word string) bool { return strings.Contains(refused.ErrorCode(), word) }) {
			return fault.New(c.kind, "agentcore", c.cure, "%s", message)
		}
	}
	return fault.New("overloaded", "agentcore", "Try again.", "%s", message)
}

const hidden = "[hidden]"

// labelled finds a credential by what stands before it, as in the request that AWS quotes when a signature is wrong.
var labelled = regexp.MustCompile(`(?i)((?:security-token|session_?token|secret_?access_?key|signature)["']?\s*[:=]\s*["']?|bearer )[\w+/=%.-]{16,}`)

// Scrub hides the account's own credentials, and any others that can be told by their form.
func (a Account) Scrub(text string) string {
	for _, secret := range a.Secrets() {
		text = strings.ReplaceAll(text, secret, hidden)
	}
	text = labelled.ReplaceAllString(text, "${1}"+hidden)
	for _, found := range slices.Backward(pii.Find(text)) {
		if found.Kind == pii.Secret {
			text = text[:found.Start] + hidden + text[found.End:]
		}
	}
	return text
}

// Secrets returns the account's secret key and session token, if they can be had at once.
func (a Account) Secrets() []string {
	const shortest = 12 // a shorter one would be found by chance
	if a.Credentials == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	own, _ := a.Credentials.Retrieve(ctx) // without any there is nothing to hide
	return slices.DeleteFunc([]string{own.SecretAccessKey, own.SessionToken}, func(s string) bool { return len(s) < shortest })
}
