"""Loopback ports for the stack's processes."""

import random
import socket

from trailtext.errors import Misconfigured

HOST = "127.0.0.1"
# Below the range that the kernel hands to outgoing connections, one of which could otherwise
# take a port in the moment when its process is being restarted.
CANDIDATES = range(15000, 32000)


def claim_port(port: int) -> int:
    """The given port, after checking that a server can listen on it."""
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        cause = (error.strerror or "").split(" (")[0]
        raise Misconfigured(
            f"Cannot listen on port {port}: {cause}. Choose another with --port."
        ) from None
    return port


def free_ports(count: int) -> list[int]:
    """Distinct ports on which nothing listens."""
    ports: list[int] = []
    for port in random.SystemRandom().sample(CANDIDATES, 200):
        try:
            ports.append(claim_port(port))
        except Misconfigured:
            continue
        if len(ports) == count:
            return ports
    raise Misconfigured(f"Found no free port on {HOST}.")
