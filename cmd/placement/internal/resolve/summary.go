package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/cmd/placement/internal/words"
	"github.com/placement/placement/internal/order"
)

// summary returns false if nothing happens that bears on where pods run.
func (p *pool) summary(s Secrets) (Change, bool) {
	origin := p.Latest().Origin
	c := Change{Pool: p.name, Source: origin.File, Line: origin.Line, Action: Updated}
	switch {
	case len(p.before.groups()) == 0 && len(p.after.groups()) == 0, !p.altered && !p.replacesNodes():
		return c, false
	case p.after == nil:
		c.Action = Deleted
		return c, true
	case len(p.after.Groups) == 0:
		if c.Action, c.Closes = Emptied, p.after.KeepsNodes; c.Closes {
			c.Settings = p.changedSettings()
		}
		return c, true
	case p.before == nil:
		c.Action = Created
	case p.Replaced:
		c.Action = Replaced
	case p.replacesNodes():
		c.Action = Rebuilt
	}
	c.Settings, c.Shrinks = p.changedSettings(), p.shrinks()
	c.Details = slices.Compact(slices.Concat(p.changedTaints(s), p.changedLabels(s), p.changedSize(s), p.changedAmounts()))
	if p.After.ClassInDoubt {
		c.Details = slices.Insert(c.Details, 0, "~ its node class is not among those given")
	}
	return c, c.Action != Updated || c.Settings != nil || c.Details != nil || p.after.isWritten()
}

func (p *pool) changedSettings() (texts []string) {
	for _, e := range p.edits {
		was, now := e.Old, e.Value
		switch {
		case e.Role&declared.Quiet != 0, e.Role&declared.Computed != 0 && !now.Has():
		case e.Name == "name" && now.IsUnknown():
			texts = append(texts, "a new name")
		case e.Role&declared.Digest != 0:
			texts = append(texts, e.Name+" changes")
		case was.Secret || now.Secret:
			texts = append(texts, fmt.Sprintf("%s %s -> %[2]s", e.Name, setting.HiddenText))
		case was.IsUnknown() || now.IsUnknown():
			texts = append(texts, fmt.Sprintf("%s %s -> %s", e.Name, cmp.Or(was.String(), "none"), cmp.Or(now.String(), "none")))
		default:
			texts = append(texts, e.Name+" "+difference(was.Value, now.Value, ", ", "s"))
		}
	}
	return texts
}

// difference words a change of a list. If some entries stay, it shows only what goes and comes,
// with verbs that have this ending.
func difference(was, now []string, separator, ending string) string {
	without := func(list, other []string) []string {
		return slices.DeleteFunc(slices.Clone(list), func(entry string) bool { return slices.Contains(other, entry) })
	}
	gone, added := without(was, now), without(now, was)
	if len(gone) == len(was) {
		return cmp.Or(strings.Join(was, separator), "none") + " -> " + cmp.Or(strings.Join(now, separator), "none")
	}
	var parts []string
	if len(gone) > 0 {
		parts = append(parts, "lose"+ending+" "+strings.Join(gone, separator))
	}
	if len(added) > 0 {
		parts = append(parts, "gain"+ending+" "+strings.Join(added, separator))
	}
	return strings.Join(parts, " and ")
}

// allTaints includes the declared taints whose value is unknown.
func (s *side) allTaints() (taints placement.Taints) {
	for _, g := range s.groups() {
		taints = append(taints, g.Taints...)
	}
	if len(s.groups()) > 0 {
		for _, t := range s.taints {
			if !t.Key.IsUnknown() && !t.Effect.IsUnknown() {
				taints = append(taints, withStandIn(t))
			}
		}
	}
	order.ByString(taints)
	return slices.Compact(taints)
}

func (p *pool) changedTaints(s Secrets) (lines []string) {
	isVague := func(t declared.Taint) bool { return t.Key.IsUnknown() || t.Effect.IsUnknown() }
	if slices.ContainsFunc(p.after.taints, isVague) && (p.before == nil || p.before.declared.Placeholders != p.After.Placeholders || !slices.ContainsFunc(p.before.taints, isVague)) {
		return []string{"~ taints " + setting.UnknownText}
	}
	was, now := p.before.allTaints(), p.after.allTaints()
	for _, t := range was {
		if !slices.Contains(now, t) {
			lines = append(lines, "- taint "+s.Taint(t))
		}
	}
	for _, t := range now {
		if slices.Contains(was, t) {
			continue
		}
		line := "+ taint " + s.Taint(t)
		i := slices.IndexFunc(p.after.Added, func(a declared.AddedTaint) bool { return a.Plain() == t })
		if i >= 0 && !s.HidesKey(t.Key) && !slices.ContainsFunc(p.after.taints, func(own declared.Taint) bool { return own.Plain() == t }) {
			line += " (" + p.after.Added[i].Why + ")"
		}
		lines = append(lines, line)
	}
	return lines
}

