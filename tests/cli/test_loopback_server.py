"""The server under sample mode's feeds and the tests' stand-ins."""

import socket
from urllib.parse import urlsplit


def test_a_request_that_is_cut_off_is_dropped_and_a_whole_one_is_answered(mirror):
    def reply_to(body):
        with socket.create_connection(("127.0.0.1", urlsplit(mirror.url).port), 10) as client:
            client.sendall(b"POST /example.org/ HTTP/1.1\r\nContent-Length: 2\r\n\r\n" + body)
            client.shutdown(socket.SHUT_WR)
            return client.recv(8)

    assert reply_to(b"{") == b""
    assert reply_to(b"{}") == b"HTTP/1.1"
