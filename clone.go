package placement

import "maps"

// These copy deeply, since no result may share memory with an argument. The
// conversions already do, so the leaves go through them.

func (rs Requirements) clone() Requirements {
	return RequirementsFromCoreV1(rs.ToCoreV1())
}

func (t Term) clone() Term {
	return termFromCoreV1(t.toCoreV1())
}

func (p Preference) clone() Preference {
	return Preference{p.Weight, p.Term.clone()}
}

func (t PodTerm) clone() PodTerm {
	return podTermFromCoreV1(t.toCoreV1())
}

func (p PodPreference) clone() PodPreference {
	return PodPreference{p.Weight, p.Term.clone()}
}

func (a PodAffinity) clone() PodAffinity {
	return PodAffinity{mapSlice(a.Required, PodTerm.clone), mapSlice(a.Preferred, PodPreference.clone)}
}

func (a NodeAffinity) clone() NodeAffinity {
	return NodeAffinity{mapSlice(a.Required, Term.clone), mapSlice(a.Preferred, Preference.clone)}
}

func (a Affinity) clone() Affinity {
	return Affinity{a.Node.clone(), a.Pod.clone(), a.PodAnti.clone()}
}

func (ts Tolerations) clone() Tolerations {
	return TolerationsFromCoreV1(ts.ToCoreV1())
}

func (p Pod) clone() Pod {
	return Pod{p.Namespace, p.Name, maps.Clone(p.NodeSelector), p.Affinity.clone(), p.Tolerations.clone()}
}
