// Package pull downloads charts, git repositories and files, each once. Nothing
// else that reads a repository reaches the network.
package pull

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

const timeout = 2 * time.Minute

// A Puller downloads. A nil one stands for a review without --pull. Every error
// of its methods is a *lack.Error.
type Puller struct {
	Temp     string // a folder for what is downloaded, which the caller removes
	Progress func(text string)

	downloads sync.Map
	indexing  sync.Mutex // a large index takes a gigabyte to parse
}

func once[T any](p *Puller, key string, work func() (T, error)) (T, error) {
	do, _ := p.downloads.LoadOrStore(key, sync.OnceValues(work))
	return do.(func() (T, error))()
}

// get downloads something once. what names it in a sentence, as in "its chart".
func get[T any](p *Puller, what, url, version string, download func() (T, error)) (none T, err error) {
	switch {
	case object.IsPlaceholder(url) || object.IsPlaceholder(version):
		return none, lack.Errorf("the address or version of %s is not at hand", what)
	case p == nil:
		return none, &lack.Error{Reason: what + " is in another repository", Remedy: "--pull"}
	}
	value, err := once(p, fmt.Sprintf("%T %q %q", none, url, version), func() (T, error) {
		p.Progress("Downloading " + path.Base(Redact(url)))
		return download()
	})
	if err != nil {
		cause, _, _ := strings.Cut(strings.TrimSpace(err.Error()), "\n")
		return none, lack.Errorf("%s could not be downloaded: %s", what, Redact(cause))
	}
	return value, nil
}

var (
	userInfo = regexp.MustCompile(`://[^/\s]*@`)
	query    = regexp.MustCompile(`(://[^\s?"']*)\?[^\s"']*`)
)

// Redact takes the logins and queries, which may hold tokens, out of the URLs in a text.
func Redact(text string) string {
	return query.ReplaceAllString(userInfo.ReplaceAllString(text, "://"), "$1")
}

// File downloads a file over HTTP.
func (p *Puller) File(ctx context.Context, what, url string) ([]byte, error) {
	return get(p, what, url, "", func() ([]byte, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return nil, err
		}
		response, err := (&http.Client{Timeout: timeout}).Do(request)
		if err != nil {
			return nil, err
		}
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode != http.StatusOK {
			return nil, errors.New(response.Status)
		}
		text, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, tree.MaxFileSize))
		if err != nil {
			return nil, err
		}
		return tree.Decode(text)
	})
}
