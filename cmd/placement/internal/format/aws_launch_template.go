package format

import (
	"github.com/placement/placement/cmd/placement/internal/cloud"
	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/setting"
)

var _ = register(format{referredTo: true}, object.Terraform, "aws_launch_template", "aws_subnet", "aws_eks_addon")

// launchTemplateOf finds the template that a block names by its id or name, and its version.
func launchTemplateOf(from *entry, use setting.Reader) cloud.LaunchTemplate {
	return templateIn(from, use, "")
}

// templateIn is launchTemplateOf for a block whose id and name have a prefix.
func templateIn(from *entry, use setting.Reader, prefix string) cloud.LaunchTemplate {
	if use.IsNull() {
		return cloud.LaunchTemplate{}
	}
	kind, id, name := terraform("aws_launch_template"), use.Get(prefix+"id").Text(), use.Get(prefix+"name").Text()
	found := from.find(kind, func(e *entry) bool {
		return id.Has() && e.Get("id").Text().Same(id) || name.Has() && e.Get("name").Text().Same(name)
	})
	if found == nil && !id.Has() && !name.Has() {
		found = from.referredTo(kind)
	}

	// A new or replaced group shows only the one of id and name that it was given.
	t := cloud.LaunchTemplate{ID: id, Version: use.Get("version").Text()}
	if !id.Has() && found != nil {
		t.ID = found.Get("id").Text()
	} else if !id.Has() && use.Old().Get(prefix+"name").Text().Same(name) {
		t.ID = use.Old().Get(prefix + "id").Text()
	}
	v := templateVersion(found, t.Version)
	if t.Outside = v == nil; t.Outside {
		return t
	}
	t.Number, t.InstanceType, t.Image = v.Get("latest_version").Text(), v.Get("instance_type").Text(), v.Get("image_id").Text()
	if data := v.Get("user_data").Text(); !data.IsAbsent() {
		t.UserData = []setting.Text{data}
	}
	t.ThreadsPerCore, t.CoreCount = positive(v.Block("cpu_options").Get("threads_per_core")), positive(v.Block("cpu_options").Get("core_count"))
	for _, m := range v.Get("block_device_mappings").List() {
		switch device, size := m.Get("device_name").Text(), positive(m.Block("ebs").Get("volume_size").Computed()); {
		case device.IsUnknown():
			t.DiskGiB, t.SecondDiskGiB = setting.NotKnown[int](), setting.NotKnown[int]()
		case device.Value == "/dev/xvda" || device.Value == "/dev/sda1":
			t.DiskGiB = size
		case device.Value == "/dev/xvdb":
			t.SecondDiskGiB = size
		}
	}
	return t
}

// positive reads a number for which Terraform stores 0 if it is not set.
func positive(r setting.Reader) setting.Number {
	n := r.Number()
	if n.State == setting.Known && n.Value == 0 {
		n.State = setting.Unset
	}
	return n
}

// templateVersion finds a version of a template, or returns nil. A plan shows only the
// latest on each side, and a group may stay on the earlier one.
func templateVersion(template *entry, version setting.Text) *entry {
	if template == nil {
		return nil
	}
	isNew := template.side == object.After && template.earlier() == nil
	for ; template != nil; template = template.earlier() {
		wanted := version
		if version.Value == "$Default" || version.IsAbsent() {
			wanted = template.Get("default_version").Text()
		}
		if wanted.Same(template.Get("latest_version").Text()) || wanted.Value == "$Latest" || wanted.IsUnknown() || wanted.Value == "1" && isNew {
			return template
		}
	}
	return nil
}

// subnetZones returns the zones of some subnets. They are unknown unless the plan has every one.
func subnetZones(from *entry, ids setting.Texts) setting.Texts {
	zones := []setting.Text{{Mark: ids.Mark}}
	for _, id := range ids.Value {
		hasID := func(e *entry) bool { return e.Get("id").Text().Value == id }
		subnet := from.find(terraform("aws_subnet"), hasID)
		if subnet == nil {
			subnet = first(from.all.byType[typeOnSide{terraform("aws_subnet"), object.Both &^ from.side}], hasID)
		}
		if subnet == nil || !subnet.Get("availability_zone").Text().Has() {
			return setting.Derived([]string(nil), ids.Mark, setting.Mark{State: setting.Unknown})
		}
		zones = append(zones, subnet.Get("availability_zone").Text())
	}
	return setting.List(zones...)
}
