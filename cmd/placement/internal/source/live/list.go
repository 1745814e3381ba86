package live

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/pager"
	"k8s.io/client-go/util/retry"

	"github.com/placement/placement/cmd/placement/internal/object"
)

// A lister gives a sink each object of a resource once.
type lister struct {
	Options
	client  *rest.RESTClient
	sink    object.Sink
	sinkErr error
	count   int

	// What was given of the current resource. A list starts again when its token expires.
	seen map[types.NamespacedName]bool
}

// client-go tries again by itself only if the server says when.
var backoff = wait.Backoff{Steps: 5, Duration: 200 * time.Millisecond, Factor: 3}

func isPassing(err error) bool {
	var status apierrors.APIStatus
	if errors.As(err, &status) {
		return status.Status().Code == http.StatusTooManyRequests || status.Status().Code >= http.StatusInternalServerError
	}
	return errors.Is(err, io.ErrUnexpectedEOF) || utilnet.IsConnectionReset(err) || utilnet.IsProbableEOF(err)
}

// list leaves the pager only the pages' tokens, since it would hold their items.
func (l *lister) list(ctx context.Context, version, resource string) error {
	l.seen = map[types.NamespacedName]bool{}
	tokens := map[string]bool{}
	_, _, err := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		if tokens[options.Continue] && options.Continue != "" {
			return nil, errors.New("the server sent the same page twice")
		}
		tokens[options.Continue] = true
		var page metav1.List
		return &page, retry.OnError(backoff, isPassing, func() (err error) {
			if l.Progress != nil {
				l.Progress(fmt.Sprintf("Listing %s (%d objects so far)", resource, l.count))
			}
			page.Continue, err = l.page(ctx, l.client.Get().AbsPath(version, resource), options)
			return err
		})
	}).List(ctx, metav1.ListOptions{})
	return err
}

// page returns the token of the next one.
func (l *lister) page(ctx context.Context, request *rest.Request, options metav1.ListOptions) (next string, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(l.patience(), func() {
		cancel(fmt.Errorf("the server did not answer within %s; see --request-timeout", l.Timeout))
	})
	defer silence.Stop()
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()

	if options.Limit > 0 {
		request.Param("limit", strconv.FormatInt(options.Limit, 10))
	}
	if options.Continue != "" {
		request.Param("continue", options.Continue)
	}
	body, err := request.SetHeader("Accept", "application/json").Stream(ctx)
	if err != nil {
		return "", err
	}
	defer func() { _ = body.Close() }()

	var items io.Reader = body
	if options.Limit > 0 { // otherwise it is the whole list, which may not fit in memory
		text, err := io.ReadAll(body)
		if err != nil {
			return "", err
		}
		var list struct {
			Kind     string          `json:"kind"`
			Metadata metav1.ListMeta `json:"metadata"`
		}
		if object.Decode(text, &list) != nil || !strings.HasSuffix(list.Kind, "List") {
			return "", errors.New("the reply is not a list")
		}
		items, next = bytes.NewReader(text), list.Metadata.Continue
	}
	return next, object.Read("the reply", items, func(o object.Object) error {
		silence.Reset(l.patience())
		return l.give(o)
	})
}

func (l *lister) patience() time.Duration {
	if l.Timeout <= 0 {
		return 1<<63 - 1
	}
	return l.Timeout
}

func (l *lister) give(o object.Object) error {
	name := types.NamespacedName{Namespace: o.Metadata.Namespace, Name: o.Metadata.Name}
	if l.seen[name] {
		return nil
	}
	l.seen[name] = true
	l.count++
	o.Origin, o.Input, o.Sides = object.Origin{File: object.Cluster}, object.FromLive, object.Both
	if l.sinkErr = l.sink.Object(o); l.sinkErr != nil {
		return errRefused
	}
	return nil
}

// errRefused keeps the sink's error from being taken for one of the server's.
var errRefused = errors.New("an object was refused")
