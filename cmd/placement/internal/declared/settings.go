package declared

import (
	"slices"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/internal/order"
)

// A Setting is an option of a pool, under the name that its file gives it.
type Setting struct {
	Name  string
	Value setting.Texts // sorted
	Role  Role
}

// A Role says what follows when a setting changes. With none, the report only shows it.
type Role uint16

// The roles, which may be combined.
const (
	Rolls     Role = 1 << iota // the platform replaces the nodes
	Recreates                  // as Rolls, but it deletes them as it would the pool
	Machine                    // the hardware or its image is another, so running nodes say little of the next
	Subnets                    // zones that are not stated may be others
	Digest                     // the report says that it changes, and shows no value
	Quiet                      // the report does not mention it
	Expected                   // that it is unknown needs no line under "Not checked"
	Computed                   // a provider fills it in, so the report mentions only a new value that is known
	Minor                      // it is a version, and dropping its patch number changes nothing
	Widens                     // it is a list, and more entries replace no node and lose no zone
	Reopens                    // it stands for placeholders, so the machines and their nodes may be others
)

// Settings lists a pool's settings, in the order to show them.
type Settings []Setting

// Text adds a setting, and returns its value.
func (s *Settings) Text(name string, value setting.Text, role Role) setting.Text {
	s.Texts(name, setting.List(value), role)
	return value
}

// Texts is Text for a list, whose order means nothing.
func (s *Settings) Texts(name string, values setting.Texts, role Role) setting.Texts {
	*s = append(*s, Setting{name, setting.Map(values, order.Set), role})
	return values
}

// An Edit is a setting whose value changes, or may.
type Edit struct {
	Setting
	Old setting.Texts
}

// EditsFrom returns the settings that both lists have, and that differ.
func (s Settings) EditsFrom(before Settings) (edits []Edit) {
	for _, now := range s {
		i := slices.IndexFunc(before, func(was Setting) bool { return was.Name == now.Name })
		if i < 0 {
			continue
		}
		was := before[i].Value
		if now.Role&Minor != 0 && len(was.Value) == 1 && len(now.Value.Value) == 1 && strings.HasPrefix(was.Value[0], now.Value.Value[0]+".") {
			continue
		}
		isLost := func(entry string) bool { return !slices.Contains(now.Value.Value, entry) }
		if now.Role&Widens != 0 && was.Has() && !slices.ContainsFunc(was.Value, isLost) {
			now.Role &^= Rolls | Subnets
		}
		if was.IsUnknown() != now.Value.IsUnknown() || !slices.Equal(was.Value, now.Value.Value) {
			edits = append(edits, Edit{now, was})
		}
	}
	return edits
}
