// Package bootstrap reads what the user data of an EC2 instance makes of its node:
// labels, taints and the kubelet's limits. It runs nothing. What it cannot read is
// unknown, and so is the effect of any command that it does not know to be harmless.
package bootstrap

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/mail"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/internal/order"
)

// A Node is what user data says of a node. Its labels and taints are valid.
type Node struct {
	Labels        placement.Labels
	Taints        placement.Taints
	UnknownLabels []string // keys that may have any value; "*" is every key
	UnknownTaints bool     // there may be more

	Kubelet    machine.Kubelet
	LocalDisks bool          // the pods' files are on the instance store
	Image      machine.Image // if the syntax shows it
	Cluster    string        // that it joins, if it says
}

const (
	maxBytes = 256 << 10 // EC2 takes 16 KiB, which may be compressed
	maxDepth = 8         // of encodings and parts within each other

	anyKey = "*"

	// unknown stands in a text for a part that is known only when the node starts.
	unknown = "\uFFFD"
)

// Read reads user data: MIME parts, nodeadm's NodeConfig, Bottlerocket's TOML, a
// shell script or cloud-config, any of which may be in base64 or gzip.
func Read(userData string) Node {
	r := reader{left: maxBytes * 4}
	r.read([]byte(userData), 0)
	return r.finish()
}

type reader struct {
	Node
	flags  []string // the kubelet's, which outrank its configuration
	opaque bool     // something was not understood
	left   int      // how many more bytes it will decode or expand
}

func (r *reader) read(data []byte, depth int) {
	if r.left -= len(data); len(data) > maxBytes || r.left < 0 || depth > maxDepth {
		r.opaque = true
		return
	}
	if unzipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		r.readFrom(unzipped, depth)
		return
	}
	text := strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n"))
	if text = strings.ReplaceAll(text, object.Placeholder, unknown); text == "" {
		return
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		r.read(decoded, depth+1)
		return
	}
	switch {
	case strings.HasPrefix(text, "#!"), strings.HasPrefix(text, "#cloud-boothook"):
		r.shell(text)
	case strings.HasPrefix(text, "#cloud-config"):
		r.cloudConfig(text)
	case strings.HasPrefix(text, "#include"), strings.HasPrefix(text, "## template"):
		r.opaque = true
	case r.multipart(text, depth), r.nodeConfigs(text), r.bottlerocket(text):
	case strings.Contains(text, "<powershell>"):
		r.Image, r.opaque = machine.Windows, true
	default:
		r.shell(text)
	}
}

func (r *reader) readFrom(from io.Reader, depth int) {
	data, err := io.ReadAll(io.LimitReader(from, maxBytes+1))
	if err != nil {
		r.opaque = true
		return
	}
	r.read(data, depth+1)
}

// multipart reports whether the text is a MIME message. A part's content says what it is, as it does to cloud-init.
func (r *reader) multipart(text string, depth int) bool {
	message, err := mail.ReadMessage(strings.NewReader(text + "\n"))
	if err != nil {
		return false
	}
	boundary := boundaryOf(message.Header.Get("Content-Type"))
	if boundary != "" {
		r.parts(multipart.NewReader(message.Body, boundary), depth)
	}
	return boundary != ""
}

func boundaryOf(contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	return parameters["boundary"]
}

func (r *reader) parts(parts *multipart.Reader, depth int) {
	for {
		part, err := parts.NextPart()
		if err != nil || depth > maxDepth {
			r.opaque = r.opaque || err != io.EOF //nolint:errorlint // a wrapped EOF is a message that is cut short
			return
		}
		if boundary := boundaryOf(part.Header.Get("Content-Type")); boundary != "" {
			r.parts(multipart.NewReader(part, boundary), depth+1)
		} else {
			r.readFrom(part, depth)
		}
	}
}

func (r *reader) finish() Node {
	r.readFlags()
	if r.opaque {
		r.UnknownLabels, r.UnknownTaints, r.Kubelet.UnknownReserved = []string{anyKey}, true, true
		if r.Kubelet.MaxPods == 0 {
			r.Kubelet.MaxPods = machine.Unknown
		}
	}
	r.UnknownLabels = order.Set(r.UnknownLabels)
	maps.DeleteFunc(r.Labels, func(key, _ string) bool { return slices.Contains(r.UnknownLabels, key) })
	return r.Node
}

func (r *reader) addLabel(key, value string) {
	switch {
	case (placement.Labels{key: ""}).Validate() != nil:
		r.UnknownLabels = append(r.UnknownLabels, anyKey)
	case (placement.Labels{key: value}).Validate() != nil:
		r.UnknownLabels = append(r.UnknownLabels, key)
	case r.Labels == nil:
		r.Labels = placement.Labels{key: value}
	default:
		r.Labels[key] = value
	}
}

func (r *reader) addTaint(t placement.Taint, err error) {
	more := append(slices.Clip(r.Taints), t)
	switch {
	case slices.Contains(r.Taints, t):
	case err != nil || len(more) > 100 || more.Validate() != nil:
		r.UnknownTaints = true
	default:
		r.Taints = more
	}
}

func (r *reader) joins(cluster string) {
	if cluster != "" && !strings.Contains(cluster, unknown) {
		r.Cluster = cluster
	}
}
