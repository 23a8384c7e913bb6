"""Runs a command in this new network namespace, and prints the kernel's counts of what it tried to send.

The namespace has loopback alone, so nothing can leave it. Any other address counts as "no route", and a name lookup
counts as a datagram.
"""

import fcntl
import socket
import struct
import subprocess
import sys
from pathlib import Path

SET_FLAGS, UP = 0x8914, 1
# Programs look up names through these daemons' sockets, which no network namespace keeps apart.
RESOLVERS = ("/run/systemd/resolve", "/run/nscd", "/run/dbus", "/run/avahi-daemon")


def attempts():
    rows = [line.split() for line in Path("/proc/net/snmp").read_text("ascii").splitlines()]
    found = {
        names[0].rstrip(":") + name: value
        for names, values in zip(rows[::2], rows[1::2], strict=True)
        for name, value in zip(names, values, strict=True)
    }
    if (of_ipv6 := Path("/proc/net/snmp6")).exists():
        found |= dict(map(str.split, of_ipv6.read_text("ascii").splitlines()))
    names = ("IpOutNoRoutes", "Ip6OutNoRoutes", "UdpOutDatagrams", "Udp6OutDatagrams")
    return sum(int(found.get(name, 0)) for name in names)


if __name__ == "__main__":
    assert Path("/proc/net/route").read_text("ascii").count("\n") <= 1, "this namespace has a route"
    for folder in filter(Path.is_dir, map(Path, RESOLVERS)):
        subprocess.run(["mount", "-t", "tmpfs", "none", folder], check=True)
    if Path("/etc/resolv.conf").exists():  # with none listed, the name server is this namespace's loopback
        subprocess.run(["mount", "--bind", "/dev/null", "/etc/resolv.conf"], check=True)
    with socket.socket() as probe:
        fcntl.ioctl(probe, SET_FLAGS, struct.pack("16sH22x", b"lo", UP))
    subprocess.run(sys.argv[1:], stdout=sys.stderr, check=True)
    print(attempts())
