package placementtest

import (
	"strings"

	"pgregory.net/rapid"
)

// A source draws values. Each part is faulty once in 2^faultBits draws, or
// never if that is zero.
type source struct {
	t         *rapid.T
	faultBits int
}

// rarely is true once in 2^bits draws. rapid's integers favour their bounds,
// so the odds are built from booleans.
func (s source) rarely(bits int, label string) bool {
	for range bits {
		if !rapid.Bool().Draw(s.t, label) {
			return false
		}
	}
	return true
}

func (s source) fault() bool {
	return s.faultBits > 0 && s.rarely(s.faultBits, "fault")
}

func pick[T any](s source, label string, options ...T) T {
	return rapid.SampledFrom(options).Draw(s.t, label)
}

// list draws from least to most entries. With none it is nil or empty.
func list[T any](s source, least, most int, draw func(source) T) []T {
	n := rapid.IntRange(least, most).Draw(s.t, "length")
	if n == 0 && rapid.Bool().Draw(s.t, "nil") {
		return nil
	}
	out := make([]T, n)
	for i := range out {
		out[i] = draw(s)
	}
	return out
}

const namePattern = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`

var (
	rareKey   = rapid.StringMatching(`([a-z0-9]([-a-z0-9]{0,70}[a-z0-9])?(\.[a-z0-9]{1,5}){0,2}/)?` + namePattern)
	rareValue = rapid.StringMatching(namePattern)

	anyText = rapid.OneOf(
		rapid.StringMatching(`[aZ0./_-]{0,7}`),
		rapid.StringMatching(`[ab=:,;*!<>(){}" \\]{1,5}`),
		rapid.SampledFrom([]string{"", "*", `""`, "a\n", " a", "-1", "+1", "a,b", "a=b:NoSchedule,c", "é", "\ufeffa", "none"}),
		rapid.Custom(func(t *rapid.T) string {
			prefix := strings.Repeat("p", rapid.SampledFrom([]int{0, 1, 64, 253, 254}).Draw(t, "prefix length"))
			name := strings.Repeat("n", rapid.SampledFrom([]int{0, 1, 63, 64}).Draw(t, "name length"))
			return rapid.SampledFrom([]string{prefix, name, prefix + "/" + name}).Draw(t, "text")
		}),
		rareKey,
		rapid.String(),
	)
)

// text draws one of the common strings or, as a fault, anything.
func (s source) text(label string, common ...string) string {
	if s.fault() {
		return anyText.Draw(s.t, label)
	}
	return pick(s, label, common...)
}

func (s source) key() string {
	if s.rarely(4, "rare key") {
		return rareKey.Draw(s.t, "key")
	}
	return s.text("key", "zone", "cores", "example.com/gpu", "zone.a", "in")
}

func (s source) value() string {
	if s.rarely(4, "rare value") {
		return rareValue.Draw(s.t, "value")
	}
	return s.text("value", "a", "b", "5", "", "05", "8", "true")
}

func (s source) number() string {
	if s.rarely(3, "odd number") {
		return pick(s, "number", "2.5", "9223372036854775807", "9223372036854775808")
	}
	return s.text("number", "5", "6", "0", "007", "9")
}

func (s source) nodeName() string {
	return s.text("node name", "n1", "n2", "n3.example.com")
}

func (s source) labels(most int) map[string]string {
	pairs := list(s, 0, most, func(s source) [2]string { return [2]string{s.key(), s.value()} })
	if pairs == nil {
		return nil
	}
	labels := map[string]string{}
	for _, pair := range pairs {
		labels[pair[0]] = pair[1]
	}
	return labels
}
