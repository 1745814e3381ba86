package bootstrap

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

func isBootstrap(command string) bool { return command == "/etc/eks/bootstrap.sh" }

// bootstrapScript reads a call of the script that starts the nodes of Amazon Linux 2 and
// Ubuntu. Each of its options takes a value, whose default is in the environment.
func (r *reader) bootstrapScript(arguments []string, environment map[string]string) {
	options := map[string]string{
		"--kubelet-extra-args": environment["KUBELET_EXTRA_ARGS"],
		"--use-max-pods":       environment["USE_MAX_PODS"],
		"--local-disks":        environment["LOCAL_DISKS"],
	}
	named := false
	for i := 0; i < len(arguments); i++ {
		switch word := arguments[i]; {
		case strings.HasPrefix(word, "--") && !strings.ContainsAny(word, "="+unknown) && i+1 < len(arguments):
			i++
			options[word] = arguments[i]
		case !named && !strings.HasPrefix(word, "-"):
			r.joins(word)
			named = true
		default:
			r.opaque = true
		}
	}
	if use := options["--use-max-pods"]; strings.Contains(use, unknown) {
		r.flags = append(r.flags, "--max-pods="+unknown)
	} else if use != "" && use != "true" {
		r.flags = append(r.flags, "--max-pods=110") // the kubelet's own default
	}
	r.flags = append(r.flags, options["--kubelet-extra-args"])
	r.useLocalDisks(options["--local-disks"])
}

var (
	// These write no file and run no other program, whatever their arguments.
	inert = strings.Fields(`: true false set echo printf test [ sleep date cat grep cut tr head tail wc jq base64 ls pwd id whoami
		uname hostname logger lsblk nproc df free basename dirname which wait exec ec2-metadata imds sysctl modprobe ulimit umask
		cfn-signal`)

	// These change only what their arguments name.
	confined = strings.Fields(`cd mkdir touch chmod chown cp mv ln rm tee sed curl wget tar unzip mount umount mkfs mkfs.xfs mkfs.ext4 mdadm
		swapoff useradd usermod groupadd update-ca-trust update-ca-certificates timedatectl`)

	// These install or start what their arguments name, which is harmless if it is one of the system's own.
	managers = strings.Fields(`yum dnf apt-get apt amazon-linux-extras systemctl service`)
	ownUnit  = regexp.MustCompile(`^(-.*|[\w.+-]+|https://s3[\w.-]*\.amazonaws\.com/.*/amazon-ssm-agent\.rpm)$`)

	// The places through which a file can change how the kubelet starts.
	kubeletPlaces = regexp.MustCompile(`kube|eks|nodeadm|systemd|cloud|cron|profile|bashrc|environment|sysconfig|rc\.|init\.d|bin\b|\*|^/(etc|var|var/lib|usr)?/?$|` + unknown)
)

func reachesKubelet(file string) bool {
	return !strings.HasPrefix(path.Clean(file), "/var/log/") && kubeletPlaces.MatchString(file)
}

// isHarmless reports whether a command is known to leave the kubelet's settings alone.
func isHarmless(command string, arguments []string) bool {
	directory, name := path.Split(command)
	if !slices.Contains([]string{"", "/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/opt/aws/bin/"}, directory) {
		return false
	}
	switch {
	case slices.Contains(inert, name):
		return true
	case name == "curl" && !slices.ContainsFunc(arguments, savesDownload.MatchString):
		return true // It prints, as when it asks for the instance's id.
	case slices.Contains(confined, name):
		return !slices.ContainsFunc(arguments, reachesKubelet)
	case slices.Contains(managers, name):
		return !slices.ContainsFunc(arguments, func(a string) bool { return !ownUnit.MatchString(a) || strings.Contains(a, "kube") })
	}
	return false
}

var savesDownload = regexp.MustCompile(`^-[a-zA-Z]*[oO]|^--(output|remote-name)`)
