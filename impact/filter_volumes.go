package impact

import "slices"

// filterVolumes is the scheduler's VolumeBinding and VolumeZone.
func filterVolumes(p *pod, g *nodeGroup) (s status) {
	for i := range p.mounts {
		if m := &p.mounts[i]; m.volume == "" {
			s.restsOn(unknownClaim(m.claim))
		} else if reach := match(p.mountTerms[i], g); !reach.possible() {
			s.blockedBy(outOfReach{reach.obstacles[0].(need), m})
		}
	}
	// A group over several zones may suit each volume, and yet not with one node.
	if p.allTogether != nil && s.possible() {
		s.add(match(p.allTogether, g))
	}
	return s
}

// hasUnknownVolume reports whether the pod may be tied to any one zone.
func (p *pod) hasUnknownVolume() bool {
	return slices.ContainsFunc(p.mounts, func(m mount) bool { return m.volume == "" })
}

// An outOfReach is a volume that no node of a group can use, and the label in the way.
type outOfReach struct {
	need
	mount *mount
}

func (o outOfReach) cause() (CauseKind, string) {
	if _, replaced := o.need.(oldNode); replaced {
		return o.need.cause()
	}
	return CauseVolume, o.mount.claim
}

func (o outOfReach) effect() Sentence                  { return say("and %s needs %s", it, o.needed()) }
func (o outOfReach) hindrance(pools Sentence) Sentence { return unmet(o, pools) }

func (o outOfReach) needed() Sentence {
	return say("%s for volume %s of claim %s", o.need.needed(), nameText(o.mount.volume), nameText(o.mount.claim))
}

// An unknownClaim is unbound, or it or its volume was not given.
type unknownClaim string

func (u unknownClaim) detail() string           { return string(u) }
func (unknownClaim) outlasts(d difference) bool { return !d.moved && !d.openZone }

func (u unknownClaim) advice(pools Sentence) Sentence {
	return say("uses the claim %s, whose volume may be out of reach of %s%s", nameText(string(u)), pools, advise(NeedVolume, "; give the bound claim and its PersistentVolume"))
}
