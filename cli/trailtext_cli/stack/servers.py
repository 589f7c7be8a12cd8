"""Redis and MinIO as supervised programs on loopback."""

import http.client
import os
import socket
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from trailtext_cli.stack.binaries import find_server
from trailtext_cli.stack.ports import HOST
from trailtext_cli.stack.supervisor import Program


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step with one that only its owner can read."""
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def answers(port: int, path: str) -> bool:
    """Whether a GET on this loopback port gives 200."""
    connection = http.client.HTTPConnection(HOST, port, timeout=3)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()


def _quoted(text: str) -> str:
    """A string as Redis reads it in a configuration file or an inline command."""
    escaped = (
        chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\x{b:02x}" for b in text.encode()
    )
    return f'"{"".join(escaped)}"'


@dataclass(frozen=True)
class RedisServer:
    directory: Path
    port: int
    password: str = field(repr=False)

    @property
    def url(self) -> str:
        return f"redis://:{quote(self.password, safe='')}@{HOST}:{self.port}/0"

    def program(self) -> Program:
        """Writes the configuration file, which keeps the password off the command line."""
        self.directory.mkdir(parents=True, exist_ok=True)
        config = self.directory / "redis.conf"
        lines = [
            f"bind {HOST}",
            f"port {self.port}",
            f"dir {_quoted(str(self.directory))}",
            f"requirepass {_quoted(self.password)}",
            # A text is acknowledged only once it is on disk, and nothing is ever evicted.
            "appendonly yes",
            "appendfsync always",
            'save ""',
            "maxmemory-policy noeviction",
            # Each record is a hash of two fields, which needs no hash table however long they are.
            "hash-max-listpack-value 65536",
        ]
        write_private(config, "\n".join(lines) + "\n")
        # Redis refuses to start under a locale that is not installed.
        return Program("redis", [str(find_server("redis-server")), str(config)], {"LC_ALL": "C"})

    def ready(self) -> bool:
        try:
            with socket.create_connection((HOST, self.port), timeout=3) as connection:
                connection.sendall(f"AUTH {_quoted(self.password)}\r\nPING\r\n".encode())
                with connection.makefile("rb") as replies:
                    return [replies.readline(), replies.readline()] == [b"+OK\r\n", b"+PONG\r\n"]
        except OSError:
            return False


@dataclass(frozen=True)
class MinioServer:
    directory: Path
    port: int
    access_key: str = field(repr=False)
    secret_key: str = field(repr=False)

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    def program(self) -> Program:
        objects = self.directory / "objects"
        objects.mkdir(parents=True, exist_ok=True)
        command = [str(find_server("minio")), "server", str(objects), "--quiet"]
        command += ["--address", f"{HOST}:{self.port}", "--certs-dir", f"{self.directory}/certs"]
        env = {
            "HOME": str(self.directory),
            "MINIO_ROOT_USER": self.access_key,
            "MINIO_ROOT_PASSWORD": self.secret_key,
            "MINIO_UPDATE": "off",
            "MINIO_BROWSER": "off",
            # Go would otherwise let the heap grow to twice what is in use.
            "GOMEMLIMIT": "96MiB",
        }
        return Program("minio", command, env)

    def ready(self) -> bool:
        return answers(self.port, "/minio/health/cluster")
