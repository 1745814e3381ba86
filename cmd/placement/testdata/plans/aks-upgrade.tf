# A routine upgrade of system and web. small moves to a smaller machine, and stuck to a larger disk with no temporary
# name for its rotation. web has no version before, since the stand-in cannot create a pool that has one.
resource "azurerm_kubernetes_cluster" "this" {
  name                = "shop"
  location            = "westeurope"
  resource_group_name = "shop"
  dns_prefix          = "shop"
  kubernetes_version  = var.after ? "1.35" : "1.34"
  identity {
    type = "SystemAssigned"
  }
  default_node_pool {
    name                 = "system"
    vm_size              = "Standard_D4s_v5"
    node_count           = 3
    zones                = ["1", "2", "3"]
    node_labels          = { role = "system" }
    orchestrator_version = var.after ? "1.35" : "1.34"
  }
}

resource "azurerm_kubernetes_cluster_node_pool" "this" {
  for_each                    = toset(["web", "small", "stuck"])
  kubernetes_cluster_id       = azurerm_kubernetes_cluster.this.id
  name                        = each.key
  vm_size                     = var.after && each.key == "small" ? "Standard_D2s_v5" : "Standard_D8s_v5"
  os_disk_size_gb             = var.after && each.key == "stuck" ? 256 : 128
  max_pods                    = 50
  node_count                  = 3
  node_labels                 = { role = each.key }
  orchestrator_version        = var.after && each.key == "web" ? "1.35" : null
  temporary_name_for_rotation = each.key == "stuck" ? null : "tmp"
  upgrade_settings {
    max_surge                = "10%"
    drain_timeout_in_minutes = 45
  }
}
