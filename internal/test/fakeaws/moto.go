package fakeaws

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/synth/synth/internal/test/testenv"
)

// login is what moto's ECR hands out.
var login = authn.Basic{Username: "AWS", Password: Account + "-auth-token"}

// WithMoto adds STS, IAM, SSM, Secrets Manager and ECR, whose images go to a real registry in this process.
// Its repositories under public/ need no login.
func (a *AWS) WithMoto() *AWS {
	images := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); (user != login.Username || password != login.Password) && !strings.HasPrefix(r.URL.Path, "/v2/public/") {
			w.Header().Set("WWW-Authenticate", `Basic realm="ecr"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		images.ServeHTTP(w, r)
	}))
	a.t.Cleanup(server.Close)
	a.Registry = server.Listener.Addr().String()
	moto, _ := url.Parse(testenv.Moto(a.t).URL)
	ecr := regexp.MustCompile(`\d{12}\.dkr\.ecr\.[\w-]+\.amazonaws\.com`)
	a.moto = &httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) { p.SetURL(moto) },
		ModifyResponse: func(resp *http.Response) error {
			body, err := io.ReadAll(resp.Body)
			resp.Body.Close()
			resp.Header.Del("Content-Length")
			resp.Header.Del("X-Amz-Crc32")
			resp.Body = io.NopCloser(bytes.NewReader(ecr.ReplaceAll(body, []byte(a.Registry))))
			return err
		},
	}
	return a
}

// Image reads an image from the registry.
func (a *AWS) Image(uri string) (v1.Image, error) {
	ref, err := name.ParseReference(uri)
	if err != nil || ref.Context().RegistryStr() != a.Registry {
		return nil, fmt.Errorf("%s is not in ECR", uri)
	}
	return remote.Image(ref, remote.WithAuth(&login))
}

func (a *AWS) checkImage(uri string) error {
	image, err := a.Image(uri)
	if err != nil {
		return err
	}
	config, err := image.ConfigFile()
	if err == nil && config.OS+"/"+config.Architecture != "linux/arm64" {
		err = fmt.Errorf("architecture incompatible for %s", uri)
	}
	return err
}
