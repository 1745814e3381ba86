package tree

import (
	"fmt"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/internal/order"
)

// A Reader collects what a report needs to know of how one pool was declared.
type Reader struct {
	settings   []pool.Setting
	secretKeys []string
}

// Setting notes a setting to show when it changes, and returns its value.
func (r *Reader) Setting(name, value string) string {
	r.settings = append(r.settings, pool.Setting{Name: name, Value: value})
	return value
}

// Settings is Setting for a list, whose order means nothing.
func (r *Reader) Settings(name string, values []string) []string {
	r.Setting(name, strings.Join(order.Set(values), ", "))
	return values
}

// Flag is Setting for a truth value in a field of v.
func (r *Reader) Flag(v Value, field string) bool {
	set := v.Get(field).Bool()
	r.Setting(field, fmt.Sprint(set))
	return set
}

// Secret notes that a key's values must not be printed, if any of vs is sensitive.
func (r *Reader) Secret(key string, vs ...Value) {
	for _, v := range vs {
		if v.IsSensitive() {
			r.secretKeys = append(r.secretKeys, key)
		}
	}
}

// quiet reads a text that Secret accounts for. Otherwise a short secret would
// hide every setting that happens to contain it.
func quiet(v Value) string {
	v.m.Sensitive = nil
	return v.Text()
}

// Labels reads a map of labels.
func (r *Reader) Labels(v Value) placement.Labels {
	labels := placement.Labels{}
	for _, key := range v.Keys() {
		if value := v.Get(key); !value.IsNull() {
			labels[key] = quiet(value)
			r.Secret(key, value)
		}
	}
	return labels
}

// Taints reads a list of taints, each a map of key, value and effect.
func (r *Reader) Taints(v Value, effectOf func(string) placement.Effect) (taints placement.Taints) {
	for _, entry := range v.List() {
		t := placement.Taint{Key: quiet(entry.Get("key")), Value: quiet(entry.Get("value")), Effect: effectOf(quiet(entry.Get("effect")))}
		r.Secret(t.Key, entry.Get("value"))
		taints = append(taints, t)
	}
	return taints
}

// TaintTexts reads a list of taints, each written key=value:Effect.
func (r *Reader) TaintTexts(v Value) (taints placement.Taints) {
	for _, entry := range v.List() {
		t := SplitTaint(quiet(entry))
		r.Secret(t.Key, entry)
		taints = append(taints, t)
	}
	return taints
}

// SplitTaint splits key=value:Effect. Unlike placement.ParseTaint it keeps an
// invalid taint, for its platform to refuse.
func SplitTaint(text string) (t placement.Taint) {
	if i := strings.LastIndex(text, ":"); i >= 0 {
		text, t.Effect = text[:i], placement.Effect(text[i+1:])
	}
	t.Key, t.Value, _ = strings.Cut(text, "=")
	return t
}

// Verbatim is the spelling of effects where only Kubernetes's own is taken.
func Verbatim(effect string) placement.Effect { return placement.Effect(effect) }

// Finish adds to p what was collected, and where p was declared.
func (r *Reader) Finish(p *pool.Pool, source string, read ...Value) *pool.Pool {
	p.Source, p.Settings, p.SecretKeys = source, r.settings, r.secretKeys
	var secrets []string
	for _, v := range read {
		secrets = append(secrets, v.Secrets()...)
	}
	p.Hide(secrets)
	return p
}
