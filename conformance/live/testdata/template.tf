resource "sdk_template" "t" {
  constraints {
    dedicated_node_affinity {
      name           = "sole"
      az_name        = "eu-1a"
      instance_types = ["n2"]
      cpus_per_gpu   = 4
      max_cpu        = 8

      affinity {
        key      = "group"
        operator = "In"
        values   = ["a", "b"]
      }
      affinity {
        key      = "licensed"
        operator = "Exists"
        values   = []
      }
    }
  }

  toleration {
    key                = "gpu"
    operator           = "Exists"
    effect             = "NoExecute"
    toleration_seconds = 0
  }
  toleration {
    key   = "team"
    value = "ml"
  }

  affinity {
    node_affinity {
      required_during_scheduling_ignored_during_execution {
        node_selector_term {
          match_expressions {
            key      = "zone"
            operator = "In"
            values   = ["a"]
          }
        }
        node_selector_term {}
      }
    }
    pod_anti_affinity {
      preferred_during_scheduling_ignored_during_execution {
        weight = 10
        pod_affinity_term {
          topology_key = "zone"
          label_selector {
            match_labels = { app = "web" }
          }
          namespace_selector {}
        }
      }
    }
  }
}
