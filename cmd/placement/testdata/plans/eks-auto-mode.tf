# Auto Mode loses its general-purpose pool, and keeps system.
# The stand-in has no EKS cluster, so the state is the first plan's values with an id, and it was not refreshed.
resource "aws_eks_cluster" "shop" {
  name                          = "shop"
  version                       = "1.34"
  role_arn                      = "arn:aws:iam::123456789012:role/cluster"
  bootstrap_self_managed_addons = false
  access_config { authentication_mode = "API" }
  vpc_config { subnet_ids = ["subnet-a", "subnet-b"] }
  compute_config {
    enabled       = true
    node_pools    = var.after ? ["system"] : ["general-purpose", "system"]
    node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  }
  kubernetes_network_config {
    elastic_load_balancing { enabled = true }
  }
  storage_config {
    block_storage { enabled = true }
  }
}
resource "aws_eks_cluster" "plain" {
  name     = "plain"
  role_arn = "arn:aws:iam::123456789012:role/cluster"
  vpc_config { subnet_ids = ["subnet-a", "subnet-b"] }
}
