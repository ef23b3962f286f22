#!/usr/bin/python3 -B
"""Runs the fault proxy for a test in another language.

Prints the address of Keystone behind the proxy. Then each line of input, `FAULT SERVICE METHOD PATH`,
arms a fault for one call and is answered with `armed`; `unused` is answered with the faults that no
call has met, and `calls` with how many have passed. It exits at the end of its input.
"""

import sys

from faultproxy import Fault, FaultProxy, Reply, answer, drop_reply, hang, land_late

HTML = {"Content-Type": "text/html"}
FAULTS: dict[str, Fault] = {
    "drop-reply": drop_reply,
    "503-after": answer(Reply(503, b"<html>Service Unavailable</html>", HTML), True),
    "land-late": land_late(12),
    "hang": hang(600),
    "429": answer(Reply(429, b"<html>Too Many Requests</html>", HTML | {"Retry-After": "1"})),
    "401": answer(Reply(401, b'{"error": {"code": 401, "title": "Unauthorized"}}')),
    "html-404": answer(Reply(404, b"<html>Not Found</html>", HTML)),
}


def main() -> None:
    with FaultProxy() as proxy:
        print(proxy.url("keystone", "/v3"), flush=True)
        for line in sys.stdin:
            if line.strip() == "unused":
                print(*(f"{r.method} {r.path}" for r in proxy.rules if not r.hits), flush=True)
            elif line.strip() == "calls":
                print(len(proxy.calls), flush=True)
            else:
                name, service, method, path = line.split()
                proxy.add(service, method, path, FAULTS[name])
                print("armed", flush=True)


if __name__ == "__main__":
    main()
