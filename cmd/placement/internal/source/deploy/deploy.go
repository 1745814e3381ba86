// Package deploy has what the readers of Flux, Argo CD and Terraform's releases
// share. Each follows an object that deploys others, as one Job.
package deploy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/helm"
	"github.com/placement/placement/cmd/placement/internal/source/kustomize"
	"github.com/placement/placement/cmd/placement/internal/source/lack"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
	"github.com/placement/placement/cmd/placement/internal/source/manifest"
	"github.com/placement/placement/cmd/placement/internal/source/pull"
	"github.com/placement/placement/cmd/placement/internal/source/tree"
)

// Tools do each piece of work once, for all jobs and both sides.
type Tools struct {
	Pull      *pull.Puller // nil without --pull
	Manifests *manifest.Reader
	Charts    *helm.Loader
	Kustomize *kustomize.Builder
}

// NewTools returns tools that download with p.
func NewTools(p *pull.Puller) Tools {
	t := Tools{Pull: p, Manifests: &manifest.Reader{}, Charts: &helm.Loader{Pull: p}}
	t.Kustomize = &kustomize.Builder{Pull: p, Charts: t.Charts, Manifests: t.Manifests}
	return t
}

// A Repository is the one that is reviewed, on one side of the change.
type Repository struct {
	Files   *tree.Tree
	Remotes []string
	Dirs    []string // where a plan's relative paths may start

	// Revision returns its files at a tag or commit, or nil if the clone lacks that.
	Revision func(ctx context.Context, name string) *tree.Tree
}

// Is reports whether a URL may name the repository: it is empty, or ends as one of its remotes does.
func (r Repository) Is(url string) bool {
	return url == "" || slices.ContainsFunc(r.Remotes, func(remote string) bool { return lastSegment(remote) == lastSegment(url) })
}

func lastSegment(url string) string {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(strings.ToLower(url), ":", "/")), ".git")
}

// A Catalog holds the objects that a job may refer to.
type Catalog interface {
	// Find returns the objects of a name, the likeliest first. An empty namespace or name matches any.
	Find(t object.Type, namespace, name string) []object.Object

	// APIs lists those of the relevant groups that a CustomResourceDefinition adds, or that another object uses.
	APIs(relevant func(group string) bool) []string
}

// A Result is what a job gives. What has no origin in it has that of the followed object.
type Result struct {
	Objects []object.Object
	Unread  []object.Unread
	Notes   []string // the parts of the object that were not checked, such as "The post-renderer"
	Cluster *string  // where the objects go, if not where the followed one is; empty for the tool's own cluster
	Err     error
}

// A Job is the work on one object.
type Job struct {
	Tools
	Repository
	Catalog
	Object object.Object
	Result

	usedSecrets, hidesSecrets bool
	isPinned, ignoresPins     bool
}

// A Follower does a job. Its error is a *lack.Error if the object is only unread.
type Follower func(context.Context, *Job) error

// Do does a job. If a secret had a part in it, it is done again without any: what
// differs is then marked, and nothing is said that the second run does not say.
func (j Job) Do(ctx context.Context, follow Follower) Result {
	j.Object = amend.Fill(j.Object)
	plain := j
	j.do(ctx, follow)
	if !j.usedSecrets && !j.Object.Secret.Any() || errors.Is(j.Err, limit.ErrRunaway) {
		return j.Result
	}
	plain.Object, plain.hidesSecrets = amend.Disguise(j.Object), true
	plain.do(ctx, follow)

	const hidden = "it could not be read, and the cause may hold a secret"
	hide := func(u object.Unread) object.Unread {
		if !slices.Contains(plain.Unread, u) && !slices.ContainsFunc(plain.Objects, func(o object.Object) bool { return o.Unrendered != nil && *o.Unrendered == u }) {
			u.Kind, u.Namespace, u.Name, u.Reason = plain.Object.Kind, plain.Object.Metadata.Namespace, plain.Object.Metadata.Name, hidden
		}
		return u
	}
	r := Result{Objects: amend.MarkSecrets(j.Objects, plain.Objects), Cluster: plain.Cluster}
	for i, o := range r.Objects {
		if o.Unrendered != nil {
			r.Objects[i].Unrendered = new(hide(*o.Unrendered))
			r.Objects[i].Metadata.Namespace, r.Objects[i].Metadata.Name = r.Objects[i].Unrendered.Namespace, r.Objects[i].Unrendered.Name
		}
	}
	for _, u := range j.Unread {
		r.Unread = append(r.Unread, hide(u))
	}
	r.Notes = slices.DeleteFunc(j.Notes, func(note string) bool { return !slices.Contains(plain.Notes, note) })
	if r.Err = j.Err; j.Err != nil && (plain.Err == nil || plain.Err.Error() != j.Err.Error()) {
		r.Err = errors.New(hidden)
	}
	return r
}

