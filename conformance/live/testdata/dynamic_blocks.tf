# A module that turns its callers' objects into nested blocks. The test
# provider's sdk_template has the blocks of a CAST AI node template.
terraform {
  required_providers {
    placement = { source = "terraform.local/placement/placement" }
    sdk       = { source = "terraform.local/placement/sdk" }
  }
}

variable "groups" { type = any }

resource "sdk_template" "t" {
  constraints {
    dynamic "dedicated_node_affinity" {
      for_each = var.groups
      iterator = group
      content {
        name           = group.key
        az_name        = "eu-1a"
        instance_types = ["n2"]

        dynamic "affinity" {
          for_each = provider::placement::requirements(group.value.affinity, "camel")
          content {
            key      = affinity.value.key
            operator = affinity.value.operator
            values   = affinity.value.values
          }
        }
      }
    }
  }
}
