package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/format"
	"github.com/placement/placement/cmd/placement/internal/resolve"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/cmd/placement/internal/snapshot"
	"github.com/placement/placement/impact"
)

// A hider turns the findings of package impact into ones that hold no secret.
type hider struct {
	*snapshot.Pair
	resolve.Secrets
	taints      map[string]placement.Taint // by the detail of their causes
	secretSpecs bool                       // some workload has one, so sums of requests are secret too
}

func newHider(p *snapshot.Pair, pools resolve.Resolved) *hider {
	h := &hider{Pair: p, Secrets: pools.Secrets, taints: map[string]placement.Taint{}}
	for _, g := range slices.Concat(pools.Sides.Before, pools.Sides.After) {
		for _, t := range g.Taints {
			h.taints[t.String()] = t
		}
	}
	h.secretSpecs = slices.ContainsFunc(p.After, func(w impact.Workload) bool { return p.TraitsOf(w).Secret.Spec })
	return h
}

func (h *hider) error(err error) error {
	if h.secretSpecs || len(h.Keys)+len(h.Values)+len(h.Amounts) > 0 {
		return errors.New("cannot review the change; the reason could show a sensitive value")
	}
	return fmt.Errorf("cannot review the change: %w", err)
}

func (h *hider) finding(f impact.Finding) Finding {
	w, traits := f.Workload, h.TraitsOf(f.Workload)
	out := Finding{
		Outcome: f.Outcome, Kind: w.Kind, Namespace: format.Namespace(w.Pod.Namespace), Name: w.Pod.Name, Part: w.Origin.Part,
		Pool: f.Pool, Source: w.Origin.File, Line: w.Origin.Line, AfterSeconds: int64(f.After.Seconds()),
		Reasons: f.Reasons, Sentences: f.Sentences, Causes: make([]impact.Cause, 0, len(f.Causes)), Tolerations: h.fix(f.Tolerations),
		Subject: h.Describe(w), Inferred: traits.Inferred,
	}
	if h.Amounts[f.Pool] && slices.ContainsFunc(f.Causes, func(c impact.Cause) bool { return c.Kind == impact.CauseBudget }) {
		out.AfterSeconds = 0
	}
	changed := traits.Secret.Name
	if changed {
		out.Namespace, out.Name = setting.HiddenText, setting.HiddenText
	}
	for i, s := range f.Sentences {
		if shown := h.sentence(s, f.Outcome, traits.Secret); shown != nil {
			if &out.Sentences[0] == &f.Sentences[0] { // like workloads share them
				out.Sentences = slices.Clone(f.Sentences)
			}
			out.Sentences[i], changed = shown, true
		}
	}
	if changed {
		out.Reasons = reasonsOf(out.Sentences, out.Subject)
	}
	for _, c := range f.Causes {
		if c.Detail = h.detail(c, traits.Secret); !slices.Contains(out.Causes, c) {
			out.Causes = append(out.Causes, c)
		}
	}
	return out
}

// sentence returns a copy of s without its secrets and stand-ins, or nil if it has none.
func (h *hider) sentence(s impact.Sentence, outcome impact.Outcome, own format.Secret) (shown impact.Sentence) {
	for i, p := range s {
		var hide bool
		switch p.Kind {
		case impact.PhraseKey:
			hide = own.Spec || h.HidesKey(p.Key)
		case impact.PhraseValue:
			hide = own.Spec || h.HidesValue(p.Key)
		case impact.PhraseAmount:
			// A sum, a count of replicas that fit or a wait may follow from any pool's.
			hide = len(h.Amounts) > 0 || p.Pool == "" && (own.Spec || h.secretSpecs && (outcome == impact.Crowded || outcome == impact.Blocked))
		case impact.PhraseName:
			hide = own.Spec || own.Name // a claim is named for its StatefulSet
		}
		switch {
		case hide:
			p.Text = setting.HiddenText
		case p.Kind == impact.PhraseValue && p.Text == declared.NewValue:
			p.Text = setting.UnknownText
		default:
			continue
		}
		if shown == nil {
			shown = slices.Clone(s)
		}
		shown[i] = p
	}
	return shown
}

func reasonsOf(sentences []impact.Sentence, subject string) (reasons []string) {
	for _, s := range sentences {
		var text strings.Builder
		for _, p := range s {
			if p.Kind == impact.PhraseWorkload {
				p.Text = subject
			}
			text.WriteString(p.Text)
		}
		reasons = append(reasons, text.String())
	}
	return reasons
}

func (h *hider) detail(c impact.Cause, own format.Secret) string {
	t, isTaint := h.taints[c.Detail]
	switch {
	case isTaint:
		return h.Taint(t)
	case c.Detail == "", c.Kind == impact.CauseWorkload:
		return c.Detail
	case own.Spec, h.HidesKey(c.Detail), own.Name && c.Kind != impact.CauseLabel && c.Kind != impact.CauseResource && c.Kind != impact.CauseTopology:
		return setting.HiddenText
	}
	return c.Detail
}

// fix tolerates any value of a taint whose value is hidden or not known yet. With a hidden key there is no fix to show.
func (h *hider) fix(tolerations placement.Tolerations) placement.Tolerations {
	fix := placement.Tolerations{}
	for _, t := range tolerations {
		if h.HidesKey(t.Key) {
			return placement.Tolerations{}
		}
		if h.HidesValue(t.Key) || t.Value == declared.NewValue {
			t.Operator, t.Value = placement.OpExists, ""
		}
		fix = fix.With(t)
	}
	return fix
}
