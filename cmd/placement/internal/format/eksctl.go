package format

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/declared"
	"github.com/placement/placement/cmd/placement/internal/setting"
	"github.com/placement/placement/cmd/placement/internal/words"
)

var _ = registerPools(readEksctl, "eksctl.io", "ClusterConfig")

func readEksctl(from *entry) (pools []*declared.Pool) {
	for _, list := range []string{"managedNodeGroups", "nodeGroups"} {
		for _, group := range from.Get(list).List() {
			if group.IsUnknown() {
				from.note("The " + list + " in " + from.Origin.File + " that a placeholder stands for.")
				continue
			}
			pools = append(pools, eksctlPool(from.Reader, group, list == "nodeGroups"))
		}
	}
	if n := len(from.Get("fargateProfiles").List()); n > 0 {
		from.note(words.Count(n, "Fargate profile") + " in " + from.Origin.File + ". Pods that Fargate runs need no pool.")
	}
	return pools
}

func eksctlPool(config, group setting.Reader, selfManaged bool) *declared.Pool {
	p := &declared.Pool{
		Name: group.Get("name").Verbatim(), Cluster: config.Get("metadata", "name").Verbatim(), Location: config.Get("metadata", "region").Text(),
		Labels: readLabels(group.Get("labels")), Taints: eksctlTaints(group.Get("taints")), Placeholders: group.Placeholders() + config.Get("metadata").Placeholders(),
	}
	if p.Name.IsAbsent() {
		group.Get("name").Fail("the node group's name")
	}
	// eksctl changes none of these in place: the group must be created again.
	const again = declared.Recreates
	s := &p.Settings
	e := cloud.EKSGroup{
		Eksctl: true, SelfManaged: selfManaged,
		AMIType:       s.Text("amiFamily", group.Get("amiFamily").TextOr("AmazonLinux2023"), again|declared.Machine),
		InstanceTypes: s.Texts("instanceTypes", eksctlInstanceTypes(group), again|declared.Machine),
		CapacityTypes: s.Texts("capacity type", eksctlCapacity(group), again),
		Template:      eksctlTemplate(s, group),
	}
	e.Prefixes = slices.ContainsFunc(config.Get("addons").List(), func(addon setting.Reader) bool { return delegatesPrefixes(addon.Get("configurationValues")) })
	p.Placeholders += group.Get("instanceSelector").Digest().Value // it stands for types, as a placeholder may
	e.MinNodes, e.MaxNodes = eksctlSize(group, selfManaged)
	subnets, zones := eksctlSubnets(config, group)
	e.Subnets, e.Zones = len(s.Texts("subnets", subnets, again|declared.Subnets|declared.Quiet).Value), zones
	if e.DiskGiB = group.Get("volumeSize").Number(); !e.Template.Outside {
		e.DiskGiB = e.DiskGiB.Or(80)
	}
	s.Text("volumeSize", setting.Map(e.DiskGiB, strconv.Itoa), again)
	s.Text("version", config.Get("metadata", "version").Text(), declared.Rolls|declared.Expected)
	s.Text("releaseVersion", group.Get("releaseVersion").Text(), declared.Rolls|declared.Expected)
	s.Text("ami", group.Get("ami").Text(), again|declared.Expected)
	for _, field := range []string{"volumeType", "maxPodsPerNode", "overrideBootstrapCommand", "preBootstrapCommands", "kubeletExtraConfig", "bottlerocket"} {
		s.Text(field, group.Get(field).Digest(), again|declared.Digest|declared.Expected)
	}
	if selfManaged {
		s.Text("labels", group.Get("labels").Digest(), again|declared.Quiet)
		s.Text("taints", group.Get("taints").Digest(), again|declared.Quiet)
	}
	p.Spec = e
	return p
}

// eksctlTaints reads a list of taints, or the older map from key to "value:Effect".
func eksctlTaints(r setting.Reader) (taints []declared.Taint) {
	if !r.IsMap() {
		return readTaints(r)
	}
	for _, e := range r.Entries() {
		rest := e.Value.Text()
		if !strings.Contains(rest.Value, ":") {
			rest.Value = ":" + rest.Value
		}
		taints = append(taints, declared.SplitTaint(setting.Derived(e.Key.Value+"="+rest.Value, e.Key.Mark, rest.Mark)))
	}
	return taints
}

func eksctlInstanceTypes(group setting.Reader) setting.Texts {
	types := group.Get("instanceTypes").Texts().Else(group.Get("instancesDistribution", "instanceTypes").Texts())
	if one := group.Get("instanceType").Text(); one.Value != "mixed" {
		types = types.Else(setting.List(one))
	}
	switch {
	case !group.Get("instanceSelector").IsEmpty():
		return types.Else(setting.NotKnown[[]string]())
	case !group.Get("launchTemplate").IsNull():
		return types
	}
	return types.Or([]string{"m5.large"})
}

