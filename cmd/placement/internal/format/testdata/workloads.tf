# Workloads of the kubernetes provider, against a real API server. The Deployment's selector gets a typing mistake, the
# Job is new and has a selector that is known only after the apply, and the rest stays.
# workloads.json has the resource changes that OpenTofu 1.11.5 and hashicorp/kubernetes 3.1.0 planned with var.after true.
variable "after" { type = bool }

resource "terraform_data" "tier" {
  count = var.after ? 1 : 0
  input = "batch"
}
resource "kubernetes_deployment_v1" "web" {
  wait_for_rollout = false
  metadata { name = "web" }
  spec {
    replicas = 3
    selector { match_labels = { app = "web" } }
    template {
      metadata { labels = { app = "web" } }
      spec {
        node_selector = { tier = var.after ? "wbe" : "web" }
        toleration {
          key                = "spot"
          operator           = "Exists"
          effect             = "NoExecute"
          toleration_seconds = 60
        }
        affinity {
          node_affinity {
            required_during_scheduling_ignored_during_execution {
              node_selector_term {
                match_expressions {
                  key      = "kubernetes.io/arch"
                  operator = "In"
                  values   = ["amd64"]
                }
              }
            }
          }
          pod_anti_affinity {
            required_during_scheduling_ignored_during_execution {
              topology_key = "kubernetes.io/hostname"
              label_selector { match_labels = { app = "web" } }
            }
          }
        }
        topology_spread_constraint {
          max_skew           = 1
          topology_key       = "topology.kubernetes.io/zone"
          when_unsatisfiable = "DoNotSchedule"
          label_selector { match_labels = { app = "web" } }
        }
        container {
          name  = "web"
          image = "example.com/web"
          port { container_port = 80 }
          resources { requests = { cpu = "500m", memory = "1Gi" } }
        }
      }
    }
  }
}
resource "kubernetes_pod_disruption_budget_v1" "web" {
  metadata { name = "web" }
  spec {
    max_unavailable = 0
    selector { match_labels = { app = "web" } }
  }
}
resource "kubernetes_horizontal_pod_autoscaler_v2" "web" {
  metadata { name = "web" }
  spec {
    min_replicas = 4
    max_replicas = 8
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "web"
    }
  }
}
resource "kubernetes_cron_job_v1" "report" {
  metadata { name = "report" }
  spec {
    schedule = "0 0 * * *"
    job_template {
      metadata {}
      spec {
        template {
          metadata {}
          spec {
            node_selector = { tier = sensitive("s3cr3t") }
            container {
              name  = "report"
              image = "example.com/report"
            }
          }
        }
      }
    }
  }
}
resource "kubernetes_job_v1" "migrate" {
  count               = var.after ? 1 : 0
  wait_for_completion = false
  metadata { generate_name = "migrate-" }
  spec {
    template {
      metadata {}
      spec {
        node_selector = { tier = terraform_data.tier[0].output }
        container {
          name  = "migrate"
          image = "example.com/migrate"
        }
      }
    }
  }
}
resource "kubernetes_daemon_set_v1" "agent" {
  count            = var.after ? 1 : 0
  wait_for_rollout = false
  metadata { name = "agent" }
  spec {
    selector { match_labels = { app = "agent" } }
    template {
      metadata { labels = { app = "agent" } }
      spec {
        container {
          name  = "agent"
          image = "example.com/agent"
        }
      }
    }
  }
}
