package impact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/internal/syntax"
)

// Each reason here is a sentence without its subject, the workload.

// maxShown is how many reasons of one sort a finding lists, and how many pools
// a reason names.
const maxShown = 8

// abridge drops repeats, and cuts a long list short.
func abridge(reasons []string) (out []string) {
	for _, r := range reasons {
		switch {
		case slices.Contains(out, r):
		case len(out) == maxShown:
			return append(out, "has more reasons like these, which are left out")
		default:
			out = append(out, r)
		}
	}
	return out
}

func poolText(names ...string) string {
	var words []string
	for _, name := range names[:min(len(names), maxShown)] {
		words = append(words, syntax.Word(name))
	}
	if len(names) == 1 {
		return "pool " + words[0]
	}
	if rest := len(names) - len(words); rest > 0 {
		words = append(words, fmt.Sprint(rest, " more"))
	}
	return "pools " + strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// obstacles says why the groups cannot run on those of the entries that they cannot.
func (d *demand) obstacles(groups []*group, entries []*entry) (reasons []string) {
	for _, e := range entries {
		for _, g := range groups {
			if !d.fit(g, e).possible() {
				if reasons = abridge(append(reasons, d.obstaclesOn(g, e)...)); len(reasons) > maxShown {
					return reasons
				}
			}
		}
	}
	return reasons
}

func (d *demand) obstaclesOn(g *group, e *entry) (reasons []string) {
	pool := poolText(e.Name)
	for _, t := range d.barriers(e) {
		if _, excused := d.excuse(t); !excused {
			reasons = append(reasons, fmt.Sprintf("does not tolerate %s on %s", t, pool))
		}
	}
	slices.Sort(reasons)
	for _, name := range d.spec.resources {
		if e.knowsResources() && !slices.Contains(e.Resources, name) {
			reasons = append(reasons, fmt.Sprintf("needs the resource %s, which %s lacks", name, pool))
		}
	}
	if len(g.terms) == 0 {
		return append(reasons, "has a node selector, node affinity and volumes that no node can satisfy together, on "+pool+" or any other")
	}
	if match(g.terms, e).possible() {
		return reasons
	}
	for _, t := range g.terms {
		c := t[slices.IndexFunc(t, e.refuses)]
		key := c.requirements[0].Key
		has := "no label " + key
		if value, fixed := e.Labels[key]; fixed {
			has = key + "=" + value
		} else if rs := e.varying[key]; rs != nil {
			has = syntax.Cut(rs.Keeper())
		}
		reasons = append(reasons, fmt.Sprintf("needs %s%s, but %s has %s", syntax.Cut(c.requirements.Keeper()), g.forVolume(key), pool, has))
	}
	return reasons
}

// forVolume names the volume that asks for a label, if one does.
func (g *group) forVolume(key string) string {
	for _, m := range g.mounts {
		if slices.Contains(m.keys(), key) {
			return fmt.Sprintf(" for volume %s of claim %s", syntax.Word(m.volume), syntax.Word(m.claim))
		}
	}
	return ""
}

// whatIsLost words the losses, by what keeps the groups off each pool afterwards.
func (d *demand) whatIsLost(c *change, groups []*group, losses []loss) (reasons []string) {
	for _, l := range losses {
		pool, now := poolText(l.pool), c.after.named[l.pool]
		obstacles := d.obstacles(groups, now)
		switch {
		case l.kind == lostLeader:
			reasons = append(reasons, "must be near other pods, which the change of "+pool+" may move")
		case l.kind == newDomain:
			reasons = append(reasons, fmt.Sprintf("must spread over %s, to which %s adds a domain where it may lack room", syntax.Word(l.key), pool))
			reasons = append(reasons, obstacles...)
		case now == nil:
			reasons = append(reasons, "loses "+pool+", which is removed")
		case obstacles != nil:
			reasons = append(reasons, obstacles...)
		case size(now) < size(c.before.named[l.pool]):
			reasons = append(reasons, fmt.Sprintf("loses nodes of %s, which shrinks to %d", pool, size(now)))
		default:
			reasons = append(reasons, "is affected by the change to the size, labels, resources or taints of "+pool)
		}
		if reasons = abridge(reasons); len(reasons) > maxShown {
			break
		}
	}
	return reasons
}

func size(entries []*entry) (nodes int64) {
	for _, e := range entries {
		nodes = min(nodes+e.nodes(), unlimited)
	}
	return nodes
}

func (d *demand) whyStranded(c *change, groups []*group, most int64) []string {
	reasons := d.whatIsLost(c, groups, d.losses)
	if most == 0 || len(d.groups) > 1 {
		for _, elsewhere := range d.obstacles(groups, c.after.entries) {
			if !slices.Contains(reasons, elsewhere) {
				reasons = append(reasons, elsewhere)
			}
		}
	}
	if most > 0 {
		reasons = append(reasons, fmt.Sprintf("can run at most %d of its %d replicas, given %s", most, d.Replicas, d.limitsText()))
	}
	return reasons
}

// whyDropped also says what was assumed of the state before the change.
func (d *demand) whyDropped(c *change, pool string) []string {
	reasons, ranOn := d.obstacles(d.groups, c.after.named[pool]), []string{pool}
	if c.before.named[pool] == nil {
		reasons, ranOn = append(reasons, "ran on every pool, and "+poolText(pool)+" is new"), c.before.names
	}
	var assumed []string
	for _, name := range ranOn {
		was := c.before.named[name]
		if slices.ContainsFunc(was, func(e *entry) bool { return d.fit(d.groups[0], e).certain() }) {
			continue
		}
		for _, e := range was {
			for _, u := range d.fit(d.groups[0], e).doubts {
				assumed = append(assumed, "is only assumed to have run before the change, since it "+d.doubtText(u, poolText(name)))
			}
		}
	}
	return append(reasons, abridge(assumed)...)
}

func (d *demand) limitsText() string {
	var texts []string
	if len(d.groups) > 1 {
		texts = append(texts, "its volumes")
	}
	for _, l := range d.limits {
		for _, r := range []*rule{l.spread, l.apart} {
			if r != nil && l.counts && !slices.Contains(texts, r.text()) {
				texts = append(texts, r.text())
			}
		}
	}
	return strings.Join(texts, " and ")
}

func (d *demand) whyUnplaced(c *change) []string {
	entries := slices.Concat(c.after.entries, c.before.changed)
	if len(entries) == 0 {
		return []string{"has no pool to run on, as none was given"}
	}
	return d.obstacles(d.groups, entries)
}

// whyUnsure says what is lost, and what to state about the entries.
func (d *demand) whyUnsure(c *change, groups []*group, losses []loss, entries []*entry) []string {
	var doubts []doubt
	pools := map[doubt][]string{}
	for _, e := range entries {
		for _, u := range d.doubtsAbout(groups, e) {
			if pools[u] == nil {
				doubts = append(doubts, u)
			}
			if !slices.Contains(pools[u], e.Name) {
				pools[u] = append(pools[u], e.Name)
			}
		}
	}
	var open []string
	for _, u := range doubts {
		open = append(open, d.doubtText(u, poolText(pools[u]...)))
	}
	if open = slices.Concat(abridge(open), abridge(d.caveats)); len(open) == 0 {
		open = []string{"may lack room, given " + d.limitsText() + ": that depends on where each node and replica goes; state each pool as an entry for each domain, with its MaxNodes"}
	}
	return append(d.whatIsLost(c, groups, losses), open...)
}

func (d *demand) doubtsAbout(groups []*group, e *entry) []doubt {
	var all fit
	matters := false
	add := func(f fit) {
		matters = matters || f.possible()
		for _, u := range f.doubts {
			all.doubt(u.kind, u.name)
		}
	}
	for _, g := range groups {
		add(d.fit(g, e))
	}
	for _, l := range d.limits {
		if l.spread != nil {
			add(d.counted(l.spread, e))
		}
		if key := l.key(); matters && e.split(key)[0].domain.kind == unnamed {
			all.doubt(ofLocation, key)
		}
	}
	return all.doubts
}

func (d *demand) doubtText(u doubt, pools string) string {
	switch {
	case u.kind == ofResource:
		return fmt.Sprintf("needs the resource %s; state the resources of %s", u.name, pools)
	case u.kind == ofAdmission:
		return fmt.Sprintf("tolerates %s on %s only if the cluster runs ExtendedResourceToleration; add the toleration to the pod", u.name, pools)
	case u.kind == ofClaim:
		return fmt.Sprintf("uses the claim %s, whose volume may be out of reach of %s; give the bound claim and its PersistentVolume", syntax.Word(u.name), pools)
	case u.kind == ofRuntimeClass:
		return fmt.Sprintf("gets a node selector and tolerations from RuntimeClass %s, which decide about %s; give the RuntimeClass", syntax.Word(d.spec.runtimeClass), pools)
	case u.kind == ofDaemonSet:
		return fmt.Sprintf("does not show the node affinity of its DaemonSet, which decides about %s; give the DaemonSet", pools)
	case u.name == hostname:
		return fmt.Sprintf("picks nodes by name or hostname, and those of %s are unknown", pools)
	}
	return fmt.Sprintf("depends on the label %s; state its values for %s", syntax.Word(u.name), pools)
}

func (d *demand) whyEvicted(u update) (reasons []string) {
	for _, t := range u.gained {
		one := placement.Taints{t}
		if after, evicts := d.Pod.Tolerations.EvictAfter(one); d.Pod.Tolerations.Untolerated(one) != nil && evicts {
			reasons = append(reasons, fmt.Sprintf("does not tolerate %s on %s, and is evicted at once", t, poolText(u.to.Name)))
		} else if evicts {
			reasons = append(reasons, fmt.Sprintf("tolerates %s on %s for only %s", t, poolText(u.to.Name), after))
		}
	}
	return reasons
}
