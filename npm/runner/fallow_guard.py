"""Keeps a well-meaning example off the network, by the rules of guard.js. This is no security boundary."""

import errno
import json
import os
import re
import socket
import sys

SCRATCH = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
LOCAL = re.compile(r"localhost|(::ffff:)?127(\.\d+){3}|::1?|0\.0\.0\.0|", re.IGNORECASE)


def note(**entry):
    with open(os.path.join(SCRATCH, "notes"), "a", encoding="utf-8") as notes:
        notes.write(json.dumps(entry) + "\n")


def refuse(target):
    note(network=target)
    raise OSError(errno.ENETUNREACH, f"fallow keeps examples off the network: {target}")


def is_local(host):
    return LOCAL.fullmatch(os.fsdecode(host or ""))


def mark_of(sock, port):
    return os.path.join(SCRATCH, "ports", f"{'udp' if sock.type == socket.SOCK_DGRAM else 'tcp'}-{port}")


def check(sock, address):
    if not isinstance(address, tuple):
        if not os.path.abspath(os.fsdecode(address)).startswith(SCRATCH + os.sep):
            refuse(os.fsdecode(address))
    elif not (is_local(address[0]) and os.path.exists(mark_of(sock, address[1]))):
        refuse(f"{address[0]}:{address[1]}")


def guard_sending(name, address_of):
    """Python raises its audit events for these only after it has looked the name up."""
    original = getattr(socket.socket, name, None)

    def guarded(sock, *args):
        for address in address_of(args):
            if address is not None:
                check(sock, address)
        return original(sock, *args)

    if original:
        setattr(socket.socket, name, guarded)


def mark_port_after(name):
    original = getattr(socket.socket, name)

    def marking(sock, *args):
        original(sock, *args)
        address = sock.getsockname()
        if isinstance(address, tuple):
            open(mark_of(sock, address[1]), "w").close()

    setattr(socket.socket, name, marking)


def audit(event, args):
    if event in ("socket.getaddrinfo", "socket.gethostbyname") and not is_local(args[0]):
        refuse(os.fsdecode(args[0]))
    # A server asks for its own name when it starts, and copes without an answer.
    if event in ("socket.gethostbyaddr", "socket.getnameinfo"):
        raise socket.herror(1, "fallow keeps examples off the network")


def install():
    guard_sending("connect", lambda args: args[:1])
    guard_sending("connect_ex", lambda args: args[:1])
    guard_sending("sendto", lambda args: args[1:][-1:])
    guard_sending("sendmsg", lambda args: args[3:])
    mark_port_after("bind")
    mark_port_after("listen")
    sys.addaudithook(audit)
