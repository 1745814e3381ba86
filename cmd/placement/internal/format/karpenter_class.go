package format

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/bootstrap"
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/machine"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

// A classFormat is one provider's kind of node class.
type classFormat struct {
	object.Type
	provider machine.Provider
	read     func(spec setting.Reader, c *cloud.NodeClass)
	subnets  string   // the field that picks them
	rolls    []string // the other fields whose change makes new nodes
}

var classFormats = []classFormat{
	{
		object.Type{Group: "karpenter.k8s.aws", Kind: "EC2NodeClass"}, machine.KarpenterAWS, readEC2Class, "subnetSelectorTerms",
		strings.Fields(`amiSelectorTerms securityGroupSelectorTerms userData role instanceProfile tags kubelet blockDeviceMappings
			instanceStorePolicy detailedMonitoring associatePublicIPAddress metadataOptions context cpuOptions networkInterfaces
			connectionTracking placementGroupSelector`),
	},
	{
		object.Type{Group: "eks.amazonaws.com", Kind: "NodeClass"}, machine.EKSAutoMode, readAutoModeClass, "subnetSelectorTerms",
		strings.Fields("securityGroupSelectorTerms podSubnetSelectorTerms podSecurityGroupSelectorTerms role instanceProfile"),
	},
	{
		object.Type{Group: "karpenter.azure.com", Kind: "AKSNodeClass"}, machine.KarpenterAzure, readAKSClass, "vnetSubnetID",
		strings.Fields("kubelet maxPods fipsMode security localDNS gpu artifactStreaming linuxOSConfig"),
	},
	{
		object.Type{Group: "karpenter.k8s.gcp", Kind: "GCENodeClass"}, machine.KarpenterGoogle, readGCEClass, "networkConfig",
		strings.Fields(`imageSelectorTerms disks kubeletConfiguration serviceAccount metadata labels networkTags subnetRangeName
			shieldedInstanceConfig confidentialInstanceType autoGPUTaint gpuDriverVersion`),
	},
}

var _ = func() bool {
	for _, f := range classFormats {
		register(format{referredTo: true}, f.Group, f.Kind)
	}
	return true
}()

// readNodeClass reads the class that the nodes of a pool refer to, and adds its settings to the pool's.
// In Karpenter's v1beta1 the reference may have only a name; then likely is the provider, unless a class has that name.
func readNodeClass(from *entry, p *declared.Pool, nodes setting.Reader, likely machine.Provider) cloud.NodeClass {
	kind, name := nodes.Get("nodeClassRef", "kind").Text(), nodes.Get("nodeClassRef", "name")
	p.Settings.Text("nodeClassRef", name.Text(), declared.Rolls|declared.Machine|declared.Subnets)
	c, class := cloud.NodeClass{Name: name.Text()}, (*entry)(nil)
	var f classFormat
	for _, candidate := range classFormats {
		found := from.named(candidate.Type, name.Verbatim().Value, from.side)
		if candidate.Kind == kind.Value || !kind.Has() && class == nil && (found != nil || candidate.provider == likely) {
			f, class = candidate, found
		}
	}
	if c.Provider = f.provider; f.provider == "" {
		p.Settings.Text("nodeClassRef.kind", kind, declared.Rolls|declared.Machine|declared.Subnets)
		return c
	}
	p.Settings.Text("nodeClassRef.kind", setting.Is(f.Kind), declared.Rolls|declared.Machine|declared.Subnets)
	c.Settings = setting.Is(machine.Settings{Manager: machine.Karpenter, DiskGiB: machine.Unknown})
	if f.provider == machine.EKSAutoMode {
		c.Settings.Value.Manager = machine.AutoMode
	}
	if f.provider != machine.KarpenterAWS { // only that has Windows nodes
		c.OS = setting.Is("linux")
	}
	if class == nil {
		c.Missing = noteMissingClass(from, p, f.Type, name.Text())
		readKubelet(nodes.Get("kubelet"), &c)
		return c
	}

	spec := class.Get("spec")
	if twin := from.find(f.Type, class.contradicts); twin != nil && from.side == object.After {
		from.Refuse(fmt.Errorf("%s and %s declare different node classes named %s; a review is of one cluster, so leave one out with --exclude", class.Origin, twin.Origin, c.Name))
	}
	f.read(spec, &c)
	readKubelet(nodes.Get("kubelet"), &c)
	f.addSettings(&p.Settings, spec)
	p.Settings.Text("image", setting.Map(c.Image, strings.ToLower), declared.Rolls|declared.Machine)
	if disk := c.Settings.Value.DiskGiB; disk > 0 {
		p.Settings.Text("disk", setting.Derived(strconv.Itoa(disk)+"Gi", c.Settings.Mark), declared.Rolls)
	}
	return c
}

