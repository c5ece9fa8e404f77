package trial

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"mcplumb/pkg/internal/wire/stdio"
)

// A client is started in two steps. enclose makes the namespace. inside opens the
// listener there, sends it back over its stdin, which is a socket, and becomes the client.

const (
	self = "/proc/self/exe"
	// insideAddress is free, since the namespace is new.
	insideAddress = loopback + ":24816"
)

// isolates tries it once: a container, a sysctl or AppArmor may each forbid a step.
var isolates = sync.OnceValue(func() bool { return inNamespace(nil).Run() == nil })

func inNamespace(command []string) *exec.Cmd {
	cmd := exec.Command(self, append([]string{insideRole}, command...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if uid, gid := os.Geteuid(), os.Getegid(); uid != 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWNET | syscall.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}},
			AmbientCaps: []uintptr{unix.CAP_NET_ADMIN},
		}
	}
	return cmd
}

func startIsolated(command prepare) (*stdio.Child, net.Listener, error) {
	c, err := command(insideAddress)
	if err != nil {
		return nil, nil, err
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	defer unix.Close(pair[0])
	theirs := os.NewFile(uintptr(pair[1]), "socket")
	c.Name, c.Args = self, append([]string{encloseRole, c.Name}, c.Args...)
	child, err := stdio.Spawn(c, theirs, nil)
	theirs.Close()
	if err != nil {
		return nil, nil, err
	}
	listener, err := receiveListener(pair[0])
	if err != nil {
		child.Kill()
	}
	return child, listener, err
}

func receiveListener(socket int) (net.Listener, error) {
	patience := unix.NsecToTimeval(int64(30 * time.Second))
	err := unix.SetsockoptTimeval(socket, unix.SOL_SOCKET, unix.SO_RCVTIMEO, &patience)
	if err != nil {
		return nil, err
	}
	control, size := make([]byte, unix.CmsgSpace(4)), 0
	for err = unix.EINTR; err == unix.EINTR; {
		_, size, _, _, err = unix.Recvmsg(socket, make([]byte, 1), control, unix.MSG_CMSG_CLOEXEC)
	}
	messages, _ := unix.ParseSocketControlMessage(control[:max(size, 0)]) // none is the error below
	if len(messages) != 1 {
		return nil, errors.Join(errors.New("the network namespace was not set up"), err)
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(descriptors[0]), "listener")
	defer file.Close()
	return net.FileListener(file)
}

func enclose(command []string) error {
	cmd := inNamespace(command)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd.Run()
}

// inside only tests the namespace when it has no command.
func inside(command []string) error {
	if err := raiseLoopback(); err != nil || len(command) == 0 {
		return err
	}
	listener, err := net.Listen("tcp4", insideAddress)
	if err != nil {
		return err
	}
	file, err := listener.(*net.TCPListener).File()
	if err != nil {
		return err
	}
	nothing, err := unix.Open(os.DevNull, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	err = errors.Join(err,
		unix.Sendmsg(0, []byte{0}, unix.UnixRights(int(file.Fd())), nil, 0),
		unix.Dup3(nothing, 0, 0),
		// This holds for one thread, and init functions stay on the one that calls exec.
		unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0))
	if err != nil {
		return err
	}
	return unix.Exec(command[0], command, os.Environ())
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