// changedLabels compares the labels that the pool's owner declares, and those of
// the platform's that matter most.
func (p *pool) changedLabels(s Secrets) (lines []string) {
	keys := []string{corev1.LabelArchStable, corev1.LabelOSStable, corev1.LabelTopologyZone}
	if p.after.hasUnknownKeys() && (p.before == nil || !p.before.hasUnknownKeys()) {
		lines = append(lines, "~ labels "+setting.UnknownText)
	} else {
		for _, each := range p.sides() {
			keys = append(keys, each.declaredKeys()...)
		}
	}
	for _, key := range order.Set(keys) {
		was, now := labelTexts(p.before.groups(), key), labelTexts(p.after.groups(), key)
		isDeclared := slices.ContainsFunc(p.sides(), func(each *side) bool { return each.declares(key) })
		isZone, text := key == corev1.LabelTopologyZone, strings.Join(now, ",")
		what := "label " + s.key(key) + "="
		if isZone {
			what = "zones "
		}
		switch {
		case slices.Equal(was, now), s.HidesValue(key) && !isDeclared && !isZone:
		case was == nil && (isDeclared || text == "arm64" || text == "windows" || isZone && text != "none"):
			lines = append(lines, "+ "+what+s.value(key, text))
		case now == nil && isDeclared:
			lines = append(lines, "- "+what+s.value(key, strings.Join(was, ",")))
		case was == nil || now == nil:
		case s.HidesValue(key):
			lines = append(lines, fmt.Sprintf("~ %s%s -> %[2]s", what, setting.HiddenText))
		case !isZone && slices.ContainsFunc(was, func(value string) bool { return slices.Contains(now, value) }):
			lines = append(lines, "~ label "+key+" "+difference(was, now, ",", "s"))
		default:
			lines = append(lines, "~ "+what+difference(was, now, ",", ""))
		}
	}
	return lines
}

// labelTexts returns the values that a label has in the groups, or nil if they state none.
func labelTexts(groups []declared.Group, key string) (texts []string) {
	for _, g := range groups {
		switch stated, values := g.Stated(key), g.Values(key); {
		case key == corev1.LabelTopologyZone && slices.Equal(values, []string{cloud.NoAKSZone}):
			texts = append(texts, "none")
		case values != nil:
			texts = append(texts, values...)
		case stated == nil && slices.Contains(g.UnknownLabels, key):
			texts = append(texts, "(unknown)")
		case stated != nil && stated[0].Operator != placement.OpDoesNotExist:
			texts = append(texts, conditions(stated))
		}
	}
	return order.Set(texts)
}

// conditions words requirements on one key that do not list its values.
func conditions(rs placement.Requirements) string {
	var texts []string
	for _, r := range rs {
		word := map[placement.Operator]string{placement.OpNotIn: "not ", placement.OpGt: "above ", placement.OpLt: "below ", placement.OpExists: "any"}[r.Operator]
		texts = append(texts, word+strings.Join(r.Values, ","))
	}
	return "(" + words.List(texts) + ")"
}

func (p *pool) changedSize(s Secrets) []string {
	was, now := mostNodes(p.before.groups()), mostNodes(p.after.Groups)
	text := func(of *side, most int) string {
		switch {
		case most != noLimit:
			return s.amount(p.name, fmt.Sprint(most))
		case of.SizeUnknown:
			return "unknown"
		}
		return "no limit"
	}
	switch {
	case p.before == nil && now > 0 && !s.Amounts[p.name]:
		return []string{"+ up to " + words.Count(now, "node")}
	case p.before == nil || was == now:
		return nil
	}
	return []string{fmt.Sprintf("~ maximum nodes %s -> %s", text(p.before, was), text(p.after, now))}
}

// changedAmounts is for a pool in a list, whose owner writes what its nodes offer.
func (p *pool) changedAmounts() (lines []string) {
	if !p.after.isWritten() || len(p.before.groups()) != 1 || len(p.after.Groups) != 1 {
		return nil
	}
	was, now := p.before.Groups[0].Allocatable, p.after.Groups[0].Allocatable
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if old, listed := was[name]; listed && old.Cmp(now[name]) != 0 {
			lines = append(lines, fmt.Sprintf("~ allocatable %s %s -> %s", name, &old, now.Name(name, "")))
		}
	}
	return lines
}
