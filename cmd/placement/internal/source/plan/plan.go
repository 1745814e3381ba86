// Package plan streams what "terraform show -json" or "tofu show -json" prints for a plan.
package plan

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// Read gives the sink each resource and data source, once for each side on which it
// exists, or once for both if it does not change. A kubernetes_manifest or
// kubectl_manifest gives the Kubernetes objects that it applies.
func Read(name string, r io.Reader, sink object.Sink) error {
	p, err := decode(r)
	if err == nil {
		s := stream{sink, p.Configuration.Root.blocks(), map[string]bool{}}
		err = s.plan(p)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

type stream struct {
	sink    object.Sink
	configs map[string]*object.Config
	planned map[string]bool // the resources that have a change
}

func (s stream) plan(p *printed) error {
	for i, rc := range p.Changes {
		if rc.Change == nil {
			return fmt.Errorf("resource_changes[%d] has no change", i)
		}
		s.planned[rc.Address+rc.Deposed], s.planned[rc.PreviousAddress+rc.Deposed] = true, true
		if err := s.change(rc); err != nil {
			return err
		}
	}
	var deferred []string
	for _, d := range p.Deferred {
		deferred = append(deferred, d.Change.Address)
	}
	if deferred != nil {
		s.sink.Note("The changes that the plan defers: " + words.Some(deferred) + ".")
	}
	// Data sources are only in the prior state, and so is all that -target leaves out.
	return s.unchanged(p.PriorState.Values.Root)
}

func (s stream) change(rc resourceChange) error {
	c := rc.Change
	creates, deletes := slices.Contains(c.Actions, "create"), slices.Contains(c.Actions, "delete")
	was := rc.object(object.Before, c.Before, nil, c.BeforeSensitive)
	now := rc.object(object.After, c.After, c.AfterUnknown, c.AfterSensitive)
	r := rc.resource(rc.Module, rc.Deposed)

	if slices.Contains(c.Actions, "forget") || deletes && isAbandoned(was) {
		kept := *r
		kept.Forgotten, was.Sides = true, object.Both
		if err := s.send(&kept, was); err != nil || !creates {
			return err
		}
		was, deletes = nil, false
	}
	r.Created, r.Replaced = creates, creates && deletes
	if creates {
		r.Config = s.configs[indexes.ReplaceAllString(rc.Address, "")]
	} else if was.exists() && now.exists() && !now.Unknown.Any() && bytes.Equal(was.JSON, now.JSON) {
		now.Secret.Set(was.Secret)
		now.Sides, was = object.Both, nil
	}
	return s.send(r, was, now)
}

// isAbandoned reports whether Google's provider leaves a resource in the cloud when it deletes it.
func isAbandoned(v *version) bool {
	var attributes struct {
		Policy string `json:"deletion_policy"`
	}
	return strings.HasPrefix(v.Kind, "google_") && unmarshal(v.JSON, &attributes) == nil && attributes.Policy == "ABANDON"
}

func (s stream) unchanged(m stateModule) error {
	for _, r := range m.Resources {
		if s.planned[r.Address+r.Deposed] {
			continue
		}
		if err := s.send(r.resource(m.Address, r.Deposed), r.object(object.Both, r.Values, nil, r.Sensitive)); err != nil {
			return err
		}
	}
	for _, child := range m.Children {
		if err := s.unchanged(child); err != nil {
			return err
		}
	}
	return nil
}

// A version is a resource on one side, or on both.
type version struct{ object.Object }

func (v *version) exists() bool {
	return v != nil && (jsontext.Value(v.JSON).Kind() == '{' || v.Unknown.Whole)
}

func (s stream) send(r *object.Resource, versions ...*version) (err error) {
	var earlier []object.Object
	for _, v := range versions {
		if !v.exists() {
			continue
		}
		v.Resource = r
		objects := []object.Object{v.Object}
		if unwrap := wrappers[v.Kind]; unwrap != nil && !r.IsData {
			if objects, err = s.applied(v.Object, unwrap, earlier); err != nil {
				return fmt.Errorf("%s: %w", r.Address, err)
			}
		}
		for _, o := range objects {
			if err := s.sink.Object(o); err != nil {
				return err
			}
		}
		earlier = objects
	}
	return nil
}
