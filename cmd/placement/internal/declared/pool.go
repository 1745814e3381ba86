package declared

import (
	"reflect"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

// A Pool is a node pool on one side of a change.
type Pool struct {
	Origin object.Origin

	Name     setting.Text // in the cloud
	Prefix   setting.Text // of a name that is made from one
	Cluster  setting.Text
	Location setting.Text // tells apart clusters of one name

	// These may be invalid.
	Labels []Label
	Taints []Taint

	Spec       Spec     // all else that its platform needs to know
	Settings   Settings // what to compare across the change
	Problems   []Problem
	NotChecked []string // each follows "Pool NAME: "

	Placeholders string   // any text that changes with those in its declaration
	ClassInDoubt bool     // other node classes are given, and its own is not
	Undeletable  *Problem // why its deletion would fail
}

// Same reports whether two pools say the same, wherever they are declared.
func (p *Pool) Same(other *Pool) bool {
	if p == nil || other == nil {
		return p == other
	}
	moved := *other
	moved.Origin = p.Origin
	return reflect.DeepEqual(p, &moved)
}

// An ID tells a pool from the others of its cluster.
type ID struct{ Kind, Name string }

// ID returns the pool's ID. Its Name is empty if that is unknown.
func (p *Pool) ID() ID { return p.Spec.Kind().ID(p.Name.Value) }

// A Label is one that a pool's owner declares. One with an unknown key stands for
// any number of them.
type Label struct{ Key, Value setting.Text }

// A Taint is one that a pool's owner declares, with Kubernetes's spelling of the
// effect. One with an unknown key stands for any number of them.
type Taint struct{ Key, Value, Effect setting.Text }

// SplitTaint splits key=value:Effect. Unlike placement.ParseTaint it keeps an
// invalid taint, for its platform to refuse.
func SplitTaint(s setting.Text) Taint {
	text, effect := s.Value, ""
	if i := strings.LastIndex(text, ":"); i >= 0 {
		text, effect = text[:i], text[i+1:]
	}
	key, value, _ := strings.Cut(text, "=")
	return Taint{setting.Derived(key, s.Mark), setting.Derived(value, s.Mark), setting.Derived(effect, s.Mark)}
}

// Mark returns the mark of the taint as a whole.
func (t Taint) Mark() setting.Mark { return t.Key.With(t.Value.Mark, t.Effect.Mark) }

// Plain returns the taint without its marks. An unknown part is empty.
func (t Taint) Plain() placement.Taint {
	return placement.Taint{Key: t.Key.Value, Value: t.Value.Value, Effect: placement.Effect(t.Effect.Value)}
}

// A Problem is something in a pool that its platform would refuse.
type Problem struct {
	What   string       // such as "label"
	Key    string       // of the label or taint, if it has one
	Text   setting.Text // the refused entry as it was typed; unset if the problem is with a whole list
	Detail string       // it is not printed if Text or the key's values are secret
}

// TaintProblem returns a problem with a taint.
func TaintProblem(what string, t Taint, detail string) Problem {
	value := t.Value.Value
	if t.Value.IsUnknown() {
		value = setting.UnknownText
	}
	text := setting.Is(t.Key.Value + "=" + value + ":" + t.Effect.Value)
	text.Secret = t.Mark().Secret
	return Problem{what, t.Key.Value, text, detail}
}

// NewValue stands, in what package impact is given, for a pool's name or a taint's value
// that is known only after the apply. Such a name is new, so no workload selects it.
const NewValue = "known-after-apply"

// NameInLabels returns the value of the labels that name the pool.
func (p *Pool) NameInLabels() setting.Text {
	if p.Name.IsUnknown() {
		return setting.Is(NewValue)
	}
	return p.Name
}