// noteMissingClass reports whether a pool certainly has no class after the change: that is
// deleted, or the running cluster lacks it.
func noteMissingClass(from *entry, p *declared.Pool, t object.Type, name setting.Text) bool {
	if from.side != object.After || !name.Has() {
		return false
	}
	if from.named(t, name.Value, object.Before) != nil {
		p.NotChecked = append(p.NotChecked, "its node class is deleted, and Karpenter makes no node without one.")
		return true
	}
	others := from.others(t)
	if len(others) == 0 || slices.ContainsFunc(others, func(o *entry) bool { return object.IsPlaceholder(o.Metadata.Name) }) {
		return false
	}
	p.NotChecked = append(p.NotChecked, "its node class is not among those given, and Karpenter makes no node without one.")
	if slices.ContainsFunc(others, func(o *entry) bool { return o.Input == object.FromLive }) {
		return true
	}
	p.ClassInDoubt = true
	return false
}

// use notes that the class's machine settings follow from some values, which may be secret.
func use(c *cloud.NodeClass, from ...setting.Reader) {
	for _, r := range from {
		c.Settings.Secret = c.Settings.Secret || r.Mark().Secret
	}
}

// imageFamily returns the field, or else the alias of the first term that has one.
func imageFamily(family, terms setting.Reader, c *cloud.NodeClass) setting.Text {
	image := family.Text()
	for _, term := range terms.List() {
		// Only the version after the @ is likely to be a variable.
		alias := term.Get("alias")
		if name, _, ok := strings.Cut(alias.Verbatim().Value, "@"); ok && !object.IsPlaceholder(name) {
			image = image.Else(setting.Derived(name, alias.Verbatim().Mark))
		}
		image = image.Else(alias.Text()).Else(term.Get("family").Text())
	}
	use(c, family, terms)
	c.Image, c.Settings.Value.Image = image, machine.ImageOf(image.Value)
	return image
}

func readEC2Class(spec setting.Reader, c *cloud.NodeClass) {
	image := imageFamily(spec.Get("amiFamily"), spec.Get("amiSelectorTerms"), c)
	c.OS, c.CustomImage, c.UserData = cloud.ImageOS(image), image.Value == "Custom", spec.Get("userData").Verbatim()
	use(c, spec.Get("userData"), spec.Get("blockDeviceMappings"), spec.Get("instanceStorePolicy"))

	s, node, policy := &c.Settings.Value, bootstrap.Read(c.UserData.Value), spec.Get("instanceStorePolicy").Text()
	s.Kubelet, s.LocalDisks = node.Kubelet, node.LocalDisks || policy.Value == "RAID0"
	s.UnknownReserved = s.UnknownReserved || c.UserData.IsUnknown() || policy.IsUnknown()
	if !c.CustomImage { // Karpenter sets the limit after any script.
		s.MaxPods = max(s.MaxPods, 0)
	}
	readKubelet(spec.Get("kubelet"), c)

	device := map[machine.Image]string{machine.AmazonLinux: "/dev/xvda", machine.Bottlerocket: "/dev/xvdb"}[s.Image]
	mappings := spec.Get("blockDeviceMappings").List()
	if device != "" { // unless a mapping is for that device
		s.DiskGiB = 20
	}
	for _, m := range mappings {
		if root := m.Get("rootVolume").Flag().Value; root || device != "" && m.Get("deviceName").Text().Value == device {
			if s.DiskGiB = gibibytes(m.Get("ebs", "volumeSize").Text()); root {
				break
			}
		}
	}
}

