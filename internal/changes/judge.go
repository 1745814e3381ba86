package changes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/impact"
)

// A Standard says what a review is held to.
type Standard int

// The standards. Each asks all that the one before it does.
const (
	NeverFalse Standard = iota // for pools that leave out facts about the change itself
	Sizeless                   // never silent either, but for workloads that count hostnames
	Sized                      // never silent about any workload
	Exact                      // no Unsure, and a finding exactly where something breaks
)

// A Score counts workloads over many reviews.
type Score struct {
	Broke, Named     int // Named got Stranded or Dropped
	Unharmed, Unsure int // Unsure counts only the unharmed
}

func (s Score) String() string {
	return fmt.Sprintf("named %d of %d breakages, unsure of %d of %d unharmed", s.Named, s.Broke, s.Unsure, s.Unharmed)
}

// Judge reviews the change as the pools describe it, and returns each way in
// which the findings fall short of the standard, given what ran.
func (s *Score) Judge(c *Change, before, after []impact.Pool, standard Standard) (faults []string) {
	findings, err := c.Compare(before, after)
	if err != nil {
		return []string{err.Error()}
	}
	for _, w := range c.subjects() {
		onHosts := func(c corev1.TopologySpreadConstraint) bool { return c.TopologyKey == corev1.LabelHostname }
		countsHosts := func(w *subject) bool {
			return w != nil && (slices.Contains(w.apartKeys(), corev1.LabelHostname) || slices.ContainsFunc(w.spreads(), onHosts))
		}
		if standard <= Sizeless && (countsHosts(w) || countsHosts(c.earlier(w))) {
			continue
		}
		pools, reasons := map[impact.Outcome][]string{}, []string(nil)
		for _, f := range findings {
			if f.Workload.Pod.Name == w.Name {
				pools[f.Outcome], reasons = append(pools[f.Outcome], f.Pool), append(reasons, f.Reasons...)
				if len(f.Reasons) == 0 || len(f.Causes) == 0 && f.Outcome != impact.Unplaced {
					faults = append(faults, fmt.Sprintf("%s is %s for no reason", w.Name, f.Outcome))
				}
			}
		}
		standard := standard
		// Volumes with a spread over hosts are only bounded: in general the scheduler's choices decide.
		if w.volumeZones != nil && slices.ContainsFunc(w.spreads(), onHosts) {
			standard = min(standard, Sized)
		}
		// What ran does not show that an edit takes some nodes of a pool from a DaemonSet.
		if old := c.earlier(w); w.Kind == "DaemonSet" && old != nil && !reflect.DeepEqual(old.Spec, w.Spec) {
			standard = min(standard, Sized)
		}
		if c.earlier(w) == nil && standard < Exact { // what is unknown raises no doubt about a new workload
			standard = NeverFalse
		}
		if fault := s.judge(c, w, pools, standard); fault != "" {
			text, _ := json.Marshal([]any{w.Kind, w.Spec, w.volumeZones, c.earlier(w), before, after})
			faults = append(faults, fmt.Sprintf("%s: %s ran %v, then %v, and got %v %q\n%s", fault, w.Name, c.RanBefore[w.Name], c.RanAfter[w.Name], pools, reasons, text))
		}
	}
	return faults
}

// Compare returns the findings for the change's workloads on the pools.
func (c *Change) Compare(before, after []impact.Pool) ([]impact.Finding, error) {
	now, err := c.Workloads()
	was := now
	if c.Earlier != nil && err == nil {
		was, err = c.Earlier.Workloads()
	}
	if err != nil {
		return nil, err
	}
	return impact.Compare(impact.Cluster{Pools: before, Workloads: was}, impact.Cluster{Pools: after, Workloads: now})
}

// earlier returns a workload as it was before the change, or nil if it is new.
func (c *Change) earlier(w *subject) *subject {
	all := cmp.Or(c.Earlier, c).subjects()
	if i := slices.IndexFunc(all, func(old *subject) bool { return old.Name == w.Name }); i >= 0 {
		return all[i]
	}
	return nil
}

func (s *Score) judge(c *Change, w *subject, pools map[impact.Outcome][]string, standard Standard) (fault string) {
	was, now := c.RanBefore[w.Name], c.RanAfter[w.Name]
	old := c.earlier(w)
	missed, doubted := c.missed(w)
	broke := missed != nil || w.Kind != "DaemonSet" && w.fallsShort(old, was, now)
	if old == nil && pools[impact.Dropped] != nil { // too large for the nodes that it selects
		missed, broke = pools[impact.Dropped], true
	}
	named, unsure := pools[impact.Stranded] != nil || pools[impact.Dropped] != nil, !slices.Equal(pools[impact.Unsure], doubted)
	add := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	add(&s.Broke, broke)
	add(&s.Named, broke && named)
	add(&s.Unharmed, !broke)
	add(&s.Unsure, !broke && unsure && pools[impact.Unsure] != nil)

	unplaced := was.Count()+now.Count() == 0 && !broke
	switch {
	case pools[impact.Stranded] != nil && (w.Kind == "DaemonSet" || now.Count() == w.Spec.Replicas),
		slices.ContainsFunc(pools[impact.Dropped], func(pool string) bool { return slices.Contains(now.Pools, pool) }),
		pools[impact.Unplaced] != nil && !unplaced:
		return "false"
	case standard > NeverFalse && broke && !named && pools[impact.Unsure] == nil && pools[impact.Crowded] == nil, // which takes the place of Unsure
		standard > NeverFalse && slices.ContainsFunc(missed, func(pool string) bool {
			return !slices.Contains(pools[impact.Dropped], pool) && !slices.Contains(pools[impact.Unsure], pool)
		}):
		return "silent"
	case standard == Exact && (unsure || named != broke || !slices.Equal(missed, pools[impact.Dropped]) || unplaced != (pools[impact.Unplaced] != nil)):
		return "inexact"
	}
	return ""
}

// Count returns the number of replicas, or of a DaemonSet's pools.
func (r Ran) Count() int { return r.Bound + len(r.Pools) + len(r.Ordinals) }

// fallsShort reports whether fewer replicas run than did before, with those that the change
// adds. It compares by the volumes' zones: where a zone has room for only some of its
// ordinals, chance decides which.
func (s *subject) fallsShort(old *subject, was, now Ran) bool {
	if old == nil {
		return now.Count() < s.Spec.Replicas
	}
	wantedBefore, ranBefore := old.byZone(was)
	wanted, ran := s.byZone(now)
	for zone, n := range wanted {
		if was.Count() > 0 && ran[zone] < min(n, ranBefore[zone]+max(n-wantedBefore[zone], 0)) {
			return true
		}
	}
	return false
}

func (s *subject) byZone(r Ran) (wanted, ran map[string]int) {
	if s.volumeZones == nil {
		return map[string]int{"": s.Spec.Replicas}, map[string]int{"": r.Bound}
	}
	wanted, ran = map[string]int{}, map[string]int{}
	for i, zone := range s.volumeZones {
		if wanted[zone]++; slices.Contains(r.Ordinals, strconv.Itoa(i)) {
			ran[zone]++
		}
	}
	return wanted, ran
}
