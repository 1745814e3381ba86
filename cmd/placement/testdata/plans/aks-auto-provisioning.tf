# Node auto-provisioning stays on, and loses its default pools.
resource "azurerm_kubernetes_cluster" "shop" {
  name                = "shop"
  location            = "westeurope"
  resource_group_name = "shop"
  dns_prefix          = "shop"
  identity { type = "SystemAssigned" }
  default_node_pool {
    name       = "system"
    vm_size    = "Standard_D2s_v3"
    node_count = 1
  }
  node_provisioning_profile {
    mode               = "Auto"
    default_node_pools = var.after ? "None" : "Auto"
  }
}
