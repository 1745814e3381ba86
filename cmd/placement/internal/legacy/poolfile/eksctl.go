package poolfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/placement/placement"
	"github.com/placement/placement/cmd/placement/internal/legacy/cloud"
	"github.com/placement/placement/cmd/placement/internal/legacy/pool"
	"github.com/placement/placement/cmd/placement/internal/legacy/tree"
	"github.com/placement/placement/cmd/placement/internal/words"
)

// readEksctl adds the node groups of a ClusterConfig.
func (s *Side) readEksctl(config tree.Value, source string) {
	for _, group := range config.Get("managedNodeGroups").List() {
		s.add(eksctlPool(config, group, false, source))
	}
	for _, group := range config.Get("nodeGroups").List() {
		s.add(eksctlPool(config, group, true, source))
	}
	if n := len(config.Get("fargateProfiles").List()); n > 0 {
		s.notChecked = append(s.notChecked, words.Count(n, "Fargate profile")+" in "+source+". Pods that Fargate runs need no pool.")
	}
	if config.Get("autoModeConfig", "enabled").Bool() {
		s.notChecked = append(s.notChecked, "The pools of EKS Auto Mode in "+source+". Give its NodePools, or --live.")
	}
}

func eksctlPool(config, group tree.Value, selfManaged bool, source string) *pool.Pool {
	var r tree.Reader
	e := cloud.EKSGroup{
		Declared: cloud.Declared{
			Name:    group.Get("name").Text(),
			Cluster: config.Get("metadata", "name").Text(),
			Labels:  r.Labels(group.Get("labels")),
			Taints:  eksctlTaints(&r, group.Get("taints")),
		},
		Eksctl: true, SelfManaged: selfManaged,
		Region:        config.Get("metadata", "region").Text(),
		AMIType:       r.Setting("amiFamily", group.Get("amiFamily").TextOr("AmazonLinux2023")),
		InstanceTypes: r.Settings("instanceTypes", eksctlInstanceTypes(group)),
		CapacityType:  "ON_DEMAND",
		MaxNodes:      eksctlSize(group),
	}
	if e.Name == "" {
		group.Get("name").Fail("the node group's name")
	}
	if r.Flag(group, "spot") {
		e.CapacityType = "SPOT"
	} else if group.Get("instanceMarketOptions", "marketType").Text() == "capacity-block" {
		e.CapacityType = "CAPACITY_BLOCK"
	}
	e.Subnets, e.Zones = eksctlSubnets(config, group)

	if template := group.Get("launchTemplate"); !template.IsNull() {
		e.TemplateID, e.TemplateVersion = template.Get("id").Text(), template.Get("version").Text()
		e.UserData = r.Setting("launchTemplate", e.TemplateID+" "+e.TemplateVersion) // the file does not show what is in it
	}
	e.UserData += group.Get("overrideBootstrapCommand").Text()
	for _, v := range []tree.Value{
		group.Get("kubeletExtraConfig", "registerWithTaints"),
		group.Get("bottlerocket", "settings", "kubernetes", "node-taints"), group.Get("bottlerocket", "settings", "kubernetes", "node-labels"),
	} {
		if !v.IsEmpty() { // these reach the kubelet as user data does
			e.UserData += v.Digest()
		}
	}

	p := e.Pool()
	// eksctl changes none of these in place: the group must be created again.
	p.Template += fmt.Sprintln(p.Machine, p.Subnets, e.CapacityType)
	if selfManaged {
		p.Template += e.Labels.Keeper() + e.Taints.Keeper()
	}
	return r.Finish(p, source)
}

// eksctlTaints reads a list of taints, or the older map from key to "value:Effect".
func eksctlTaints(r *tree.Reader, v tree.Value) (taints placement.Taints) {
	if !v.IsMap() {
		return r.Taints(v, tree.Verbatim)
	}
	for _, key := range v.Keys() {
		text := v.Get(key).Text()
		if !strings.Contains(text, ":") {
			text = ":" + text
		}
		taints = append(taints, tree.SplitTaint(key+"="+text))
	}
	return taints
}

func eksctlInstanceTypes(group tree.Value) []string {
	if types := slices.Concat(group.Get("instanceTypes").Texts(), group.Get("instancesDistribution", "instanceTypes").Texts()); types != nil {
		return types
	}
	if one := group.Get("instanceType").Text(); one != "" && one != "mixed" {
		return []string{one}
	}
	if !group.Get("instanceSelector").IsEmpty() {
		return []string{pool.Unknown}
	}
	if !group.Get("launchTemplate").IsNull() {
		return nil
	}
	return []string{"m5.large"}
}

// eksctlSize follows eksctl's defaults: two nodes, unless it is told more.
func eksctlSize(group tree.Value) int {
	return group.Get("maxSize").Size(group.Get("desiredCapacity").Size(max(group.Get("minSize").Size(0), 2)))
}

// eksctlSubnets returns a group's subnets, and their zones. A group that names
// none has all of the cluster's private subnets, or all of its public ones.
func eksctlSubnets(config, group tree.Value) (subnets, zones []string) {
	if zones = group.Get("availabilityZones").Texts(); zones != nil {
		return zones, zones
	}
	topology := "public"
	if group.Get("privateNetworking").Bool() {
		topology = "private"
	}
	declared := config.Get("vpc", "subnets", topology)
	if subnets = group.Get("subnets").Texts(); subnets == nil {
		subnets = declared.Keys()
	}
	if len(subnets) == 0 {
		zones = config.Get("availabilityZones").Texts()
		return zones, zones
	}
	// A subnet's key is its zone, or a name of the user's own.
	region, zoneOf := config.Get("metadata", "region").Text(), map[string]string{}
	for _, key := range declared.Keys() {
		zone := declared.Get(key, "az").Text()
		if region != "" && strings.HasPrefix(key, region) {
			zone = cmp.Or(zone, key)
		}
		zoneOf[key], zoneOf[declared.Get(key, "id").Text()] = zone, zone
	}
	for _, subnet := range subnets {
		zones = append(zones, zoneOf[subnet])
	}
	return subnets, zones
}
