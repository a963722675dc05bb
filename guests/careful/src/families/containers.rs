//! Clusters and container engines. Images and build caches can be made again; volumes cannot.

use crate::forms::Forms;
use crate::rules::{CLUSTER_DELETE, CONTAINER_DATA};

pub const FORMS: &Forms = &[
    (
        CLUSTER_DELETE,
        &[
            "kubectl|oc|kubecolor delete",
            "kubectl|oc apply --prune",
            "kubectl|oc replace --force",
            "microk8s|minikube|k3s kubectl delete",
            "helm uninstall|delete|del|un",
            "helmfile destroy|delete",
            "kubeadm reset",
            "eksctl|kops delete",
            "flux delete|uninstall",
            "argocd app|appset|proj delete",
            "velero backup delete",
            "istioctl uninstall",
            "skaffold|kapp delete",
            "docker stack|service rm|remove|down",
            "nomad job stop -purge",
        ],
    ),
    (
        CONTAINER_DATA,
        &[
            "docker|podman|nerdctl system prune|reset",
            "docker|podman|nerdctl volume rm|remove|prune",
            "docker|podman|nerdctl compose down|rm -v|--volumes|--volume",
            "docker-compose|podman-compose down|rm -v|--volumes|--volume",
            "podman machine rm|reset",
            "colima|limactl|multipass|lxc|incus delete",
            "virsh undefine --remove-all-storage",
            "virsh vol-delete|vol-wipe",
        ],
    ),
];
