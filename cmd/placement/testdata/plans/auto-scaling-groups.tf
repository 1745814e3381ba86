# web's user data gains a taint, and its instances are refreshed. batch's types shrink, and its instances stay.
# bastion is in no cluster. The stand-in has no Auto Scaling, so the groups' state is the first plan's values with an
# id, and it was not refreshed.
resource "aws_launch_template" "web" {
  name          = "web"
  image_id      = "ami-0123456789abcdef0"
  instance_type = "m6i.large"
  user_data = base64encode(<<-E
    #!/bin/bash
    set -e
    /etc/eks/bootstrap.sh shop --kubelet-extra-args '--node-labels=role=web${var.after ? " --register-with-taints=web=true:NoSchedule" : ""}'
  E
  )
}
resource "aws_launch_template" "batch" {
  name     = "batch"
  image_id = "ami-0123456789abcdef0"
  user_data = base64encode(<<-E
    [settings.kubernetes]
    cluster-name = "shop"
    [settings.kubernetes.node-labels]
    role = "batch"
  E
  )
}
resource "aws_autoscaling_group" "web" {
  name                = "web"
  min_size            = 1
  max_size            = 4
  vpc_zone_identifier = ["subnet-a"]
  launch_template {
    id      = aws_launch_template.web.id
    version = aws_launch_template.web.latest_version
  }
  instance_refresh { strategy = "Rolling" }
  tag {
    key                 = "kubernetes.io/cluster/shop"
    value               = "owned"
    propagate_at_launch = true
  }
  tag {
    key                 = "k8s.io/cluster-autoscaler/node-template/label/tagged"
    value               = "true"
    propagate_at_launch = false
  }
}
resource "aws_autoscaling_group" "batch" {
  name               = "batch"
  min_size           = 0
  max_size           = 9
  availability_zones = ["eu-west-1b"]
  mixed_instances_policy {
    launch_template {
      launch_template_specification { launch_template_id = aws_launch_template.batch.id }
      dynamic "override" {
        for_each = var.after ? ["c6i.xlarge"] : ["c6i.xlarge", "c6i.4xlarge"]
        content { instance_type = override.value }
      }
    }
  }
}
resource "aws_autoscaling_group" "bastion" {
  name                 = "bastion"
  min_size             = 1
  max_size             = 1
  availability_zones   = ["eu-west-1a"]
  launch_configuration = "bastion"
}