func (j *Job) do(ctx context.Context, follow Follower) {
	fresh := *j
	if j.Err = j.Try(follow(ctx, j)); j.Err != nil {
		j.Objects = nil
	}
	if j.isPinned {
		j.claimWorkTree(ctx, fresh, follow)
	}
}

// Try records that the object is unread, if err says so. It returns any other error, but that of --exclude.
func (j *Job) Try(err error) error {
	why := lack.In(err)
	if errors.Is(err, errExcluded) {
		return nil
	} else if why == nil {
		return err
	}
	m := j.Object.Metadata
	j.Unread = append(j.Unread, object.Unread{Kind: j.Object.Kind, Namespace: m.Namespace, Name: m.Name, Reason: why.Reason, Remedy: why.Remedy, IsMissing: why.IsMissing})
	return nil
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)

// Decode decodes a part of an object. It is unread if a placeholder stands where no text can.
func Decode[T any](data []byte, v *T) error {
	err := object.Decode(data, v)
	if err == nil {
		return nil
	}
	without := jsonString.ReplaceAllFunc(data, func(quoted []byte) []byte {
		var text string
		if json.Unmarshal(quoted, &text) == nil && object.IsPlaceholder(text) {
			return []byte("null")
		}
		return quoted
	})
	if object.Decode(without, new(T)) == nil {
		return lack.Errorf("a part of it is not at hand (%v)", err)
	}
	return err
}

// Locate returns the tree that has a path: this repository's, or else one that is
// pulled. what names the path in a sentence, as in "its chart".
func (j *Job) Locate(ctx context.Context, what, url, revision, name string) (*tree.Tree, error) {
	if object.IsPlaceholder(name) {
		return nil, lack.Errorf("the path of %s is not at hand", what)
	}
	if j.Is(url) {
		files := j.at(ctx, url, revision)
		return files, Require(files, name)
	}
	files, err := j.Pull.Git(ctx, what, url, revision)
	if err != nil {
		return nil, err
	}
	return files, Require(files, name)
}

var errExcluded = errors.New("--exclude leaves it out")

// Require returns an error unless a tree has a path. Where it is missing, the
// deploying tools stop and delete nothing, so it is only unread.
func Require(files *tree.Tree, name string) error {
	f, err := files.Stat(name)
	switch {
	case f.Excluded:
		return errExcluded
	case err != nil:
		if top, _ := files.Stat("."); top.Pulled {
			name = files.Name(name) // which says where it was looked for
		}
		return &lack.Error{Reason: "its path " + name + " is not in the repository", IsMissing: true}
	}
	return nil
}

// Build builds a kustomization, and records its parts that are not at hand.
func (j *Job) Build(ctx context.Context, files *tree.Tree, dir string, overlay kustomize.Overlay) ([]object.Object, error) {
	built, err := j.Kustomize.Build(ctx, files, dir, overlay)
	for _, m := range built.Missing {
		j.Unread = append(j.Unread, object.Unread{Kind: "resource", Name: m.Name, Source: m.Origin.File, Line: m.Origin.Line, Reason: m.Reason, Remedy: m.Remedy})
	}
	return built.Objects, err
}

// Install renders a release, given what loading its chart returned. What is not at
// hand of the chart gives an object with its values. The origin of any other is its template.
func (j *Job) Install(ctx context.Context, r helm.Release, chart *helm.Chart, loadErr error) ([]object.Object, error) {
	rendered := helm.Rendered{Lack: lack.In(loadErr), Values: r.Values.Tree}
	if rendered.Lack == nil {
		err := loadErr
		if err == nil {
			r.APIs = append(r.APIs, j.APIs(chart.MayAskFor)...)
			rendered, err = chart.Render(ctx, r)
			if absent := chart.AbsentAPIs(r.APIs); absent != nil {
				err = cmp.Or(err, j.Try(lack.Errorf("a part of it is rendered only if the cluster has %s; give that CRD", strings.Join(absent, " or "))))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	objects := slices.Clone(rendered.Objects)
	if rendered.Lack != nil {
		release := j.Object
		release.Origin = object.Origin{}
		values := helm.Unrendered(release, rendered.Values, rendered.Lack)
		values.Unrendered.IsMissing = rendered.Lack.IsMissing
		objects = append(objects, values)
	}
	return objects, nil
}

// Add adds what a release has rendered, in its namespace and with the followed object's origin.
func (j *Job) Add(r helm.Release, objects []object.Object) {
	for _, o := range r.Values.Doubt.Apply(amend.Namespace(objects, r.Namespace)) {
		o.Origin = object.Origin{}
		j.Objects = append(j.Objects, o)
	}
}

// Note records a part of the object that was not checked.
func (j *Job) Note(part string) {
	if !slices.Contains(j.Notes, part) {
		j.Notes = append(j.Notes, part)
	}
}