func readAutoModeClass(spec setting.Reader, c *cloud.NodeClass) {
	size := spec.Get("ephemeralStorage", "size")
	use(c, size)
	c.Settings.Value.DiskGiB = gibibytes(size.Text().Or("80Gi"))
}

func readAKSClass(spec setting.Reader, c *cloud.NodeClass) {
	use(c, spec.Get("osDiskSizeGB"), spec.Get("maxPods"))
	if image := imageFamily(spec.Get("imageFamily"), setting.Reader{}, c); image.IsAbsent() {
		c.Image, c.Settings.Value.Image = setting.Is("Ubuntu"), machine.Ubuntu
	} else {
		c.OS = cloud.ImageOS(image).Else(c.OS)
	}
	c.Settings.Value.DiskGiB = machineNumber(spec.Get("osDiskSizeGB").Number().Or(128))
	c.Settings.Value.MaxPods = machineNumber(spec.Get("maxPods").Number())
}

func readGCEClass(spec setting.Reader, c *cloud.NodeClass) {
	imageFamily(spec.Get("imageFamily"), spec.Get("imageSelectorTerms"), c)
	use(c, spec.Get("disks"))
	c.TaintsGPUs = spec.Get("autoGPUTaint").Flag()
	readKubelet(spec.Get("kubeletConfiguration"), c)
	for _, disk := range spec.Get("disks").List() {
		if disk.Get("boot").Flag().Value {
			c.Settings.Value.DiskGiB = cmp.Or(machineNumber(disk.Get("sizeGiB").Number()), machine.Unknown)
		}
	}
}

func machineNumber(n setting.Number) int {
	if n.IsUnknown() {
		return machine.Unknown
	}
	return n.Value
}

// gibibytes rounds a volume's size up, as Karpenter does.
func gibibytes(size setting.Text) int {
	q, err := machine.ParseAmount(size.Value)
	if err != nil || q.IsZero() {
		return machine.Unknown
	}
	return int(min(math.Ceil(q.AsApproximateFloat64()/(1<<30)), math.MaxInt32))
}

// readKubelet lays the kubelet's settings over those that the class has so far.
func readKubelet(r setting.Reader, c *cloud.NodeClass) {
	use(c, r)
	k := &c.Settings.Value.Kubelet
	for field, number := range map[string]*int{"maxPods": &k.MaxPods, "podsPerCore": &k.PodsPerCore} {
		if text := r.Get(field).Text(); !text.IsAbsent() {
			n, err := strconv.Atoi(text.Value)
			if *number = n; err != nil || n < 0 { // such as an expression
				*number = machine.Unknown
			}
		}
	}
	k.KubeReserved = overlay(k, k.KubeReserved, r.Get("kubeReserved"), machine.ParseAmount)
	k.SystemReserved = overlay(k, k.SystemReserved, r.Get("systemReserved"), machine.ParseAmount)
	k.EvictionHard = overlay(k, k.EvictionHard, r.Get("evictionHard"), machine.ParseThreshold)
}

func overlay[M ~map[K]V, K ~string, V any](k *machine.Kubelet, m M, r setting.Reader, parse func(string) (V, error)) M {
	for _, e := range r.Entries() {
		value, err := parse(e.Value.Text().Value)
		if k.UnknownReserved = k.UnknownReserved || err != nil; err == nil {
			if m == nil {
				m = M{}
			}
			m[K(e.Key.Value)] = value
		}
	}
	return m
}
