package format

import (
	"bytes"

	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

// classDefaults holds, as JSON, what a server fills in, so that its copy of a class equals the file's.
var classDefaults = map[string]string{
	"EC2NodeClass metadataOptions.httpEndpoint":            `"enabled"`,
	"EC2NodeClass metadataOptions.httpProtocolIPv6":        `"disabled"`,
	"EC2NodeClass metadataOptions.httpPutResponseHopLimit": `1`,
	"EC2NodeClass metadataOptions.httpTokens":              `"required"`,
	"AKSNodeClass gpu.mode":                                `"Driver"`,
	"AKSNodeClass kubelet.cpuManagerPolicy":                `"none"`,
	"AKSNodeClass kubelet.cpuCFSQuota":                     `true`,
	"AKSNodeClass kubelet.cpuCFSQuotaPeriod":               `"100ms"`,
	"AKSNodeClass kubelet.topologyManagerPolicy":           `"none"`,
	"AKSNodeClass kubelet.containerLogMaxSize":             `"50Mi"`,
	"AKSNodeClass kubelet.containerLogMaxFiles":            `5`,
	"GCENodeClass autoGPUTaint":                            `false`,
	"GCENodeClass gpuDriverVersion":                        `"default"`,
}

// addSettings adds the fields of a class whose change makes new nodes.
func (f classFormat) addSettings(s *declared.Settings, spec setting.Reader) {
	role := declared.Rolls | declared.Subnets | declared.Digest
	if isList(spec.Get(f.subnets)) { // a node stays while some term selects its subnet
		role |= declared.Widens
	}
	add := func(field string, role declared.Role) {
		s.Texts(f.Kind+" "+field, partsOf(f.Kind+" "+field, spec.Get(field)), role)
	}
	add(f.subnets, role)
	addPlaceholders(s, "its node class", spec)
	for _, field := range f.rolls {
		add(field, declared.Rolls|declared.Digest)
	}
}

func isList(r setting.Reader) bool { return bytes.HasPrefix(r.JSON(), []byte("[")) }

// partsOf returns a digest of each entry that is no default. Karpenter ignores their order.
func partsOf(name string, r setting.Reader) setting.Texts {
	var parts []setting.Text
	switch {
	case isList(r):
		for _, entry := range r.List() {
			parts = append(parts, digest(entry))
		}
	case r.IsMap() && !r.IsUnknown():
		for _, e := range r.Entries() {
			if string(e.Value.JSON()) != classDefaults[name+"."+e.Key.Value] {
				parts = append(parts, setting.Map(digest(e.Value), func(text string) string { return e.Key.Value + "=" + text }))
			}
		}
	case string(r.JSON()) != classDefaults[name]:
		parts = append(parts, digest(r))
	}
	return setting.List(parts...)
}

// digest changes with a value as it is written, so a placeholder in a script hides no edit.
func digest(r setting.Reader) setting.Text {
	if written := r.JSON(); r.IsUnknown() && string(written) != "null" {
		return r.Verbatim()
	}
	return r.Digest()
}

// addPlaceholders adds a setting that changes with those in a part, since their values then may.
func addPlaceholders(s *declared.Settings, where string, r setting.Reader) {
	var written setting.Text
	if found := r.Placeholders(); found != (setting.Reader{}).Placeholders() {
		written = setting.Is(found)
	}
	s.Text("a placeholder in "+where, written, declared.Reopens|declared.Digest|declared.Computed)
}
