# A routine upgrade of web, and of the pool that the cluster lab lists. small moves to a smaller machine, disk to
# another kind of disk, and same only grows.
resource "google_container_cluster" "this" {
  name                     = "shop"
  location                 = "europe-west1-b"
  initial_node_count       = 1
  remove_default_node_pool = true
}

resource "google_container_cluster" "lab" {
  name                = "lab"
  location            = "europe-west1-b"
  deletion_protection = false
  node_pool {
    name       = "inline"
    node_count = 2
    version    = var.after ? "1.35.1-gke.1" : "1.34.1-gke.1"
    node_config {
      machine_type = "e2-standard-4"
      labels       = { role = "inline" }
    }
  }
}

resource "google_container_node_pool" "this" {
  for_each          = toset(["web", "small", "disk", "same"])
  cluster           = google_container_cluster.this.name
  location          = google_container_cluster.this.location
  name              = each.key
  version           = var.after && each.key == "web" ? "1.35.1-gke.1" : "1.34.1-gke.1"
  max_pods_per_node = 64
  autoscaling {
    min_node_count = 1
    max_node_count = var.after && each.key == "same" ? 5 : 3
  }
  node_config {
    machine_type = var.after && each.key == "small" ? "n2-standard-2" : "n2-standard-8"
    disk_type    = var.after && each.key == "disk" ? "pd-ssd" : "pd-balanced"
    disk_size_gb = 100
    labels       = { role = each.key }
  }
}
