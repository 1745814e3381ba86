package review

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/impact"
	"github.com/placement/placement/internal/order"
)

// An Action is what a change does to a pool.
type Action string

// The actions.
const (
	Created  Action = "created"
	Deleted  Action = "deleted"
	Emptied  Action = "emptied" // it is scaled to 0
	Replaced Action = "replaced"
	Rebuilt  Action = "rebuilt" // it stays, and its nodes are replaced
	Updated  Action = "updated"
)

// A PoolChange sums up what happens to one pool.
type PoolChange struct {
	Pool     string   `json:"pool"`
	Action   Action   `json:"action"`
	Source   string   `json:"source"`
	Settings []string `json:"settings,omitempty"` // such as "priority Regular -> Spot"
	Details  []string `json:"details,omitempty"`  // each starts with +, - or ~

	Shrinks bool `json:"-"` // it stays, with fewer nodes
}

// summary returns false if nothing happens that bears on where pods run.
func (c *change) summary(s secrets) (PoolChange, bool) {
	pc := PoolChange{Pool: c.name, Source: c.Latest().Source, Action: Updated}
	switch {
	case len(c.before) == 0 && len(c.after) == 0:
		return pc, false
	case c.After == nil:
		pc.Action = Deleted
		return pc, true
	case len(c.after) == 0:
		pc.Action = Emptied
		return pc, true
	case c.Before == nil:
		pc.Action = Created
	case c.Replaced:
		pc.Action = Replaced
	case c.replacesNodes():
		pc.Action = Rebuilt
	}
	pc.Settings, pc.Shrinks = c.changedSettings(), c.shrinks()
	pc.Details = slices.Concat(c.changedTaints(s), c.changedLabels(s), c.changedSize())
	return pc, pc.Action != Updated || pc.Settings != nil || pc.Details != nil || c.altered && isWritten(c.After)
}

func (c *change) changedSettings() (texts []string) {
	if c.Before == nil {
		return nil
	}
	for _, now := range c.After.Settings {
		i := slices.IndexFunc(c.Before.Settings, func(s pool.Setting) bool { return s.Name == now.Name })
		if i < 0 || c.Before.Settings[i].Value == now.Value {
			continue
		}
		was := c.Before.Settings[i]
		if now.Name == "name" && now.Value == pool.Unknown {
			texts = append(texts, "a new name")
			continue
		}
		if was.Secret || now.Secret {
			was.Value, now.Value = hidden, hidden
		}
		texts = append(texts, fmt.Sprintf("%s %s -> %s", now.Name, orNone(was.Value), orNone(now.Value)))
	}
	return texts
}

func orNone(value string) string {
	if value == "" {
		return "none"
	}
	return value
}

// taintsOf includes the declared taints that are partly unknown.
func taintsOf(p *pool.Pool, groups []impact.Pool) (taints placement.Taints) {
	for _, g := range groups {
		taints = append(taints, g.Taints...)
	}
	if len(groups) > 0 {
		for _, t := range p.Taints {
			if t.Value == pool.Unknown {
				t.Value = pool.NewName
			}
			taints = append(taints, t)
		}
	}
	order.ByString(taints)
	return slices.Compact(taints)
}

func (c *change) changedTaints(s secrets) (lines []string) {
	was, now := taintsOf(c.Before, c.before), taintsOf(c.After, c.after)
	if slices.ContainsFunc(now, func(t placement.Taint) bool { return t.Key == pool.Unknown }) {
		return []string{"~ taints " + pool.Unknown}
	}
	for _, t := range was {
		if !slices.Contains(now, t) {
			lines = append(lines, "- taint "+s.text(t.String()))
		}
	}
	for _, t := range now {
		if slices.Contains(was, t) {
			continue
		}
		line := "+ taint " + s.text(t.String())
		if i := slices.IndexFunc(c.After.Added, func(a pool.AddedTaint) bool { return a.Taint == t }); i >= 0 && !slices.Contains(c.After.Taints, t) {
			line += " (" + c.After.Added[i].Why + ")"
		}
		lines = append(lines, line)
	}
	return lines
}

// changedLabels compares the labels that the pool's owner declares, and those of
// the platform's that matter most.
func (c *change) changedLabels(s secrets) (lines []string) {
	keys := []string{corev1.LabelArchStable, corev1.LabelOSStable, corev1.LabelTopologyZone}
	if _, unknown := c.After.Labels[pool.Unknown]; unknown {
		lines = append(lines, "~ labels "+pool.Unknown)
	} else {
		for _, p := range c.sides() {
			keys = append(keys, p.DeclaredKeys()...)
		}
	}
	for _, key := range order.Set(keys) {
		was, now := labelText(c.before, key), labelText(c.after, key)
		declared := slices.ContainsFunc(c.sides(), func(p *pool.Pool) bool { return p.Declares(key) })
		what := "label " + key + "="
		if key == corev1.LabelTopologyZone {
			what = "zones "
		}
		switch {
		case was == now:
		case was == absent && (declared || now == "arm64" || now == "windows" || key == corev1.LabelTopologyZone && now != "none"):
			lines = append(lines, "+ "+what+s.value(key, now))
		case now == absent && declared:
			lines = append(lines, "- "+what+s.value(key, was))
		case was != absent && now != absent:
			lines = append(lines, fmt.Sprintf("~ %s%s -> %s", what, s.value(key, was), s.value(key, now)))
		}
	}
	return lines
}

// absent is no label's text, since a value holds no space.
const absent = "not stated"

// labelText returns the values that a label has in the groups.
func labelText(groups []impact.Pool, key string) string {
	var texts []string
	for _, g := range groups {
		switch stated := pool.Stated(g, key); {
		case pool.Values(g, key) != nil:
			texts = append(texts, pool.Values(g, key)...)
		case stated == nil && slices.Contains(g.UnknownLabels, key):
			texts = append(texts, "(unknown)")
		case key == corev1.LabelTopologyZone && slices.ContainsFunc(stated, isExists): // the platform has put it in no zone
			texts = append(texts, "none")
		case stated != nil && stated[0].Operator != placement.OpDoesNotExist:
			texts = append(texts, conditions(stated))
		}
	}
	if texts == nil {
		return absent
	}
	return strings.Join(order.Set(texts), ",")
}

func isExists(r placement.Requirement) bool { return r.Operator == placement.OpExists }

// conditions words requirements on one key that do not list its values.
func conditions(rs placement.Requirements) string {
	var texts []string
	for _, r := range rs {
		word := map[placement.Operator]string{placement.OpNotIn: "not ", placement.OpGt: "above ", placement.OpLt: "below ", placement.OpExists: "any"}[r.Operator]
		texts = append(texts, word+strings.Join(r.Values, ","))
	}
	return "(" + words.List(texts) + ")"
}

func (c *change) changedSize() []string {
	was, now := mostNodes(c.before), mostNodes(c.after)
	text := func(p *pool.Pool, most int) string {
		switch {
		case most != pool.NoLimit:
			return fmt.Sprint(most)
		case p.SizeUnknown:
			return "unknown"
		}
		return "no limit"
	}
	switch {
	case c.Before == nil && now > 0:
		return []string{"+ up to " + words.Count(now, "node")}
	case c.Before == nil || was == now:
		return nil
	}
	return []string{fmt.Sprintf("~ maximum nodes %s -> %s", text(c.Before, was), text(c.After, now))}
}
