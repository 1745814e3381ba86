# A routine upgrade of three groups. boot's template has user data that sets a label, a taint and a limit on pods, and
# forced may delete pods. small moves to a smaller machine, and plain is replaced with no instance type set.
data "aws_subnet" "this" {
  for_each = toset(["subnet-a", "subnet-b"])
  id       = each.key
}

resource "aws_launch_template" "boot" {
  name = "boot"
  user_data = base64encode(<<-EOT
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="B"

    --B
    Content-Type: application/node.eks.aws

    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      kubelet:
        config: {maxPods: 20}
        flags: ["--node-labels=tier=hot", "--register-with-taints=hot=true:NoSchedule"]
    --B--
  EOT
  )
}

locals {
  groups = {
    web    = { types = ["m6i.xlarge"] }
    forced = { types = ["m6i.xlarge"] }
    boot   = { types = ["m6i.xlarge"] }
    small  = { types = [var.after ? "m6i.large" : "m6i.2xlarge"] }
  }
}

resource "aws_eks_node_group" "this" {
  for_each             = local.groups
  cluster_name         = "shop"
  node_group_name      = each.key
  node_role_arn        = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids           = keys(data.aws_subnet.this)
  instance_types       = each.value.types
  labels               = { role = each.key }
  version              = var.after ? "1.35" : "1.34"
  force_update_version = each.key == "forced"
  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 4
  }
  dynamic "launch_template" {
    for_each = each.key == "boot" ? [aws_launch_template.boot] : []
    content {
      id      = launch_template.value.id
      version = launch_template.value.latest_version
    }
  }
}

resource "aws_eks_node_group" "plain" {
  cluster_name    = "shop"
  node_group_name = "plain"
  node_role_arn   = "arn:aws:iam::123456789012:role/${var.after ? "new" : "nodes"}"
  subnet_ids      = keys(data.aws_subnet.this)
  labels          = { role = "plain" }
  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 2
  }
}
