"""Responses that go wrong on the wire."""

from trailtext_cli.sample.server import Response


class Dropped(Response):
    """The connection closes with no answer."""

    def send(self, connection):
        connection.close_connection = True


class Cut(Response):
    """Promises the whole body, sends half of it and hangs up."""

    def send(self, connection):
        self.send_head(connection)
        connection.wfile.write(self.body[: len(self.body) // 2])
        connection.close_connection = True


class Dripped(Response):
    """Sends a byte every 50 ms, so that no read times out and the body takes very long."""

    def send(self, connection):
        self.send_head(connection)
        for byte in self.body:
            connection.wfile.write(bytes([byte]))
            if connection.server.closing.wait(0.05):
                break


class DrippedHead(Response):
    """Sends a byte of a header every 50 ms, and never reaches the body."""

    def send(self, connection):
        connection.close_connection = True
        connection.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        while not connection.server.closing.wait(0.05):
            connection.wfile.write(b".")
