// Package poolfile reads the files that declare pools: Karpenter's NodePools,
// eksctl's ClusterConfigs, and lists of impact.Pool.
package poolfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/legacy/document"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/legacy/tree"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// A Side holds the pools that some files declare.
type Side struct {
	pools              []*pool.Pool
	places             map[place]int
	classes            []pool.NodeClass
	notChecked, unread []string
}

type place struct {
	cluster string
	pool.ID
}

// Read adds the pools of a file. A pool that is given twice counts as the last
// file has it.
func (s *Side) Read(f document.File) error {
	documents, err := f.Documents()
	if err != nil {
		return err
	}
	if len(documents) == 0 {
		return f.ErrEmpty()
	}
	declares := false
	var written []*pool.Pool
	for _, d := range documents {
		found := true
		if bytes.HasPrefix(d.JSON, []byte("[")) {
			written, err = appendWritten(written, d.JSON, f.Name)
		} else {
			found, err = s.ReadObject(d.JSON, f.Name)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", d.Place, err)
		}
		declares = declares || found
	}
	if !declares {
		return fmt.Errorf("%s: it has no NodePool of Karpenter, ClusterConfig of eksctl or list of pools; give a plan with --plan, and workloads as arguments", f.Name)
	}
	s.add(written...)
	return nil
}

func (s *Side) add(pools ...*pool.Pool) {
	if s.places == nil {
		s.places = map[place]int{}
	}
	for _, p := range pools {
		if i, given := s.places[place{p.Cluster, p.ID()}]; given {
			s.pools[i] = p
		} else {
			s.places[place{p.Cluster, p.ID()}], s.pools = len(s.pools), append(s.pools, p)
		}
	}
}

// ReadObject adds the pools of one object, and reports whether it is of a kind
// that declares any.
func (s *Side) ReadObject(data []byte, source string) (found bool, err error) {
	var m tree.Marked
	if err := json.Unmarshal(data, &m.Data); err != nil {
		return false, err
	}
	v := tree.New(m)
	if !v.IsMap() || v.Get("kind").IsEmpty() {
		return false, errors.New("it has no kind, and is not a list of pools; give a plan with --plan")
	}
	found = s.readValue(v, source)
	return found, v.Err()
}

func (s *Side) readValue(v tree.Value, source string) (found bool) {
	switch kind, apiVersion := v.Get("kind").Text(), v.Get("apiVersion").Text(); {
	case IsNodePool(v):
		s.add(NodePool(v, source))
	case IsNodeClass(v):
		s.classes = append(s.classes, NodeClass(v))
	case kind == "ClusterConfig" && strings.HasPrefix(apiVersion, "eksctl.io/"):
		s.readEksctl(v, source)
	case strings.HasSuffix(kind, "List"):
		items := v.Get("items").List()
		found = len(items) == 0 // as kubectl prints it when there are none
		for _, item := range items {
			found = s.readValue(item, source) || found
		}
		return found
	case kind == "NodePool" && !strings.Contains(apiVersion, "/"):
		v.Get("apiVersion").Fail("karpenter.sh/v1")
	case strings.HasPrefix(apiVersion, "karpenter.sh/") && !v.Get("spec", "template").IsNull():
		v.Get("kind").Fail("NodePool") // left out, it would count as deleted
	default:
		s.unread = append(s.unread, fmt.Sprintf("%s %s in %s", kind, v.Get("metadata", "name").Text(), source))
		return false
	}
	return true
}

// Changes returns the pools of each side as deleted and as created, for the caller
// to pair once it has picked a cluster.
func Changes(before, after *Side) *pool.Set {
	set := &pool.Set{NotChecked: slices.Concat(before.notChecked, after.notChecked), ClassesBefore: before.classes, ClassesAfter: after.classes}
	for _, p := range before.pools {
		set.Changes = append(set.Changes, pool.Change{Before: p})
	}
	for _, p := range after.pools {
		set.Changes = append(set.Changes, pool.Change{After: p})
	}
	if unread := slices.Concat(before.unread, after.unread); unread != nil {
		set.NotChecked = append(set.NotChecked, words.Some(unread)+": --before and --after read only NodePools, ClusterConfigs and lists of pools.")
	}
	return set
}