func eksctlCapacity(group setting.Reader) setting.Texts {
	spot, mix := group.Get("spot").Flag(), group.Get("instancesDistribution")
	share, base := mix.Get("onDemandPercentageAboveBaseCapacity").Number().Or(100), mix.Get("onDemandBaseCapacity").Number()
	types := []string{"ON_DEMAND"}
	switch {
	case spot.Value || share.Value == 0 && base.Value == 0:
		types = []string{"SPOT"}
	case share.Value < 100:
		types = append(types, "SPOT")
	case group.Get("instanceMarketOptions", "marketType").Text().Value == "capacity-block":
		types = []string{"CAPACITY_BLOCK"}
	}
	return setting.Derived(types, spot.Mark, share.Mark, base.Mark)
}

var touchesKubelet = regexp.MustCompile(`(?i)kubelet|nodeadm|bootstrap\.|node-labels|taints|max.?pods`)

// eksctlTemplate returns the template that a group names, or the one that eksctl writes for it.
func eksctlTemplate(s *declared.Settings, group setting.Reader) (t cloud.LaunchTemplate) {
	use := group.Get("launchTemplate")
	t.ID, t.Version, t.Outside = use.Get("id").Verbatim(), use.Get("version").Verbatim(), !use.IsNull()
	s.Text("launchTemplate", t.ID, declared.Recreates)
	s.Text("launchTemplate version", t.Version, declared.Rolls)

	// These reach the kubelet as user data does, so they are written as that.
	nodeConfig := func(kubelet []byte, from setting.Reader) {
		text := `{"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig", "spec": {"kubelet": {"config": ` + string(kubelet) + "}}}"
		t.UserData = append(t.UserData, setting.Derived(text, from.Mark()))
	}
	if pods := group.Get("maxPodsPerNode"); pods.Number().Has() || pods.IsUnknown() {
		nodeConfig([]byte(`{"maxPods": `+strconv.Itoa(pods.Number().Value)+"}"), pods)
	}
	if extra := group.Get("kubeletExtraConfig"); !extra.IsEmpty() {
		nodeConfig(extra.JSON(), extra)
	}
	if settings := group.Get("bottlerocket", "settings", "kubernetes"); !settings.IsEmpty() {
		t.UserData = append(t.UserData, setting.Derived("[settings]\nkubernetes = "+inlineTOML(settings), settings.Mark()))
	}
	// Most of these only install something, and would make every label unknown.
	for _, entry := range group.Get("preBootstrapCommands").List() {
		if command := entry.Verbatim(); touchesKubelet.MatchString(command.Value) {
			t.UserData = append(t.UserData, setting.Derived("#!/bin/bash\n"+command.Value, command.Mark))
		}
	}
	if script := group.Get("overrideBootstrapCommand").Verbatim(); !script.IsAbsent() {
		t.UserData = append(t.UserData, script)
	}
	return t
}

// inlineTOML writes a value as TOML does, whose texts, numbers and lists are those of JSON.
func inlineTOML(r setting.Reader) string {
	if !r.IsMap() {
		return string(r.JSON())
	}
	var entries []string
	for _, e := range r.Entries() {
		key, _ := json.Marshal(e.Key.Value)
		entries = append(entries, string(key)+" = "+inlineTOML(e.Value))
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

// eksctlSize follows eksctl's defaults.
func eksctlSize(group setting.Reader, selfManaged bool) (least, most setting.Number) {
	desired := group.Get("desiredCapacity").Number()
	least = group.Get("minSize").Number().Else(desired).Or(2)
	if most = desired.Else(least); !selfManaged && !most.IsUnknown() {
		most.Value = max(most.Value, 1)
	}
	return least, group.Get("maxSize").Number().Else(most)
}

// eksctlSubnets returns a group's subnets, and their zones. A group that names
// none has all of the cluster's private subnets, or all of its public ones.
func eksctlSubnets(config, group setting.Reader) (subnets, zones setting.Texts) {
	if zones = group.Get("availabilityZones").Texts(); !zones.IsAbsent() {
		return zones, zones
	}
	topology := "public"
	if group.Get("privateNetworking").Flag().Value {
		topology = "private"
	}
	// A subnet's key is its zone, or a name of the user's own.
	region, zoneOf := config.Get("metadata", "region").Text().Value, map[string]setting.Text{}
	var keys []setting.Text
	for _, e := range config.Get("vpc", "subnets", topology).Entries() {
		zone := e.Value.Get("az").Text()
		if region != "" && strings.HasPrefix(e.Key.Value, region) {
			zone = zone.Else(e.Key)
		}
		keys, zoneOf[e.Key.Value], zoneOf[e.Value.Get("id").Text().Value] = append(keys, e.Key), zone, zone
	}
	if subnets = group.Get("subnets").Texts().Else(setting.List(keys...)); subnets.IsAbsent() {
		zones = config.Get("availabilityZones").Texts()
		return zones, zones
	}
	found := []setting.Text{{Mark: subnets.Mark}}
	for _, subnet := range subnets.Value {
		found = append(found, zoneOf[subnet].Else(setting.NotKnown[string]()))
	}
	return subnets, setting.List(found...)
}
