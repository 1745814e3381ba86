# A pool's name that changes only when a keeper does. terraform_data stands in
# for a cloud's node pool.
terraform {
  required_providers {
    placement = { source = "terraform.local/placement/placement" }
  }
}

variable "taints" { type = any }
variable "machine_type" { default = "n2-standard-4" }
variable "disk_size" { default = null }

locals {
  taints = provider::placement::taints(var.taints, "upper_snake")
  name = provider::placement::pool_name("gke", "gpu", {
    machine_type = var.machine_type
    disk_size    = var.disk_size
    taints       = provider::placement::keeper(local.taints)
  })
}

resource "terraform_data" "pool" {
  triggers_replace = local.name

  lifecycle {
    create_before_destroy = true
  }
}

output "name" { value = local.name }
output "id" { value = terraform_data.pool.id }
