package impact

import (
	"cmp"
	"iter"
	"math/big"
	"math/bits"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/internal/valueset"
)

// A catalog holds the machines of all the pools, each once and the largest first. A set of
// them is a bit for each, so that a selector is matched once however many pools there are.
type catalog struct {
	machines []*machine
	index    map[*Machine]int
	byClause map[*clause]matching
	byText   map[string]matching
}

type machine struct {
	*Machine
	size *nodeSize
}

// A matching holds the machines that satisfy a clause, and those that do not say.
type matching struct{ yes, silent *big.Int }

func newCatalog(pools []Pool) *catalog {
	c := &catalog{index: map[*Machine]int{}, byClause: map[*clause]matching{}, byText: map[string]matching{}}
	var all []*machine
	for i := range pools {
		for _, m := range pools[i].Machines {
			if _, seen := c.index[m]; !seen {
				size := sizeOf(m.Allocatable, m.MinAllocatable)
				c.index[m], size.machine, all = 0, m.Name, append(all, &machine{m, size})
			}
		}
	}
	slices.SortFunc(all, compareMachines)
	for i, m := range all {
		if i == 0 || compareMachines(all[i-1], m) != 0 {
			c.machines = append(c.machines, m)
		}
		c.index[m.Machine] = len(c.machines) - 1
	}
	return c
}

// compareMachines is 0 only for machines that say the same.
func compareMachines(a, b *machine) int {
	const cpu, memory = string(corev1.ResourceCPU), string(corev1.ResourceMemory)
	if n := cmp.Or(cmp.Compare(b.size.most[cpu], a.size.most[cpu]), cmp.Compare(b.size.most[memory], a.size.most[memory]), strings.Compare(a.Name, b.Name)); n != 0 {
		return n
	}
	return cmp.Or(compareMaps(b.size.most, a.size.most), compareMaps(b.size.least, a.size.least), compareMaps(a.Labels, b.Labels), slices.Compare(a.Lacks, b.Lacks))
}

// compareMaps orders maps by the first key in which they differ.
func compareMaps[M ~map[string]V, V cmp.Ordered](a, b M) (n int) {
	first := ""
	differs := func(key string, order int) {
		if order != 0 && (n == 0 || key < first) {
			first, n = key, order
		}
	}
	for key, value := range a {
		if other, has := b[key]; has {
			differs(key, cmp.Compare(value, other))
		} else {
			differs(key, 1)
		}
	}
	for key := range b {
		if _, has := a[key]; !has {
			differs(key, -1)
		}
	}
	return n
}

// in returns the machines of a set, the largest first.
func (c *catalog) in(set *big.Int) iter.Seq[*machine] {
	return func(yield func(*machine) bool) {
		for i, word := range set.Bits() {
			for ; word != 0; word &= word - 1 {
				if !yield(c.machines[i*bits.UintSize+bits.TrailingZeros(uint(word))]) {
					return
				}
			}
		}
	}
}

func (c *catalog) selectedBy(cl *clause) matching {
	s, done := c.byClause[cl]
	if !done {
		s = c.having(cl.key, cl.requirements.Keeper(), cl.values)
		c.byClause[cl] = s
	}
	return s
}

// having returns the machines whose label has one of some values. text is equal for equal values.
func (c *catalog) having(key, text string, values *valueset.Set) matching {
	s, done := c.byText[text]
	if done {
		return s
	}
	s = matching{new(big.Int), new(big.Int)}
	for i, m := range slices.Backward(c.machines) {
		if value, has := m.Labels[key]; !has && !slices.Contains(m.Lacks, key) {
			s.silent.SetBit(s.silent, i, 1)
		} else if values.Admits(value, has) {
			s.yes.SetBit(s.yes, i, 1)
		}
	}
	c.byText[text] = s
	return s
}

// A menu is the machines that one group picks among. A nil menu describes no label.
type menu struct {
	*catalog
	members *big.Int
	keys    map[string]bool // whether some member says anything of a label, for those asked so far
}

func (c *catalog) menuOf(machines []*Machine) *menu {
	if len(machines) == 0 {
		return nil
	}
	m := &menu{c, new(big.Int), map[string]bool{}}
	for _, each := range machines {
		m.members.SetBit(m.members, c.index[each], 1)
	}
	return m
}

// describes reports whether a label is up to the machine.
func (m *menu) describes(key string) bool {
	if m == nil {
		return false
	}
	said, asked := m.keys[key]
	if !asked {
		said = !isWithin(m.members, m.having(key, key, anyValue).silent)
		m.keys[key] = said
	}
	return said
}

func isWithin(set, other *big.Int) bool { return new(big.Int).AndNot(set, other).Sign() == 0 }

// allSatisfy reports whether a clause holds whichever machine is picked, as far as that is up to the machine.
func (m *menu) allSatisfy(c *clause) bool {
	return !m.describes(c.key) || isWithin(m.members, m.selectedBy(c).yes)
}

// text is equal for menus of the same machines.
func (m *menu) text() string {
	if m == nil {
		return ""
	}
	return " " + m.members.Text(32)
}

// keeps reports whether m has each machine of old, with no less of anything.
func (m *menu) keeps(old *menu) bool {
	if m == nil || old == nil {
		return m == nil
	}
	gone := new(big.Int).AndNot(old.members, m.members)
	if gone.Sign() == 0 {
		return true
	}
	sizes := map[string]*nodeSize{}
	for each := range m.in(m.members) {
		sizes[each.Name] = each.size
	}
	for each := range m.in(gone) {
		size := sizes[each.Name]
		if size == nil {
			return false
		}
		for name := range size.most {
			was, listed := each.size.offers(name)
			if now, _ := size.offers(name); !listed || now.most < was.most || now.least < was.least {
				return false
			}
		}
	}
	return true
}
