terraform {
  required_providers {
    placement = { source = "terraform.local/placement/placement" }
  }
}

variable "node" { type = string }

resource "placement_node_taints" "gpu" {
  node = var.node

  taint {
    key    = "dedicated"
    value  = "gpu"
    effect = "NoSchedule"
  }
  taint {
    key    = "draining"
    effect = "NoExecute"
  }
}

output "keeper" {
  value = provider::placement::keeper(
    provider::placement::parse_taints("team=ml:NO_EXECUTE, spot=true:NO_SCHEDULE")
  )
}
