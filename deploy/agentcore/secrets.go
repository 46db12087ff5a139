package agentcore

import (
	"context"
	"encoding/json"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/synth/synth"
	"github.com/synth/synth/fault"
	"github.com/synth/synth/internal/agentcore/account"
	"github.com/synth/synth/internal/agentcore/settings"
)

// Parameter returns the value of an SSM parameter, decrypted.
func Parameter(ctx context.Context, name string) (string, error) {
	a, err := account.Open(ctx, "", "")
	if err != nil {
		return "", err
	}
	return parameter(ctx, a, name)
}

// Secret returns the value of a secret in Secrets Manager, by its name or ARN.
func Secret(ctx context.Context, id string) (string, error) {
	a, err := account.Open(ctx, "", "")
	if err != nil {
		return "", err
	}
	return secret(ctx, a, id)
}

func parameter(ctx context.Context, a account.Account, name string) (string, error) {
	var out struct{ Parameter struct{ Value string } }
	query := map[string]any{"Name": name, "WithDecryption": true}
	if err := a.Call(ctx, account.Request{Service: account.SSM, Operation: "GetParameter", Body: query}, &out); err != nil {
		return "", a.Explain("reading the parameter "+name, err)
	}
	return out.Parameter.Value, nil
}

func secret(ctx context.Context, a account.Account, id string) (string, error) {
	var out struct {
		SecretString string
		SecretBinary []byte
	}
	query := map[string]any{"SecretId": id}
	if err := a.Call(ctx, account.Request{Service: account.SecretsManager, Operation: "GetSecretValue", Body: query}, &out); err != nil {
		return "", a.Explain("reading the secret "+id, err)
	}
	return out.SecretString + string(out.SecretBinary), nil
}

// LoadSecrets reads the secrets that agentcore.yaml lists from AWS, and sets them as environment
// variables. Call it first in main, because models and stores read their variables when they are
// created. Outside a deployed runtime it does nothing.
//
//go:noinline
func LoadSecrets(ctx context.Context) error {
	listed := os.Getenv(settings.SecretsVar)
	if listed == "" {
		return nil
	}
	damaged := fault.New(synth.ErrConfig, "agentcore", "Deploy again.",
		"%s is not a JSON object of ssm: and secretsmanager: names", settings.SecretsVar)
	var references map[string]string
	if json.Unmarshal([]byte(listed), &references) != nil {
		return damaged
	}
	a, err := account.Open(ctx, "", "")
	if err != nil {
		return err
	}
	var group errgroup.Group
	for variable, reference := range references {
		group.Go(func() error {
			place, name, ok := settings.SplitSecret(reference)
			if !ok {
				return damaged
			}
			read := parameter
			if place == settings.InSecretsManager {
				read = secret
			}
			value, err := read(ctx, a, name)
			if err == nil && os.Setenv(variable, value) != nil {
				err = fault.New(synth.ErrConfig, "agentcore", "Store it as text.", "%s cannot be the value of the variable %s", name, variable)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return os.Unsetenv(settings.SecretsVar)
}
