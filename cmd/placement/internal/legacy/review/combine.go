package review

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/impact"
)

// combine lays the plan over the cluster's pools, and the files over both. Each
// pool in the result is a copy.
func combine(in Inputs) (changes []pool.Change, err error) {
	if err := pool.KeepCluster(in.ClusterName, in.Plan, in.Files); err != nil {
		return nil, err
	}
	var classesBefore, classesAfter []pool.NodeClass
	for _, set := range []*pool.Set{in.Cluster.Pools, in.Plan, in.Files} {
		// A plan that deletes a pool and creates it again replaces it. Files only declare it twice.
		if changes, err = overlay(changes, pool.PairByName(set.Changes, set == in.Plan)); err != nil {
			return nil, err
		}
		classesBefore, classesAfter = append(classesBefore, set.ClassesBefore...), append(classesAfter, set.ClassesAfter...)
	}
	for i, c := range changes {
		changes[i].Before, changes[i].After = c.Before.Clone(), c.After.Clone()
		applyNodeClass(changes[i].Before, classesBefore)
		applyNodeClass(changes[i].After, slices.Concat(classesBefore, classesAfter))
		noteNodeClass(changes[i].After, slices.Concat(in.Cluster.Pools.ClassesBefore, in.Files.ClassesBefore), in.Files)
	}
	return changes, nil
}

func overlay(under, over []pool.Change) ([]pool.Change, error) {
	known := len(under)
	for _, c := range over {
		i := slices.IndexFunc(under[:known], func(u pool.Change) bool { return samePool(u.Before, c.Before) || samePool(u.After, c.Latest()) })
		switch {
		case i < 0:
			under = append(under, c)
		case !under[i].Alters() && c.Before == nil:
			under[i].After = c.After
		case !under[i].Alters():
			under[i] = c
		case c.Alters():
			return nil, fmt.Errorf("both %s and %s change the pool %s; give its change once", under[i].Latest().Source, c.Latest().Source, c.Latest().Name)
		}
	}
	return under, nil
}

// samePool lets a pool that was written by hand stand for any pool of its name.
func samePool(a, b *pool.Pool) bool {
	return a != nil && b != nil && a.Name == b.Name && a.Name != pool.Unknown && (a.ID() == b.ID() || isWritten(a) || isWritten(b))
}

func isWritten(p *pool.Pool) bool { return p.Kind.NameLabel == "" }

// classOf returns a NodePool's node class, as it was given last.
func classOf(p *pool.Pool, classes []pool.NodeClass) (pool.NodeClass, bool) {
	for _, class := range slices.Backward(classes) {
		if p != nil && class.Name == p.NodeClass {
			return class, true
		}
	}
	return pool.NodeClass{}, false
}

// applyNodeClass gives a NodePool the OS of its node class.
func applyNodeClass(p *pool.Pool, classes []pool.NodeClass) {
	if class, _ := classOf(p, classes); class.OS != "" {
		p.Edit(func(g *impact.Pool) {
			if pool.Stated(*g, corev1.LabelOSStable).Matches(map[string]string{corev1.LabelOSStable: class.OS}) {
				pool.Forget(g, corev1.LabelOSStable)
				pool.State(g, corev1.LabelOSStable, class.OS)
			}
		})
	}
}

// noteNodeClass says so if the files change or delete a NodePool's node class.
func noteNodeClass(p *pool.Pool, known []pool.NodeClass, files *pool.Set) {
	was, existed := classOf(p, known)
	now, stays := classOf(p, files.ClassesAfter)
	if _, listed := classOf(p, files.ClassesBefore); listed && !stays {
		p.NotChecked = append(p.NotChecked, "its node class is only in --before. If that is deleted, the pool makes no nodes.")
	} else if existed && stays && was.Spec != now.Spec {
		p.NotChecked = append(p.NotChecked, "its node class changes, which may give it new nodes, another image or other zones.")
	}
}
