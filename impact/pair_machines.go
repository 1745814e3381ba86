package impact

import (
	"cmp"
	"iter"
	"maps"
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
	columns  map[string]*column
	selected map[*valueset.Set]*big.Int
	menus    map[string]*menu
}

type machine struct {
	*Machine
	size *nodeSize
}

func newCatalog(pools []Pool) *catalog {
	c := &catalog{index: map[*Machine]int{}, columns: map[string]*column{}, selected: map[*valueset.Set]*big.Int{}, menus: map[string]*menu{}}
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

// A column is what the machines say of one label.
type column struct {
	byValue        map[string][]int
	absent, silent *big.Int
}

func (c *catalog) column(key string) *column {
	if c.columns[key] == nil {
		col := &column{map[string][]int{}, new(big.Int), new(big.Int)}
		for i, m := range slices.Backward(c.machines) {
			if value, has := m.Labels[key]; has {
				col.byValue[value] = append(col.byValue[value], i)
			} else if slices.Contains(m.Lacks, key) {
				col.absent.SetBit(col.absent, i, 1)
			} else {
				col.silent.SetBit(col.silent, i, 1)
			}
		}
		c.columns[key] = col
	}
	return c.columns[key]
}

// having returns the machines that are known to have one of some values of a label.
func (c *catalog) having(key string, values *valueset.Set) *big.Int {
	set, done := c.selected[values]
	if done {
		return set
	}
	col, set := c.column(key), new(big.Int)
	if values.Admits("", false) {
		set.Set(col.absent)
	}
	admitted := values.Listed()
	if admitted == nil {
		admitted = those(slices.Collect(maps.Keys(col.byValue)), func(value string) bool { return values.Admits(value, true) })
	}
	for _, value := range admitted {
		for _, i := range col.byValue[value] {
			set.SetBit(set, i, 1)
		}
	}
	c.selected[values] = set
	return set
}

// A menu is the machines that some groups pick among. A nil menu describes no label.
type menu struct {
	*catalog
	members *big.Int
	id      string               // its members, as text
	keys    map[string]bool      // whether some member says anything of a label, for those asked so far
	byTerm  map[*clause]*big.Int // the result of mayMatch, by a term's first clause
}

func (c *catalog) menuOf(machines []*Machine) *menu {
	if len(machines) == 0 {
		return nil
	}
	members := new(big.Int)
	for _, each := range machines {
		members.SetBit(members, c.index[each], 1)
	}
	id := members.Text(32)
	if c.menus[id] == nil {
		c.menus[id] = &menu{c, members, id, map[string]bool{}, map[*clause]*big.Int{}}
	}
	return c.menus[id]
}

// describes reports whether a label is up to the machine.
func (m *menu) describes(key string) bool {
	if m == nil {
		return false
	}
	said, asked := m.keys[key]
	if !asked {
		said = !isWithin(m.members, m.column(key).silent)
		m.keys[key] = said
	}
	return said
}

// mayMatch returns the members that a term does not rule out.
func (m *menu) mayMatch(t term) *big.Int {
	if len(t.clauses) == 0 {
		return m.members
	}
	may, done := m.byTerm[t.clauses[0]]
	if !done {
		may = m.members
		for _, c := range t.clauses {
			may = m.narrow(may, c.key, c.values)
		}
		m.byTerm[t.clauses[0]] = may
	}
	return may
}

// narrow returns the machines of a set that may have one of some values of a label.
func (m *menu) narrow(set *big.Int, key string, values *valueset.Set) *big.Int {
	if !m.describes(key) {
		return set
	}
	may := new(big.Int).Or(m.having(key, values), m.column(key).silent)
	return may.And(may, set)
}

// withValue is narrow for one value.
func (m *menu) withValue(set *big.Int, key, value string) *big.Int {
	col := m.column(key)
	may := new(big.Int).Set(col.silent)
	for _, i := range col.byValue[value] {
		may.SetBit(may, i, 1)
	}
	return may.And(may, set)
}

func isWithin(set, other *big.Int) bool { return new(big.Int).AndNot(set, other).Sign() == 0 }

// allSatisfy reports whether a clause holds whichever machine is picked, as far as that is up to the machine.
func (m *menu) allSatisfy(c *clause) bool {
	return !m.describes(c.key) || isWithin(m.members, m.having(c.key, c.values))
}

// text is equal for menus of the same machines.
func (m *menu) text() string {
	if m == nil {
		return ""
	}
	return " " + m.id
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
